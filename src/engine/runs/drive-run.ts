import { setImmediate } from 'node:timers/promises'
import PQueue from 'p-queue'
import type { Progress } from '../../contract/jobs.ts'
import type { Config } from '../../core/agent/config.ts'
import { Interruption } from '../../core/agent/ports.ts'
import type { Trace } from '../../core/agent/trace.ts'
import { oracleFor } from '../../core/analysis/score.ts'
import { tallyOf } from '../../core/analysis/usage.ts'
import { failureOf } from '../../core/errors.ts'
import { ground } from '../../core/methods/ground.ts'
import { planOf } from '../../core/methods/plan.ts'
import type { JobControl } from '../jobs/jobs.ts'
import { CUT_PROMPT } from '../models/servers/remote.ts'
import { DEFAULT_CONCURRENCY, stopAfter } from '../models/servers/server-queue.ts'
import { resultOf, saveResult } from '../store/results.ts'
import { queueOf, sampleIdsOf } from '../store/run-samples.ts'
import { addWarnings, countsOfRun, firstSeenHash, type Run } from '../store/runs.ts'
import { loadSample, type Sample } from '../store/samples.ts'
import { addSpending, spendingOf } from '../store/spending.ts'
import type { InspectedPicture, Session } from './calls.ts'
import { capReached } from './caps.ts'
import { modelsFor } from './models-for.ts'
import { SampleLedger } from './sample-ledger.ts'
import { SamplePictures } from './sample-pictures.ts'
import type { Services } from './services.ts'
import { ESTIMATED_TOKENS } from './token-estimates.ts'
import { writeProgress } from './write-progress.ts'

/** So many failures in a row are the fault of a server or a model, not of the samples. */
const FAILURES_IN_A_ROW = 8

/** The notes on a call that its run must show too. */
const WARNING_NOTES = [CUT_PROMPT, ESTIMATED_TOKENS]

export function interruptionOf(error: unknown): Interruption {
  const { message, problem } = failureOf(error)
  return new Interruption(message, problem)
}

export function samplesProgress({ finished, total }: Pick<Run, 'finished' | 'total'>): Progress {
  return { step: 'Samples', done: finished, total }
}

/** Works through a run's pending samples, then its failed ones, until they are done or the job is stopped. */
export async function driveRun(
  services: Services,
  { id: runId, pauseProblem }: Run,
  config: Config,
  job: JobControl,
): Promise<void> {
  const { db } = services
  const { signal } = job
  const interrupt = (error: unknown): void => job.interrupt(interruptionOf(error))
  const report = (): void => job.report(samplesProgress(countsOfRun(db, runId)))
  const warned = new Set<string>()
  const warn = async (warning: string): Promise<void> => {
    if (!warned.has(warning) && warned.add(warning)) await writeProgress(db, () => addWarnings(db, runId, [warning]))
  }
  const checkLimits = (): void => {
    const isCapped = config.limits.tokens !== null || config.limits.cost !== null
    const reached = isCapped && capReached(spendingOf(db, runId).spent, config)
    if (reached) interrupt(reached)
  }
  report()
  checkLimits()

  const stop = stopAfter(signal, job.waits)
  // Or a picture that always times out would pause every resume.
  const hasTimedOut = pauseProblem?.code === 'server-fault' && pauseProblem.timedOut
  const failed = new Set(sampleIdsOf(db, runId, 'failed'))
  const sessionOf = (ledger: SampleLedger, sampleId: number): Session => ({
    services,
    config,
    stop: { ...stop, isSecondTry: hasTimedOut || failed.has(sampleId) },
    async meter(role, cached, call, isWasted) {
      const tally = tallyOf(call)
      if (!isWasted) ledger.use(role, tally)
      try {
        if (!cached) {
          await writeProgress(db, () =>
            isWasted ? addSpending(db, runId, role, false, tally) : ledger.pay(role, tally),
          )
          checkLimits()
        }
        for (const note of WARNING_NOTES) if (call.notes?.includes(note)) await warn(note)
      } catch (error) {
        interrupt(error)
      }
    },
  })

  const pictures = new SamplePictures(services)
  async function attempt(sample: Sample, isFirst = true): Promise<Attempt> {
    const ledger = new SampleLedger(db, runId, sample.id)
    const inspecting = pictures.of(sample)
    const picture = await inspecting.catch(() => null)
    const models = modelsFor(sessionOf(ledger, sample.id), () => inspecting)
    const oracle = sample.truth ? oracleFor(sample.truth) : undefined
    const trace = await ground({ query: sample.expression, config, models, oracle })
    if (!trace.error || !picture || signal.aborted || !(await pictures.hasChanged(picture)))
      return { trace, ledger, picture }
    await warn(replacedWarning(sample))
    return isFirst ? attempt(sample, false) : { trace, ledger, picture }
  }

  const queue = queueOf(db, runId).values()
  // One a turn of the event loop: a burst of replies, or of cached samples, would hold up the next calls and the interface.
  const saves = new PQueue({ concurrency: 1 })
  let failures = 0

  async function work(): Promise<void> {
    for (const sampleId of queue) {
      if (signal.aborted) return
      const sample = loadSample(db, sampleId)
      const made = await attempt(sample)
      const { error } = made.trace
      // Stopping the workers fails their calls, which is not the sample's doing.
      if (error && signal.aborted) return
      if (!error) failures = 0
      else if (error.stage !== 'image' && ++failures >= FAILURES_IN_A_ROW)
        interrupt(`${failures} samples failed in a row. The last: ${error.message}`)
      await saves.add(async () => {
        await setImmediate()
        await writeProgress(db, () => save(services, runId, sample, made))
        report()
      })
    }
  }
  await Promise.all(Array.from({ length: samplesAtOnce(config) }, () => work().catch(interrupt)))
}

interface Attempt {
  trace: Trace
  ledger: SampleLedger
  picture: InspectedPicture | null
}

function replacedWarning({ imageName }: Sample): string {
  return `The picture ${imageName} was replaced during the run. Samples finished before that were grounded on the old one.`
}

function save({ db }: Services, runId: number, sample: Sample, { trace, ledger, picture }: Attempt): void {
  if (picture && !trace.error && firstSeenHash(db, runId, sample.imageId, picture.hash) !== picture.hash)
    addWarnings(db, runId, [replacedWarning(sample)])
  ledger.settle({ willRetry: trace.error !== null })
  saveResult(db, runId, sample.id, resultOf(trace))
}

/** Enough to keep every server's allowance busy. The embedded models take one call at a time. */
function samplesAtOnce(config: Config): number {
  const servers = [
    ...planOf(config).servedRoles.map((role) => config[role]),
    ...(config.detector.url ? [config.detector] : []),
    ...(config.agent.url ? [config.agent] : []),
  ]
  return Math.max(1, 2 * servers.reduce((sum, { concurrency = DEFAULT_CONCURRENCY }) => sum + concurrency, 0))
}

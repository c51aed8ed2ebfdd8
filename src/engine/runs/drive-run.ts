import { setImmediate } from 'node:timers/promises'
import PQueue from 'p-queue'
import type { Progress } from '../../contract/jobs.ts'
import type { Config } from '../../core/config/config.ts'
import { tallyOf } from '../../core/cost/usage.ts'
import { failureOf } from '../../core/errors.ts'
import { ground } from '../../core/methods/ground.ts'
import { planOf } from '../../core/methods/plan.ts'
import { Interruption } from '../../core/pipeline/ports.ts'
import type { Trace } from '../../core/pipeline/trace.ts'
import { oracleFor } from '../../core/scoring/score.ts'
import type { JobControl } from '../jobs/jobs.ts'
import { DEFAULT_CONCURRENCY } from '../models/servers/server-queue.ts'
import { ESTIMATED_TOKENS } from '../models/servers/token-counts.ts'
import { sourcesOf } from '../store/reply-sources.ts'
import { resultOf, saveResult } from '../store/results.ts'
import { queueOf, sampleIdsOf } from '../store/run-samples.ts'
import { addWarnings, countsOfRun, firstSeenHash, type Run } from '../store/runs.ts'
import { type Sample, sampleInRun } from '../store/samples.ts'
import { serverFactsOf } from '../store/server-facts.ts'
import type { InspectedImage } from './calls.ts'
import { misreadingIn, nextLook } from './misreading.ts'
import { modelsFor } from './models-for.ts'
import { tillsOf } from './run-till.ts'
import { SampleImages } from './sample-images.ts'
import { SampleLedger } from './sample-ledger.ts'
import type { Services } from './services.ts'
import { openSession, type Session } from './session.ts'
import { writeProgress } from './write-progress.ts'

/** So many failures in a row are the fault of a server or a model, not of the samples. */
const FAILURES_IN_A_ROW = 8

export function interruptionOf(error: unknown): Interruption {
  const { message, problem } = failureOf(error)
  return new Interruption(message, problem)
}

export function samplesProgress({ finished, total }: Pick<Run, 'finished' | 'total'>): Progress {
  return { step: 'Samples', done: finished, total }
}

/** Does one sample's work when its turn has come, for runs that go abreast. */
export type Turns = <Value>(sampleId: number, work: () => Promise<Value>) => Promise<Value>

const atOnce: Turns = (_sampleId, work) => work()

/** Works through a run's pending samples, then its failed ones, until they are done or the job is stopped. */
export async function driveRun(
  services: Services,
  run: Run,
  config: Config,
  job: JobControl,
  inTurn: Turns = atOnce,
): Promise<void> {
  const { db } = services
  const { id: runId, owner, pauseProblem } = run
  const { signal, abandoned, waits } = job
  const interrupt = (error: unknown): void => job.interrupt(interruptionOf(error))
  const report = (): void => job.report(samplesProgress(countsOfRun(db, runId)))
  const warned = new Set<string>()
  const warn = async (warning: string): Promise<void> => {
    if (!warned.has(warning) && warned.add(warning)) await writeProgress(db, () => addWarnings(db, runId, [warning]))
  }
  let lookAt = 0
  const checkConvention = (finished = 0): void => {
    lookAt = nextLook(finished)
    // A probe's answers are read as its source's were, and may well fit no label.
    const misreading = !run.probe && misreadingIn(db, runId, config)
    if (misreading) interrupt(misreading)
  }
  report()
  checkConvention(countsOfRun(db, runId).finished)

  const stop = { paused: signal, abandoned, waits }
  const past = { owner, sources: sourcesOf(db, runId), facts: serverFactsOf(db, runId) }
  const session = { ...openSession(services, config, stop, past), tillOf: tillsOf(services, run, config, job) }
  // Or an image that always times out would pause every resume.
  const hasTimedOut = pauseProblem?.code === 'server-fault' && pauseProblem.timedOut
  const failed = new Set(sampleIdsOf(db, runId, 'failed'))
  const sessionOf = (ledger: SampleLedger, sampleId: number): Session => ({
    ...session,
    stop: { ...stop, isSecondTry: hasTimedOut || failed.has(sampleId) },
    async meter(role, { reply, source }, isServed) {
      const tally = tallyOf(reply)
      ledger.use(role, tally, source)
      try {
        if (!reply.cached) await writeProgress(db, () => ledger.pay(role, tally, isServed))
        if (reply.notes.includes(ESTIMATED_TOKENS)) await warn(ESTIMATED_TOKENS)
      } catch (error) {
        interrupt(error)
      }
    },
  })

  const images = new SampleImages(services)
  async function attempt(sample: Sample, isFirst = true): Promise<Attempt> {
    const ledger = new SampleLedger(db, runId, sample.id)
    const inspecting = images.of(sample)
    const image = await inspecting.catch(() => null)
    const models = modelsFor(sessionOf(ledger, sample.id), () => inspecting)
    const oracle = sample.truth ? oracleFor(sample.truth, run.rule) : undefined
    const trace = await ground({ query: sample.expression, config, models, oracle })
    if (!trace.error || !image || signal.aborted || !(await images.hasChanged(image))) return { trace, ledger, image }
    await warn(replacedWarning(sample))
    return isFirst ? attempt(sample, false) : { trace, ledger, image }
  }

  const queue = queueOf(db, runId).values()
  // One a turn of the event loop: a burst of replies, or of cached samples, would hold up the next calls and the interface.
  const saves = new PQueue({ concurrency: 1 })
  let failures = 0

  async function work(): Promise<void> {
    for (const sampleId of queue) {
      if (signal.aborted) return
      const sample = sampleInRun(db, runId, sampleId)
      const made = await inTurn(sampleId, async () => (signal.aborted ? null : attempt(sample)))
      if (!made) return
      const { error } = made.trace
      // Stopping the workers fails their calls, which is not the sample's doing.
      if (error && signal.aborted) return
      if (!error) failures = 0
      // A sample that fails again tells nothing new, and must not keep the rest from their second try.
      else if (error.stage !== 'image' && !failed.has(sampleId) && ++failures >= FAILURES_IN_A_ROW)
        interrupt(`${failures} samples failed in a row. The last: ${error.message}`)
      await saves.add(async () => {
        await setImmediate()
        await writeProgress(db, () => save(services, runId, sample, made))
        report()
        const { finished } = countsOfRun(db, runId)
        if (finished >= lookAt && !signal.aborted) checkConvention(finished)
      })
    }
  }
  await Promise.all(Array.from({ length: samplesAtOnce(config) }, () => work().catch(interrupt)))
  if (!signal.aborted) checkConvention()
}

interface Attempt {
  trace: Trace
  ledger: SampleLedger
  image: InspectedImage | null
}

function replacedWarning({ imageName }: Sample): string {
  return `The image ${imageName} was replaced during the run. Samples finished before that were grounded on the old one.`
}

function save({ db }: Services, runId: number, sample: Sample, { trace, ledger, image }: Attempt): void {
  if (image && !trace.error && firstSeenHash(db, runId, sample.imageId, image.hash) !== image.hash)
    addWarnings(db, runId, [replacedWarning(sample)])
  ledger.settle({ willRetry: trace.error !== null })
  saveResult(db, runId, sample.id, resultOf(trace))
}

/** Enough to keep every server's allowance busy. The embedded models take one call at a time. */
export function samplesAtOnce(config: Config): number {
  const servers = [
    ...planOf(config).servedRoles.map((role) => config[role]),
    ...(config.detector.url ? [config.detector] : []),
    ...(config.agent.url ? [config.agent] : []),
  ]
  return Math.max(1, 2 * servers.reduce((sum, { concurrency = DEFAULT_CONCURRENCY }) => sum + concurrency, 0))
}

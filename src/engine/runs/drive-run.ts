import { setImmediate } from 'node:timers/promises'
import PQueue from 'p-queue'
import type { Progress } from '../../contract/jobs.ts'
import type { Config } from '../../core/agent/config.ts'
import { Interruption } from '../../core/agent/ports.ts'
import type { Trace } from '../../core/agent/trace.ts'
import { oracleFor } from '../../core/analysis/score.ts'
import { costOf, sumTallies, tallyOf, tokensOf } from '../../core/analysis/usage.ts'
import type { Failure } from '../../core/errors.ts'
import { failureOf } from '../../core/errors.ts'
import { ground } from '../../core/methods/ground.ts'
import { planOf } from '../../core/methods/plan.ts'
import type { JobControl } from '../jobs/jobs.ts'
import { CUT_PROMPT } from '../models/servers/remote.ts'
import { DEFAULT_CONCURRENCY, stopAfter } from '../models/servers/server-queue.ts'
import { resultOf, saveResult } from '../store/results.ts'
import { queueOf } from '../store/run-samples.ts'
import type { Run } from '../store/runs.ts'
import { addWarnings, countsOfRun } from '../store/runs.ts'
import { loadSample, type Sample } from '../store/samples.ts'
import { addSpending, spendingOf } from '../store/spending.ts'
import type { InspectedPicture, Session } from './calls.ts'
import { inspectPicture, modelsFor } from './models-for.ts'
import type { Services } from './services.ts'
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

/** Works through a run's pending samples, then its failed ones, until they are done or the job is stopped. */
export async function driveRun(services: Services, runId: number, config: Config, job: JobControl): Promise<void> {
  const { db } = services
  const { signal } = job
  const interrupt = (error: unknown): void => job.interrupt(interruptionOf(error))
  const report = (): void => job.report(samplesProgress(countsOfRun(db, runId)))
  const checkLimits = (): void => {
    const reached = limitReached(services, runId, config)
    if (reached) interrupt(reached)
  }
  const session: Session = {
    services,
    config,
    stop: stopAfter(signal, job.waits),
    meter: (role, cached, call) =>
      writeProgress(db, () => addSpending(db, runId, role, cached, tallyOf(call))).then(
        () => void (cached || checkLimits()),
        interrupt,
      ),
  }
  report()
  checkLimits()

  const queue = queueOf(db, runId).values()
  const pictureOf = lastPicture(services)
  // One a turn of the event loop: a burst of replies, or of cached samples, would hold up the next calls and the interface.
  const saves = new PQueue({ concurrency: 1 })
  let failures = 0

  async function work(): Promise<void> {
    for (const sampleId of queue) {
      if (signal.aborted) return
      const sample = loadSample(db, sampleId)
      const models = modelsFor(session, () => pictureOf(sample))
      const trace = await ground({
        query: sample.expression,
        config,
        models,
        oracle: sample.truth ? oracleFor(sample.truth) : undefined,
      })
      // Stopping the workers fails their calls, which is not the sample's doing.
      if (trace.error && signal.aborted) return
      if (!trace.error) failures = 0
      else if (trace.error.stage !== 'image' && ++failures >= FAILURES_IN_A_ROW)
        interrupt(`${failures} samples failed in a row. The last: ${trace.error.message}`)
      await saves.add(async () => {
        await setImmediate()
        await writeProgress(db, () => save(services, runId, sampleId, trace))
        report()
      })
    }
  }
  await Promise.all(Array.from({ length: samplesAtOnce(config) }, () => work().catch(interrupt)))
}

function save({ db }: Services, runId: number, sampleId: number, trace: Trace): void {
  if (trace.calls.some(({ notes }) => notes.includes(CUT_PROMPT))) {
    addWarnings(db, runId, [CUT_PROMPT])
  }
  saveResult(db, runId, sampleId, resultOf(trace))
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

function limitReached({ db }: Services, runId: number, config: Config): Failure | null {
  const { tokens, cost } = config.limits
  if (tokens === null && cost === null) return null
  const { spent } = spendingOf(db, runId)
  const onServers = sumTallies([...planOf(config).servedRoles.map((role) => spent[role]), spent.agent])
  if (tokens !== null && tokensOf(onServers) >= tokens)
    return { message: `The cap of ${tokens} tokens is reached.`, problem: { code: 'cap-reached', limit: 'tokens' } }
  if (cost !== null && (costOf(spent, config) ?? 0) >= cost)
    return { message: `The cost cap of ${cost} is reached.`, problem: { code: 'cap-reached', limit: 'cost' } }
  return null
}

/** Samples come image by image, so remembering the last one spares all but one look at each file. */
export function lastPicture(services: Services): (sample: Sample) => Promise<InspectedPicture> {
  let last: { imageId: number; picture: Promise<InspectedPicture> } | undefined
  return (sample) => {
    if (last?.imageId !== sample.imageId) last = { imageId: sample.imageId, picture: inspectSample(services, sample) }
    return last.picture
  }
}

async function inspectSample(
  services: Services,
  { imagePath, imageName, width, height }: Sample,
): Promise<InspectedPicture> {
  if (!imagePath) throw new Error(`The image ${imageName} is missing. Link its folder to the dataset, then resume.`)
  const picture = await inspectPicture(services, imagePath)
  // Boxes on a resized copy would be scored against the wrong pixels, and silently.
  if (width && height && (picture.width !== width || picture.height !== height)) {
    throw new Error(
      `${imageName} is ${picture.width} x ${picture.height}, but its labels are for ${width} x ${height}.`,
    )
  }
  return picture
}

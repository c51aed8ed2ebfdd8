import { setImmediate } from 'node:timers/promises'
import PQueue from 'p-queue'
import type { Config } from '../../core/agent/config.ts'
import { Interruption } from '../../core/agent/ports.ts'
import type { Trace } from '../../core/agent/trace.ts'
import { oracleFor } from '../../core/analysis/score.ts'
import { costOf, sumTallies, tallyOf, tokensOf } from '../../core/analysis/usage.ts'
import { messageOf } from '../../core/errors.ts'
import { ground } from '../../core/methods/ground.ts'
import { planOf } from '../../core/methods/plan.ts'
import { DEFAULT_CONCURRENCY, stopAfter } from '../chat/line.ts'
import { CUT_PROMPT } from '../chat/remote.ts'
import type { Waits } from '../chat/waits.ts'
import type { Services } from '../services.ts'
import { resultOf, saveResult } from '../store/results.ts'
import { addSpending, spendingOf } from '../store/runs.ts'
import { loadSample, type Sample } from '../store/samples.ts'
import type { InspectedPicture, Session } from './calls.ts'
import { inspectPicture, modelsFor } from './models-for.ts'
import { writeProgress } from './write-progress.ts'

/** So many failures in a row are the fault of a server or a model, not of the samples. */
const FAILURES_IN_A_ROW = 8

/** Works through a run's pending samples, then its failed ones, until they are done or `pause` is aborted. */
export async function driveRun(
  services: Services,
  runId: number,
  config: Config,
  pause: AbortController,
  waits: Waits,
): Promise<void> {
  const { db } = services
  const interrupt = (reason: string): void => pause.abort(new Interruption(reason))
  const checkLimits = (): void => {
    const reason = limitReached(services, runId, config)
    if (reason) interrupt(reason)
  }
  const session: Session = {
    services,
    config,
    stop: stopAfter(pause.signal, waits),
    meter(role, cached, call) {
      writeProgress(db, () => addSpending(db, runId, role, cached, tallyOf(call)))
      if (!cached) checkLimits()
    },
  }
  checkLimits()

  // By image, so that the models' encodings of one are still at hand for all its expressions.
  const queue = db
    .prepare<[number], number>(
      `SELECT sample_id FROM results JOIN samples ON samples.id = sample_id
       WHERE run_id = ? AND outcome IN ('pending', 'error') ORDER BY outcome = 'error', image_id, sample_id`,
    )
    .pluck()
    .all(runId)
    .values()
  const pictureOf = lastPicture(services)
  // One a turn of the event loop: a burst of replies, or of cached samples, would hold up the next calls and the interface.
  const saves = new PQueue({ concurrency: 1 })
  let failures = 0

  async function work(): Promise<void> {
    for (const sampleId of queue) {
      if (pause.signal.aborted) return
      const sample = loadSample(db, sampleId)
      const models = modelsFor(session, () => pictureOf(sample))
      const trace = await ground({
        query: sample.expression,
        config,
        models,
        oracle: sample.truth ? oracleFor(sample.truth) : undefined,
      })
      // Stopping the workers fails their calls, which is not the sample's doing.
      if (trace.error && pause.signal.aborted) return
      if (!trace.error) failures = 0
      else if (trace.error.stage !== 'image' && ++failures >= FAILURES_IN_A_ROW)
        interrupt(`${failures} samples failed in a row. The last: ${trace.error.message}`)
      await saves.add(async () => {
        await setImmediate()
        writeProgress(db, () => save(services, runId, sampleId, trace))
      })
    }
  }
  await Promise.all(
    Array.from({ length: samplesAtOnce(config) }, () => work().catch((error) => interrupt(messageOf(error)))),
  )
}

function save({ db }: Services, runId: number, sampleId: number, trace: Trace): void {
  if (trace.calls.some(({ notes }) => notes.includes(CUT_PROMPT))) {
    db.prepare('UPDATE runs SET warnings = ? WHERE id = ?').run(JSON.stringify([CUT_PROMPT]), runId)
  }
  saveResult(db, runId, sampleId, resultOf(trace))
}

/** Enough to keep every server's allowance busy. The embedded models take one call at a time. */
function samplesAtOnce(config: Config): number {
  const servers = [
    ...planOf(config).servedRoles.map((role) => config[role]),
    ...(config.detector.url ? [config.detector] : []),
  ]
  return Math.max(1, 2 * servers.reduce((sum, { concurrency = DEFAULT_CONCURRENCY }) => sum + concurrency, 0))
}

function limitReached({ db }: Services, runId: number, config: Config): string | null {
  const { tokens, cost } = config.limits
  if (tokens === null && cost === null) return null
  const { spent } = spendingOf(db, runId)
  const onServers = sumTallies(planOf(config).servedRoles.map((role) => spent[role]))
  if (tokens !== null && tokensOf(onServers) >= tokens)
    return `The cap of ${tokens} tokens is reached. Raise limits.tokens to go on.`
  if (cost !== null && (costOf(spent, config) ?? 0) >= cost)
    return `The cost cap of ${cost} is reached. Raise limits.cost to go on.`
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

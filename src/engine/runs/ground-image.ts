import { type Bill, billOf, type Usage } from '../../core/cost/usage.ts'
import { InputError } from '../../core/errors.ts'
import type { Box } from '../../core/geometry/box.ts'
import { addressOf } from '../../core/geometry/image-address.ts'
import type { Ask } from '../../core/influence/asks.ts'
import { ground } from '../../core/methods/ground.ts'
import type { Given } from '../../core/pipeline/ports.ts'
import type { Trace } from '../../core/pipeline/trace.ts'
import { differingKeys } from '../../core/runs/differences.ts'
import { configFrom } from '../../core/runs/layers.ts'
import type { RunRecord } from '../../core/runs/record.ts'
import { oracleFor } from '../../core/scoring/score.ts'
import type { StartedJob } from '../jobs/jobs.ts'
import { stopAtOnce } from '../models/servers/server-queue.ts'
import type { Database } from '../store/database.ts'
import { type ReplySource, repliesOpenTo } from '../store/reply-sources.ts'
import { loadResult } from '../store/results.ts'
import { findRun } from '../store/runs.ts'
import { Rehearsal } from './estimate.ts'
import { checkBeforeRunning, inspectImage, modelsFor, prepareModels, withFastestPrecision } from './models-for.ts'
import type { Services } from './services.ts'
import { openSession } from './session.ts'

export interface ImageTask extends Ask {
  path: string
  /** A whole config. */
  settings?: unknown
  given?: Given | undefined
  /** Only an oracle config reads it. */
  truth?: Box[] | null | undefined
  /** The result that a what-if varies. */
  from?: { runId: number; sampleId: number } | undefined
}

/** A what-if that changes nothing asks again, since the model itself must have changed. */
function sourcesFor(db: Database, { from, query, cover, given = {} }: ImageTask, record: RunRecord): ReplySource[] {
  if (!from) return []
  const run = findRun(db, from.runId)
  const asked = loadResult(db, run.id, from.sampleId)?.trace?.query ?? query
  const isChanged =
    asked !== query || cover || Object.keys(given).length > 0 || differingKeys(run.record, record).length > 0
  return isChanged ? repliesOpenTo(db, run) : []
}

/** Grounds one query outside any run. Nothing is stored but the embedded models' calls. */
export function groundImage(services: Services, task: ImageTask, signal?: AbortSignal): StartedJob<Trace> {
  const { query, cover, given, truth } = task
  return services.jobs.start({ kind: 'ground', title: 'Ground', signal }, async (job) => {
    const asked = configFrom({ base: task.settings })
    if (!query.trim()) throw new InputError('The expression is empty. Say which object to find.')
    if (asked.config.oracle && !truth)
      throw new InputError('An oracle needs the ground-truth box, and this image has none.')
    checkBeforeRunning(services, asked.config)
    const image = await inspectImage(services, addressOf(task.path, cover ? { kind: 'cover', box: cover } : null))
    await prepareModels(services, asked.config, job)
    job.report({ step: 'Asking the models…', done: 0, total: 1 })
    const { config } = await withFastestPrecision(services, asked)
    const sources = sourcesFor(services.db, task, asked.record)
    const session = openSession(services, config, stopAtOnce(job.signal, job.waits), { sources })
    const models = modelsFor(session, async () => image)
    const rule = task.from && findRun(services.db, task.from.runId).rule
    return ground({ query, config, models, given, oracle: truth ? oracleFor(truth, rule) : undefined })
  })
}

/** What it would take to ground each of these by itself. */
export async function estimateAsks(services: Services, task: Omit<ImageTask, keyof Ask>, asks: Ask[]): Promise<Bill> {
  const { config, record } = configFrom({ base: task.settings })
  const whole = await inspectImage(services, task.path)
  const oracle = task.truth ? oracleFor(task.truth) : undefined
  const usage: Usage = {}
  for (const { query, cover } of asks) {
    const sources = sourcesFor(services.db, { ...task, query, cover }, record)
    const rehearsal = new Rehearsal(openSession(services, config, stopAtOnce(), { sources }), usage)
    // A covered image is not made just to be counted, and no stored call is taken to answer for it.
    const image = cover ? { ...whole, hash: JSON.stringify(cover) } : whole
    await ground({ query, config, models: rehearsal.modelsFor(image, query), oracle })
  }
  return billOf(usage, record)
}

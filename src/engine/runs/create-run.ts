import { hash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { RunRequest } from '../../contract/runs.ts'
import { patchSettings } from '../../core/agent/patch-settings.ts'
import type { Settings } from '../../core/agent/settings.ts'
import { InputError } from '../../core/errors.ts'
import { differingKeys } from '../../core/methods/config-differences.ts'
import { resolveConfig } from '../../core/methods/resolve-config.ts'
import { seededSubset } from '../../core/random.ts'
import type { Database } from '../store/database.ts'
import { findDataset } from '../store/datasets.ts'
import type { RunnableSample } from '../store/run-samples.ts'
import { runnableSamples, sampleIdsOf } from '../store/run-samples.ts'
import { findRun, insertRun, listRuns, type NewRun, type Run } from '../store/runs.ts'
import type { Shard } from '../store/shards.ts'
import { recordShard } from '../store/shards.ts'
import { write } from '../store/write.ts'
import { checkKeys, leavesPrecisionOpen } from './models-for.ts'
import type { Services } from './services.ts'

/** What `createRun` would store. */
export function planRun(db: Database, request: RunRequest): NewRun & { settings: Settings; whole: string[] } {
  const parent = request.from === undefined ? undefined : findRun(db, request.from)
  const datasetKey = request.dataset ?? parent?.datasetId
  if (datasetKey === undefined) throw new InputError('Name a dataset, or a run to start from.')
  const dataset = findDataset(db, datasetKey)
  if (parent && parent.datasetId !== dataset.id) {
    throw new InputError(`The run "${parent.name}" was made on another dataset than "${dataset.name}".`)
  }
  const settings = patchSettings(parent?.settings ?? null, ...(request.patches ?? []))
  const config = resolveConfig(settings)
  const whole = chooseSamples(db, dataset.id, parent, request)
  const { shard } = request
  const samples = shard ? whole.filter(({ image }) => belongsTo(shard, image)) : whole
  if (samples.length > 0 && !samples.some(({ hasFile }) => hasFile)) {
    throw new InputError(`None of these samples has its image. Import "${dataset.name}" again with its image folder.`)
  }
  if (config.oracle && !samples.every(({ labelled }) => labelled))
    throw new InputError('An oracle needs true boxes, and some of these samples have none.')
  return {
    name: request.name,
    datasetId: dataset.id,
    settings,
    parentId: parent?.id,
    sampleIds: samples.map(({ id }) => id),
    whole: whole.map(({ sourceId }) => sourceId),
  }
}

/** Stores a run with all its samples pending, and returns its id. */
export async function createRun(services: Services, request: RunRequest): Promise<number> {
  const plan = planRun(services.db, request)
  checkKeys(services, resolveConfig(plan.settings))
  const { db } = services
  const insert = (): number => {
    const runId = insertRun(db, plan)
    if (request.shard) recordShard(db, runId, request.shard, plan.whole)
    return runId
  }
  return write(db, insert)
}

/** The run of the request's name, if there is one, provided that the request would make the same run. */
export function findSameRun(db: Database, request: RunRequest): Run | undefined {
  const run = listRuns(db).find(({ name }) => name === request.name.trim())
  if (!run) return undefined
  const { sampleIds, settings } = planRun(db, request)
  const stored = sampleIdsOf(db, run.id)
  if (leavesPrecisionOpen(settings)) settings.precision = run.settings?.precision
  if (isDeepStrictEqual(stored, sampleIds) && differingKeys(run.settings, settings).length === 0) return run
  throw new InputError(`The run "${run.name}" exists with other samples or another config. Choose another name.`)
}

function chooseSamples(
  db: Database,
  datasetId: number,
  parent: Run | undefined,
  request: RunRequest,
): RunnableSample[] {
  const { split, limit, seed, sampleIds } = request
  let samples = runnableSamples(db, datasetId, parent?.id ?? null)
  if (sampleIds) {
    const wanted = new Set(sampleIds)
    samples = samples.filter(({ id }) => wanted.has(id))
  }
  if (split !== undefined) {
    const known = [...new Set(samples.map((sample) => sample.split ?? ''))].filter(Boolean)
    if (!known.includes(split))
      throw new InputError(`There is no split "${split}". These samples have: ${known.join(', ') || 'no splits'}.`)
    samples = samples.filter((sample) => sample.split === split)
  }
  if (samples.length === 0) throw new InputError('There are no samples to run.')
  if (limit !== undefined) samples = seed === undefined ? samples.slice(0, limit) : seededSubset(samples, limit, seed)
  return samples
}

/** By the image's name, so that workspaces agree and no image is encoded on two machines. */
function belongsTo(shard: Shard, image: string): boolean {
  return hash('sha256', image, 'buffer').readUInt32BE() % shard.count === shard.index - 1
}

import { hash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { type SampleFilter, withoutRun } from '../../contract/filter.ts'
import type { RunRequest } from '../../contract/runs.ts'
import { InputError } from '../../core/errors.ts'
import { carriedOver } from '../../core/methods/schema.ts'
import { differingKeys, sameExcept } from '../../core/runs/differences.ts'
import { configFrom, type Setup } from '../../core/runs/layers.ts'
import { type RunRecord, retiredNotes } from '../../core/runs/record.ts'
import type { Database } from '../store/database.ts'
import { findDataset } from '../store/datasets.ts'
import { type ReplySource, repliesOpenTo } from '../store/reply-sources.ts'
import { sampleIdsOf } from '../store/run-samples.ts'
import { addWarnings, findRun, insertRun, listRuns, type NewRun, type Run } from '../store/runs.ts'
import { storedServers } from '../store/servers.ts'
import type { Shard } from '../store/shards.ts'
import { recordShard } from '../store/shards.ts'
import { recordTrial, type TrialDesign } from '../store/trials.ts'
import { underLabels } from '../store/under-labels.ts'
import { write } from '../store/write.ts'
import { chooseSamples, filterOf } from './choose-samples.ts'
import { checkBeforeRunning, leavesPrecisionOpen } from './models-for.ts'
import { requireResumable } from './resumable.ts'
import type { Services } from './services.ts'

export interface RunPlan extends Omit<NewRun, keyof Setup>, Setup {
  warnings: string[]
  sources: ReplySource[]
  trial: TrialDesign | null
  /** The source ids of its samples in all shards. */
  whole: string[]
}

/** What `createRun` would store. A request with a filter must have been through `withFilteredIds`. */
export function planRun(db: Database, request: RunRequest): RunPlan {
  const from = request.from === undefined ? undefined : findRun(db, request.from)
  const parent = request.parent === undefined ? from : findRun(db, request.parent)
  const dataset = datasetOf(db, request)
  if (from && from.datasetId !== dataset.id) {
    throw new InputError(`The run "${from.name}" was made on another dataset than "${dataset.name}".`)
  }
  const start =
    request.settings === undefined && parent?.settings
      ? { base: carriedOver(parent.settings), reprices: true }
      : { base: request.settings }
  const setup = configFrom({ ...start, patches: request.patches, servers: storedServers(db) })
  const { labels = 'source' } = request
  const { samples: whole, chosenBy, trial } = chooseSamples(underLabels(db, labels), dataset.id, from, request)
  const { shard } = request
  const samples = shard ? whole.filter(({ image }) => belongsTo(shard, image)) : whole
  if (samples.length > 0 && !samples.some(({ hasFile }) => hasFile)) {
    throw new InputError(`None of these samples has its image. Import "${dataset.name}" again with its image folder.`)
  }
  if (setup.config.oracle && !samples.every(({ labelled }) => labelled))
    throw new InputError('An oracle needs ground-truth boxes, and some of these samples have none.')
  return {
    name: request.name,
    datasetId: dataset.id,
    ...setup,
    labels,
    parentId: parent?.id,
    warnings: retiredNotes(parent),
    sources: sourcesFor(db, request, parent, setup.record),
    chosenBy,
    trial: shard ? null : trial,
    sampleIds: samples.map(({ id }) => id),
    whole: whole.map(({ sourceId }) => sourceId),
  }
}

/** With no change of config, the model itself must have changed, so it is asked again. A trial's full run only adds samples. */
function sourcesFor(db: Database, request: RunRequest, parent: Run | undefined, record: RunRecord): ReplySource[] {
  const inherits = parent?.record && !request.fresh && (request.full || differingKeys(parent.record, record).length > 0)
  const runs = [...(inherits ? [parent] : []), ...(request.reuse ?? []).map((key) => findRun(db, key))]
  const sources = runs.flatMap((run) => repliesOpenTo(db, run))
  return sources.filter(({ owner }, place) => sources.findIndex((first) => first.owner === owner) === place)
}

function datasetOf(db: Database, { dataset, from }: RunRequest): ReturnType<typeof findDataset> {
  const key = dataset ?? (from === undefined ? undefined : findRun(db, from).datasetId)
  if (key === undefined) throw new InputError('Name a dataset, or a run to start from.')
  return findDataset(db, key)
}

/** The request with the samples that pass its filter. `idsOf` reads the whole dataset, so the app does it in a worker. */
export async function withFilteredIds<Request extends RunRequest>(
  db: Database,
  request: Request,
  idsOf: (filter: SampleFilter) => number[] | Promise<number[]>,
): Promise<Request> {
  const filter = filterOf(db, request)
  if (!filter) return request
  const needsRun = filter.run ? undefined : Object.keys(filter).find((field) => !(field in withoutRun(filter)))
  if (needsRun) throw new InputError(`The filter "${needsRun}" is about results, so it needs a run to start from.`)
  const passing = await idsOf({ ...filter, dataset: datasetOf(db, request).id })
  const named = request.sampleIds && new Set(request.sampleIds)
  return { ...request, sampleIds: named ? passing.filter((id) => named.has(id)) : passing }
}

/** Stores a planned run. Call it inside a write. */
export function storeRun(db: Database, plan: NewRun & Pick<RunPlan, 'trial' | 'warnings'>): number {
  const runId = insertRun(db, plan)
  addWarnings(db, runId, plan.warnings)
  if (plan.trial) recordTrial(db, runId, plan.trial)
  return runId
}

/** Stores a run with all its samples pending, and returns its id. */
export async function createRun(services: Services, request: RunRequest): Promise<number> {
  const plan = planRun(services.db, request)
  checkBeforeRunning(services, plan.config)
  const { db } = services
  const insert = (): number => {
    const runId = storeRun(db, plan)
    if (request.shard) recordShard(db, runId, request.shard, plan.whole)
    return runId
  }
  return write(db, insert)
}

/** The run of the request's name, if there is one, provided that the request would make the same run. */
export function findSameRun(db: Database, request: RunRequest): Run | undefined {
  const run = listRuns(db).find(({ name }) => name === request.name.trim())
  if (!run) return undefined
  requireResumable(run)
  const { sampleIds, settings, record, labels } = planRun(db, request)
  const isAlike = sameExcept(run.record, record, leavesPrecisionOpen(settings) ? /^precision$/ : undefined)
  if (isAlike && run.labels === labels && isDeepStrictEqual(sampleIdsOf(db, run.id), sampleIds)) return run
  throw new InputError(
    `The run "${run.name}" exists with other samples, other labels or another config. Choose another name.`,
  )
}

/** By the image's name, so that workspaces agree and no image is encoded on two machines. */
function belongsTo(shard: Shard, image: string): boolean {
  return hash('sha256', image, 'buffer').readUInt32BE() % shard.count === shard.index - 1
}

import { resolve } from 'node:path'
import envPaths from 'env-paths'
import PQueue from 'p-queue'
import type { LabelSet } from '../../core/scoring/labels.ts'
import type { BrowseOperations } from '../browse/operations.ts'
import { Jobs } from '../jobs/jobs.ts'
import type { Secrets } from '../models/servers/keys.ts'
import { Keys } from '../models/servers/keys.ts'
import { RemoteModels } from '../models/servers/remote.ts'
import { Images } from '../models/vision/images.ts'
import { Vision } from '../models/vision/vision.ts'
import { defaultModelsFolder, Weights } from '../models/weights/weights.ts'
import type { Edits } from '../review/edits.worker.ts'
import { MaskMaker } from '../review/mask-maker.ts'
import { CallCache } from '../runs/call-cache.ts'
import { Runner } from '../runs/runner.ts'
import type { Services } from '../runs/services.ts'
import { claimDatabase, closeDatabase } from '../store/database.ts'
import { readPreference } from '../store/preferences.ts'
import { refreshStaleScores } from '../store/stale-scores.ts'
import { underLabels } from '../store/under-labels.ts'
import type { WorkerName } from '../workers/programs.ts'
import type { Operations } from '../workers/serve.ts'
import { WorkerProcess } from '../workers/worker-process.ts'
import type { EngineContext } from './context.ts'
import { SnapshotKeeper } from './snapshot-keeper.ts'

export interface WorkspaceOptions {
  secrets?: Secrets | undefined
  /** The platform's data folder unless given. */
  workspace?: string | undefined
  /** Another host's claim on it is stale. */
  takeOver?: boolean | undefined
}

export function defaultWorkspace(): string {
  return envPaths('groundscope', { suffix: '' }).data
}

export function openWorkspace(options: WorkspaceOptions): EngineContext {
  const workspace = resolve(options.workspace ?? defaultWorkspace())
  const db = claimDatabase(workspace, options.takeOver)
  try {
    refreshStaleScores(db)
  } catch (error) {
    closeDatabase(db)
    throw error
  }
  const keys = new Keys(db, options.secrets)
  const weights = new Weights(
    () => process.env.GROUNDSCOPE_MODELS || readPreference(db, 'modelsFolder') || defaultModelsFolder(),
  )
  const services: Services = {
    workspace,
    db,
    keys,
    weights,
    jobs: new Jobs(),
    images: new Images(),
    vision: new Vision(weights),
    visionQueue: new PQueue({ concurrency: 1 }),
    remote: new RemoteModels(db, keys),
    cache: new CallCache(db),
    callsOut: new Map(),
  }
  const runner = new Runner(services)
  const snapshots = new SnapshotKeeper(services)
  const masks = new MaskMaker(services)
  const workers: { close(): Promise<void> }[] = []
  async function close(): Promise<void> {
    await services.jobs.close()
    for (const service of [services.images, services.vision, services.remote, masks]) service.close()
    await Promise.all(workers.map((worker) => worker.close()))
    await snapshots.close()
    closeDatabase(db)
  }
  function contextOf(labels: LabelSet): EngineContext {
    function worker<Served extends Operations>(name: WorkerName): WorkerProcess<Served> {
      const started = new WorkerProcess<Served>(name, { workspace, labels })
      workers.push(started)
      return started
    }
    const own = {
      labels,
      judged: underLabels(db, labels),
      worker,
      filters: worker<BrowseOperations>('filters'),
      edits: worker<Edits>('edits'),
    }
    return { ...services, ...own, runner, snapshots, masks, under, close }
  }
  const contexts: Partial<Record<LabelSet, EngineContext>> = {}
  function under(labels: LabelSet = 'source'): EngineContext {
    contexts[labels] ??= contextOf(labels)
    return contexts[labels]
  }
  return under('source')
}

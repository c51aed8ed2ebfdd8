import { resolve } from 'node:path'
import envPaths from 'env-paths'
import PQueue from 'p-queue'
import { RemoteModels } from './chat/remote.ts'
import type { EngineContext } from './context.ts'
import { CallCache } from './runs/call-cache.ts'
import { Runner } from './runs/runner.ts'
import { type KeyOptions, Keys } from './servers/keys.ts'
import type { Services } from './services.ts'
import { openDatabase } from './store/database.ts'
import { readPreference } from './store/preferences.ts'
import { Pictures } from './vision/pictures.ts'
import { Vision } from './vision/vision.ts'
import { defaultModelsFolder, Weights } from './weights/weights.ts'

export interface WorkspaceOptions extends KeyOptions {
  /** The platform's data folder unless given. */
  workspace?: string | undefined
}

export function defaultWorkspace(): string {
  return envPaths('groundscope', { suffix: '' }).data
}

export function openWorkspace(options: WorkspaceOptions): EngineContext {
  const workspace = resolve(options.workspace ?? defaultWorkspace())
  const db = openDatabase(workspace)
  const keys = new Keys(db, options)
  const weights = new Weights(
    () => process.env.GROUNDSCOPE_MODELS || readPreference(db, 'modelsFolder') || defaultModelsFolder(),
  )
  const services: Services = {
    ...{ workspace, db, keys, weights },
    pictures: new Pictures(),
    vision: new Vision(weights),
    visionQueue: new PQueue({ concurrency: 1 }),
    remote: new RemoteModels(db, keys),
    cache: new CallCache(db),
  }
  const runner = new Runner(services)
  const kept: { stop(): void }[] = [services.pictures, services.vision]
  return {
    ...services,
    runner,
    keep(stoppable) {
      kept.push(stoppable)
      return stoppable
    },
    async close() {
      await runner.pauseAll()
      for (const stoppable of kept) stoppable.stop()
      services.remote.close()
      db.close()
    },
  }
}

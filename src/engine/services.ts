import type PQueue from 'p-queue'
import type { RemoteModels } from './chat/remote.ts'
import type { CallCache } from './runs/call-cache.ts'
import type { Keys } from './servers/keys.ts'
import type { Database } from './store/database.ts'
import type { Pictures } from './vision/pictures.ts'
import type { Vision } from './vision/vision.ts'
import type { Weights } from './weights/weights.ts'

/** What grounding needs of the world. */
export interface Services {
  /** Absolute. */
  workspace: string
  db: Database
  keys: Keys
  weights: Weights
  pictures: Pictures
  vision: Vision
  visionQueue: PQueue
  remote: RemoteModels
  cache: CallCache
}

import type PQueue from 'p-queue'
import type { Amount } from '../../core/cost/usage.ts'
import type { Jobs } from '../jobs/jobs.ts'
import type { Keys } from '../models/servers/keys.ts'
import type { RemoteModels } from '../models/servers/remote.ts'
import type { Images } from '../models/vision/images.ts'
import type { Vision } from '../models/vision/vision.ts'
import type { Weights } from '../models/weights/weights.ts'
import type { Database } from '../store/database.ts'
import type { CallCache } from './call-cache.ts'

export interface CallOut {
  /** What it is likely to spend. Null while nothing tells. */
  expected: Amount | null
  settled: Promise<void>
}

/** What grounding needs of the world. */
export interface Services {
  /** Absolute. */
  workspace: string
  db: Database
  jobs: Jobs
  keys: Keys
  weights: Weights
  images: Images
  vision: Vision
  visionQueue: PQueue
  remote: RemoteModels
  cache: CallCache
  /** The requests that this process has in flight, by the owner of their replies. */
  callsOut: Map<string, Set<CallOut>>
}

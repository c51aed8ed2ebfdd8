import type { BrowseOperations } from '../browse/operations.ts'
import type { Edits } from '../review/edits.worker.ts'
import type { RunServices } from '../runs/runner.ts'
import type { WorkerName } from '../workers/programs.ts'
import type { Operations } from '../workers/serve.ts'
import type { WorkerProcess } from '../workers/worker-process.ts'
import type { SnapshotKeeper } from './snapshot-keeper.ts'

export interface EngineContext extends RunServices {
  /** A worker on this workspace, which stops when the engine closes. */
  worker<Served extends Operations>(name: WorkerName): WorkerProcess<Served>
  /** One for all features, since it holds a dataset in memory. */
  filters: WorkerProcess<BrowseOperations>
  /** One for all features, so that a report follows the edits before it. */
  edits: WorkerProcess<Edits>
  snapshots: SnapshotKeeper
  /** Pauses this process's runs, stops its other jobs and its workers, and closes the database. */
  close(): Promise<void>
}

import type { LabelSet } from '../../core/scoring/labels.ts'
import type { BrowseOperations } from '../browse/operations.ts'
import type { Edits } from '../review/edits.worker.ts'
import type { MaskMaker } from '../review/mask-maker.ts'
import type { RunServices } from '../runs/runner.ts'
import type { Database } from '../store/database.ts'
import type { WorkerName } from '../workers/programs.ts'
import type { Operations } from '../workers/serve.ts'
import type { WorkerProcess } from '../workers/worker-process.ts'
import type { SnapshotKeeper } from './snapshot-keeper.ts'

export interface EngineContext extends RunServices {
  /** What its figures are scored against. `db` is always the source, and takes the writes. */
  labels: LabelSet
  /** The connection that reads under those labels. */
  judged: Database
  /** The same workspace, with its figures under these labels. */
  under(labels: LabelSet | undefined): EngineContext
  /** A worker on this workspace and under these labels, which stops when the engine closes. */
  worker<Served extends Operations>(name: WorkerName): WorkerProcess<Served>
  /** One for all features, since it holds a dataset in memory. */
  filters: WorkerProcess<BrowseOperations>
  /** One for all features, so that a report follows the edits before it. */
  edits: WorkerProcess<Edits>
  snapshots: SnapshotKeeper
  masks: MaskMaker
  /** Pauses this process's runs, stops its other jobs and its workers, and closes the database. */
  close(): Promise<void>
}

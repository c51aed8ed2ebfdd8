import type { Database } from './database.ts'
import { writeIfFree } from './write.ts'

export interface ColumnsPlace {
  datasetId: number
  /** Null for the dataset's own. */
  runId: number | null
  build: string
}

export interface SavedColumns {
  revision: number
  columns: Uint8Array
}

/** Undefined once the dataset or the run has changed as a whole. */
export function readSavedColumns(db: Database, place: ColumnsPlace): SavedColumns | undefined {
  const sql = `SELECT revision, columns FROM saved_columns AS saved
    WHERE dataset_id = :datasetId AND ifnull(run_id, 0) = ifnull(:runId, 0) AND build = :build AND NOT EXISTS (
      SELECT 1 FROM changes WHERE changes.revision > saved.revision
      AND (kind = 'dataset' AND id = :datasetId OR kind = 'run' AND id = :runId))`
  return db.prepare<ColumnsPlace, SavedColumns>(sql).get(place)
}

export function saveColumns(db: Database, place: ColumnsPlace, saved: SavedColumns): void {
  const sql = `REPLACE INTO saved_columns SELECT id, :runId, :build, :revision, :columns FROM datasets
    WHERE id = :datasetId AND (:runId IS NULL OR :runId IN (SELECT id FROM runs))`
  writeIfFree(db, () => db.prepare(sql).run({ ...place, ...saved }))
}

export function hasSavedColumns(db: Database): boolean {
  return db.prepare('SELECT 1 FROM saved_columns').get() !== undefined
}

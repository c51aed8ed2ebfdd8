import type { Database } from './database.ts'

/** How many labelled samples each split has. */
export type SplitSizes = [split: string | null, labelled: number][]

/** In the dataset that the run was made on. Empty unless the run came in a file. */
export function sharedSplitSizes(db: Database, runId: number): Map<string | null, number> {
  const sql = 'SELECT split, labelled FROM shared_splits WHERE run_id = ?'
  return new Map(db.prepare<[number], SplitSizes[number]>(sql).raw().all(runId))
}

/** The most that is known of each split, here or where the run came from. */
export function fullSplitSizes(db: Database, run: { id: number; datasetId: number }): SplitSizes {
  const sql = `SELECT split, max(labelled) FROM (
    SELECT split, count(truth) AS labelled FROM samples WHERE dataset_id = ? GROUP BY split
    UNION ALL SELECT split, labelled FROM shared_splits WHERE run_id = ?) GROUP BY split`
  return db.prepare<number[], SplitSizes[number]>(sql).raw().all(run.datasetId, run.id)
}

export function saveSharedSplits(db: Database, runId: number, sizes: SplitSizes): void {
  const insert = db.prepare('INSERT INTO shared_splits VALUES (?, ?, ?)')
  for (const size of sizes) insert.run(runId, ...size)
}

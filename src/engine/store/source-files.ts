import { existsSync, realpathSync } from 'node:fs'
import type { Database } from './database.ts'

export function addSourceFiles(db: Database, datasetId: number, paths: readonly string[]): void {
  const add = db.prepare('INSERT OR IGNORE INTO source_files VALUES (?, ?)')
  for (const path of paths.filter(existsSync)) add.run(realpathSync.native(path), datasetId)
}

/** The name of a dataset that was imported from this file, or has it as an image. */
export function datasetUsing(db: Database, path: string, realPath: string): string | undefined {
  return db
    .prepare<object, string>(
      `SELECT name FROM datasets WHERE trash_id IS NULL AND id IN (SELECT dataset_id FROM source_files WHERE path = :realPath
       UNION SELECT dataset_id FROM images WHERE path IN (:path, :realPath))`,
    )
    .pluck()
    .get({ path, realPath })
}

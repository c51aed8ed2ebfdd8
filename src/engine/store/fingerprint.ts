import { createHash } from 'node:crypto'
import { TRUTH_IN_FILE } from './corrected-label.ts'
import type { Database } from './database.ts'

/** Call after changing a dataset's samples. The hash covers source labels alone: not their order, paths, corrections or first boxes. */
export function refreshFingerprint(db: Database, datasetId: number): void {
  const hash = createHash('sha256')
  const rows = db
    .prepare<[number], string>(
      `SELECT json_array(source_id, images.name, expression, ${TRUTH_IN_FILE}, split)
       FROM samples JOIN images ON images.id = image_id WHERE samples.dataset_id = ? ORDER BY source_id`,
    )
    .pluck()
  for (const row of rows.iterate(datasetId)) hash.update(row)
  db.prepare('UPDATE datasets SET fingerprint = ? WHERE id = ?').run(hash.digest('hex'), datasetId)
}

import type { Segmentation } from '../../core/sample.ts'
import type { Database } from './database.ts'
import { prepared } from './database.ts'

// The rows of a dataset, as an import reads and writes them.

export interface DatasetImage {
  name: string
  /** Null while the file is missing. */
  path: string | null
  width: number | null
  height: number | null
  /** Of the file that its boxes were made on, where that is known. */
  hash?: string | null
}

export interface StoredRow {
  rowId: number
  /** As the dataset's files give it. */
  id: string
  image: string
  imageId: number
  expression: string
  split: string | null
  /** As JSON. */
  truth: string | null
  category: string | null
  origin: string | null
  /** As JSON. */
  fields: string | null
  /** Set while it was written in the app and is in no imported file. */
  draft: 'written' | 'edited' | null
}

export function storedImages(db: Database, dataset: string): DatasetImage[] {
  return db
    .prepare<[string], DatasetImage>(
      `SELECT images.name, path, width, height, hash FROM images JOIN datasets ON datasets.id = dataset_id
       WHERE datasets.name = ? ORDER BY images.id`,
    )
    .all(dataset)
}

export function storedSplits(db: Database, dataset: string): { split: string | null }[] {
  const sql = 'SELECT DISTINCT split FROM samples WHERE dataset_id = (SELECT id FROM datasets WHERE name = ?)'
  return db.prepare<[string], { split: string | null }>(sql).all(dataset)
}

export function storedSamples(db: Database, dataset: string): StoredRow[] {
  return db
    .prepare<[string], StoredRow>(
      `SELECT samples.id AS rowId, source_id AS id, images.name AS image, image_id AS imageId, expression, split, truth, category, origin, fields, draft
       FROM samples JOIN images ON images.id = image_id
       WHERE samples.dataset_id = (SELECT id FROM datasets WHERE name = ?) ORDER BY samples.id`,
    )
    .all(dataset)
}

/** Returns the row id of each image, by name. */
export function writeImages(db: Database, datasetId: number, images: DatasetImage[]): Map<string, number> {
  const upsert = db
    .prepare<unknown[], number>(
      `INSERT INTO images (dataset_id, name, path, width, height, hash) VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET path = excluded.path, width = excluded.width, height = excluded.height,
         hash = excluded.hash RETURNING id`,
    )
    .pluck()
  return new Map(
    images.map(({ name, path, width, height, hash = null }) => [
      name,
      upsert.get(datasetId, name, path, width, height, hash) as number,
    ]),
  )
}

export function imageHashOf(db: Database, imageId: number): string | null {
  return db.prepare<[number], string | null>('SELECT hash FROM images WHERE id = ?').pluck().get(imageId) ?? null
}

export function saveImageHash(db: Database, imageId: number, hash: string): void {
  db.prepare('UPDATE images SET hash = ? WHERE id = ?').run(hash, imageId)
}

/** A folder that is being annotated keeps its pictures that have no expression yet. */
export function dropUnusedImages(db: Database, datasetId: number): void {
  db.prepare(
    `DELETE FROM images WHERE dataset_id = ? AND NOT EXISTS (SELECT 1 FROM samples WHERE image_id = images.id)
     AND (SELECT folder FROM datasets WHERE id = dataset_id) IS NULL`,
  ).run(datasetId)
}

export type SampleFields = Omit<StoredRow, 'rowId' | 'id' | 'image' | 'draft'>

const valuesOf = ({ imageId, expression, truth, split, category, origin, fields }: SampleFields): unknown[] => [
  imageId,
  expression,
  truth,
  split,
  category,
  origin,
  fields,
]

/** Returns its row id. */
export function insertSample(db: Database, datasetId: number, sourceId: string, fields: SampleFields): number {
  const sql = `INSERT INTO samples (image_id, expression, truth, split, category, origin, fields, dataset_id, source_id)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`
  return Number(prepared(db, sql).run(...valuesOf(fields), datasetId, sourceId).lastInsertRowid)
}

export function updateSample(db: Database, rowId: number, fields: SampleFields): void {
  const sql =
    'UPDATE samples SET image_id = ?, expression = ?, truth = ?, split = ?, category = ?, origin = ?, fields = ?, draft = NULL WHERE id = ?'
  prepared(db, sql).run(...valuesOf(fields), rowId)
}

/** The function sets or removes a sample's outline, and says whether that changed it. */
export function outlineWriter(db: Database): (sampleId: number, outline: Segmentation | null) => boolean {
  const put = db.prepare(
    `INSERT INTO segmentations VALUES (?, ?)
     ON CONFLICT DO UPDATE SET segmentation = excluded.segmentation WHERE segmentation <> excluded.segmentation`,
  )
  const remove = db.prepare('DELETE FROM segmentations WHERE sample_id = ?')
  // The expressions of one object follow each other, and share its outline.
  let last: { outline: Segmentation; json: string } | undefined
  return (sampleId, outline) => {
    if (!outline) return remove.run(sampleId).changes > 0
    if (last?.outline !== outline) last = { outline, json: JSON.stringify(outline) }
    return put.run(sampleId, last.json).changes > 0
  }
}

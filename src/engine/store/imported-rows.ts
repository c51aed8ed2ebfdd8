import type { Segmentation } from '../../core/sample.ts'
import { type Database, insertRows, prepared } from './connection.ts'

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
  /** 1 if its file has no box for it, and the one that it has was given in the app. */
  labelledHere: number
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
      `SELECT samples.id AS rowId, source_id AS id, images.name AS image, image_id AS imageId, expression, split, truth, category, origin, fields, draft,
         labelled_here AS labelledHere
       FROM samples JOIN images ON images.id = image_id
       WHERE samples.dataset_id = (SELECT id FROM datasets WHERE name = ?) ORDER BY samples.id`,
    )
    .all(dataset)
}

/** Returns the row id of each image, by name. */
export function writeImages(db: Database, datasetId: number, images: DatasetImage[]): Map<string, number> {
  db.prepare('UPDATE datasets SET imports = imports + 1 WHERE id = ?').run(datasetId)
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

/** A folder that is being annotated keeps its images that have no expression yet. */
export function dropUnusedImages(db: Database, datasetId: number): void {
  db.prepare(
    `DELETE FROM images WHERE dataset_id = ? AND NOT EXISTS (SELECT 1 FROM samples WHERE image_id = images.id)
     AND (SELECT folder FROM datasets WHERE id = dataset_id) IS NULL`,
  ).run(datasetId)
}

export type SampleFields = Omit<StoredRow, 'rowId' | 'id' | 'image'>

export interface NewSample {
  id: string
  /** Only for a sample that comes back alone, under the row id that it had. */
  rowId?: number
  fields: SampleFields
  outline?: Segmentation | null
}

/** Up to `ROWS_AT_ONCE`. Returns the row id of the last. */
export function insertSamples(db: Database, datasetId: number, samples: readonly NewSample[]): number {
  const last = insertRows(
    db,
    'samples (id, dataset_id, source_id, image_id, expression, truth, split, category, origin, fields, draft, labelled_here)',
    samples.map(
      ({
        id,
        rowId = null,
        fields: { imageId, expression, truth, split, category, origin, fields, draft, labelledHere },
      }) => [rowId, datasetId, id, imageId, expression, truth, split, category, origin, fields, draft, labelledHere],
    ),
  )
  const textOf = outlineWriter()
  // One statement's row ids follow each other.
  const first = last - samples.length + 1
  insertRows(
    db,
    'segmentations',
    samples.flatMap(({ outline }, at) => (outline ? [[first + at, textOf(outline)]] : [])),
  )
  return last
}

export function updateSample(db: Database, rowId: number, fields: SampleFields): void {
  const sql = `UPDATE samples SET image_id = :imageId, expression = :expression, truth = :truth, split = :split,
    category = :category, origin = :origin, fields = :fields, draft = :draft, labelled_here = :labelledHere WHERE id = ?`
  prepared(db, sql).run(rowId, fields)
}

/** The expressions of one object follow each other and share its outline, which is then turned into text once. */
function outlineWriter(): (outline: Segmentation | null) => string | null {
  let last: { outline: Segmentation; json: string } | undefined
  return (outline) => {
    if (!outline) return null
    if (last?.outline !== outline) last = { outline, json: JSON.stringify(outline) }
    return last.json
  }
}

export class Outlines {
  readonly #db: Database
  readonly #textOf = outlineWriter()

  constructor(db: Database) {
    this.#db = db
  }

  isSame(sampleId: number, outline: Segmentation | null): boolean {
    const sql = 'SELECT (SELECT segmentation FROM segmentations WHERE sample_id = ?) IS ?'
    return prepared(this.#db, sql).pluck().get(sampleId, this.#textOf(outline)) === 1
  }

  write(sampleId: number, outline: Segmentation | null): void {
    if (outline) prepared(this.#db, 'REPLACE INTO segmentations VALUES (?, ?)').run(sampleId, this.#textOf(outline))
    else prepared(this.#db, 'DELETE FROM segmentations WHERE sample_id = ?').run(sampleId)
  }
}

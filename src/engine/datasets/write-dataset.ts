import type { Segmentation } from '../../core/sample.ts'
import type { Database } from '../store/database.ts'
import { rescoreSample } from '../store/results.ts'
import type { DatasetImage } from './check-images.ts'
import type { OnProgress } from './data-child.ts'
import { refreshFingerprint } from './fingerprint.ts'
import type { ReadSample } from './read-sample.ts'
import { type StoredSample, settleIds } from './settle-ids.ts'

export interface Written {
  datasetId: number
  added: number
  updated: number
  /** Stored samples of the imported splits that the files no longer list. */
  unlisted: number
  /** Samples with results whose picture or words changed. */
  outdated: number
}

type StoredRow = StoredSample & { rowId: number; category: string | null; origin: string | null }

export function storedImages(db: Database, dataset: string): DatasetImage[] {
  return db
    .prepare<[string], DatasetImage>(
      `SELECT images.name, path, width, height FROM images JOIN datasets ON datasets.id = dataset_id
       WHERE datasets.name = ? ORDER BY images.id`,
    )
    .all(dataset)
}

export function storedSamples(db: Database, dataset: string): StoredRow[] {
  return db
    .prepare<[string], StoredRow>(
      `SELECT samples.id AS rowId, source_id AS id, images.name AS image, expression, split, truth, category, origin
       FROM samples JOIN images ON images.id = image_id
       WHERE samples.dataset_id = (SELECT id FROM datasets WHERE name = ?) ORDER BY samples.id`,
    )
    .all(dataset)
}

/** Returns the row id of each image, by name. */
export function writeImages(db: Database, datasetId: number, images: DatasetImage[]): Map<string, number> {
  const upsert = db
    .prepare<unknown[], number>(
      `INSERT INTO images (dataset_id, name, path, width, height) VALUES (?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET path = excluded.path, width = excluded.width, height = excluded.height RETURNING id`,
    )
    .pluck()
  return new Map(
    images.map(({ name, path, width, height }) => [name, upsert.get(datasetId, name, path, width, height) as number]),
  )
}

/** Adds and updates samples by id. It deletes none, and touches no correction or tag. Call it inside a transaction. */
export function writeDataset(
  db: Database,
  name: string,
  samples: ReadSample[],
  images: DatasetImage[],
  report: OnProgress,
): Written {
  const datasetId =
    db.prepare<[string], number>('SELECT id FROM datasets WHERE name = ?').pluck().get(name) ??
    Number(db.prepare('INSERT INTO datasets (name) VALUES (?)').run(name).lastInsertRowid)
  const imageIds = writeImages(db, datasetId, images)
  const stored = storedSamples(db, name)
  const unlisted = new Map(stored.map((row) => [row.id, row]))
  const insert = db.prepare(
    `INSERT INTO samples (image_id, expression, truth, split, category, origin, dataset_id, source_id)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
  )
  const update = db.prepare(
    'UPDATE samples SET image_id = ?, expression = ?, truth = ?, split = ?, category = ?, origin = ? WHERE id = ?',
  )
  const writeOutline = outlineWriter(db)
  const reworded: number[] = []
  let added = 0
  let updated = 0

  for (const [done, sample] of settleIds(samples, stored).entries()) {
    if (done % 5000 === 0) report({ step: 'Saving samples', done, total: samples.length })
    const before = unlisted.get(sample.id)
    unlisted.delete(sample.id)
    const truth = sample.truth && JSON.stringify(sample.truth)
    // A format without categories or outlines leaves those that another gave to the same object.
    const sameObject = before?.truth === truth
    const category = sample.category ?? (sameObject ? before.category : null)
    const origin = sample.origin ?? (sameObject ? before.origin : null)
    const columns = [imageIds.get(sample.image), sample.expression, truth, sample.split, category, origin]
    if (!before) {
      const rowId = Number(insert.run(...columns, datasetId, sample.id).lastInsertRowid)
      if (sample.segmentation) writeOutline(rowId, sample.segmentation)
      added++
      continue
    }
    const isOutlined = (sample.segmentation || !sameObject) && writeOutline(before.rowId, sample.segmentation)
    const isReworded = before.image !== sample.image || before.expression !== sample.expression
    const isRefiled = before.split !== sample.split || before.category !== category || before.origin !== origin
    if (sameObject && !isOutlined && !isReworded && !isRefiled) continue
    update.run(...columns, before.rowId)
    updated++
    if (!sameObject || isOutlined) rescoreSample(db, before.rowId)
    if (isReworded) reworded.push(before.rowId)
  }

  // A folder that is being annotated has pictures with no expression yet.
  db.prepare(
    `DELETE FROM images WHERE dataset_id = ? AND NOT EXISTS (SELECT 1 FROM samples WHERE image_id = images.id)
     AND (SELECT folder FROM datasets WHERE id = dataset_id) IS NULL`,
  ).run(datasetId)
  refreshFingerprint(db, datasetId)
  const splits = new Set(samples.map(({ split }) => split))
  const outdated = db
    .prepare<[string], number>(
      "SELECT count(DISTINCT sample_id) FROM results WHERE outcome <> 'pending' AND sample_id IN (SELECT value FROM json_each(?))",
    )
    .pluck()
    .get(JSON.stringify(reworded)) as number
  return {
    datasetId,
    added,
    updated,
    outdated,
    unlisted: [...unlisted.values()].filter(({ split }) => splits.has(split)).length,
  }
}

/** The function sets or removes a sample's outline, and says whether that changed it. */
function outlineWriter(db: Database): (sampleId: number, outline: Segmentation | null) => boolean {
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

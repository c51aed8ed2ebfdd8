import { readSegmentation } from '../../core/answers/segmentation.ts'
import { InputError } from '../../core/errors.ts'
import type { Size } from '../../core/geometry/box.ts'
import { toCopy } from '../../core/geometry/transform.ts'
import type { BaselineHits } from '../../core/probes/baselines.ts'
import type { Derived } from '../../core/probes/probes.ts'
import type { Segmentation } from '../../core/sample.ts'
import { IGNORE_FIELD } from '../../core/scoring/masks.ts'
import { type Database, prepared } from './database.ts'
import type { Dataset } from './datasets.ts'
import { refreshFingerprint } from './fingerprint.ts'
import { fieldsOf, type Sample } from './samples.ts'

export interface DerivedSample extends Derived {
  id: string
  /** Its name in the derived dataset, and in an exported folder. */
  image: string
  source: Sample
  hits: BaselineHits
}

export interface Derivation {
  /** A hash of all that it holds. It never changes, so runs that draw the same samples share it. */
  key: string
  samples: DerivedSample[]
}

export function derivedDatasetOf(db: Database, key: string): number | undefined {
  return db.prepare<[string], number>('SELECT id FROM datasets WHERE derivation = ?').pluck().get(key)
}

/** The pixels that count for nothing in a mask's score move with their image. */
function moveIgnored(db: Database, sampleId: number, move: (outline: Segmentation) => Segmentation): void {
  const fields = fieldsOf(db, sampleId)
  const ignored = readSegmentation(fields?.[IGNORE_FIELD])
  if (!ignored) return
  const moved = JSON.stringify({ ...fields, [IGNORE_FIELD]: move(ignored) })
  prepared(db, 'UPDATE samples SET fields = ? WHERE id = ?').run(moved, sampleId)
}

/** Call it inside a transaction. */
export function insertDerivedDataset(
  db: Database,
  source: Dataset,
  name: string,
  { key, samples }: Derivation,
): number {
  const insert = (sql: string, ...values: unknown[]): number => Number(prepared(db, sql).run(...values).lastInsertRowid)
  const datasetId = insert(
    'INSERT INTO datasets (name, rule, derived_from, derivation) VALUES (?, ?, ?, ?)',
    `${source.name}/${name}-${key.slice(0, 8)}`,
    source.rule,
    source.id,
    key,
  )
  const imageIds = new Map<string, number>()
  for (const { id, image, size, transform, expression, truth, segmentation, source, hits } of samples) {
    const imageId =
      imageIds.get(image) ??
      insert(
        `INSERT INTO images (dataset_id, name, path, width, height, derived_from, transform)
         SELECT ?, ?, path, ?, ?, id, ? FROM images WHERE id = ?`,
        ...[datasetId, image, size.width, size.height, transform && JSON.stringify(transform), source.imageId],
      )
    imageIds.set(image, imageId)
    const sampleId = insert(
      `INSERT INTO samples (dataset_id, source_id, image_id, expression, truth, split, category, fields)
       SELECT ?, ?, ?, ?, ?, split, category, fields FROM samples WHERE id = ?`,
      ...[datasetId, id, imageId, expression, JSON.stringify(truth), source.id],
    )
    if (transform) moveIgnored(db, sampleId, toCopy(transform, source as Size).outline)
    if (segmentation)
      insert(
        'INSERT INTO segmentations (sample_id, segmentation) VALUES (?, ?)',
        sampleId,
        JSON.stringify(segmentation),
      )
    insert(
      'INSERT INTO derived_samples VALUES (?, ?, ?, ?, ?)',
      ...[sampleId, source.id, source.expression, JSON.stringify(source.truth), JSON.stringify(hits)],
    )
  }
  refreshFingerprint(db, datasetId)
  return datasetId
}

export function sourceOfSample(db: Database, sampleId: number): number | null {
  const sql = 'SELECT source_id FROM derived_samples WHERE sample_id = ?'
  return prepared<[number], number>(db, sql).pluck().get(sampleId) ?? null
}

export function sourceImageOf(db: Database, sampleId: number): number {
  const sql =
    'SELECT ifnull(derived_from, image_id) FROM samples JOIN images ON images.id = image_id WHERE samples.id = ?'
  return prepared<[number], number>(db, sql).pluck().get(sampleId) as number
}

/** SQL for a sample's unit of chance. Each erased target has an image of its own, while their luck is their source's. */
export function clusterSql(db: Database, datasetId: number): string {
  const isErased = prepared(db, "SELECT 1 FROM probes WHERE dataset_id = ? AND name = 'erase'").get(datasetId)
  return isErased ? '(SELECT derived_from FROM images WHERE id = image_id)' : 'image_id'
}

/** A derived dataset follows from its source, so nothing else may change it. */
export function requireUnderived({ name, derivedFrom }: Dataset): void {
  if (derivedFrom !== null)
    throw new InputError(`"${name}" was made by a probe. Change the dataset or the run that it was made from.`)
}

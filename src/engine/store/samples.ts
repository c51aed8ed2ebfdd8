import type { Fields } from '../../core/answers/fields.ts'
import { InputError } from '../../core/errors.ts'
import type { Box, Size } from '../../core/geometry/box.ts'
import { addressOf } from '../../core/geometry/image-address.ts'
import type { Segmentation } from '../../core/sample.ts'
import { LABEL, LABEL_MASK, TRUE_MASK, WITH_CORRECTIONS } from './corrected-label.ts'
import { type Database, prepared } from './database.ts'

/** With the label that its connection reads: the source's, or under corrected labels that one. */
export interface Sample {
  id: number
  datasetId: number
  sourceId: string
  expression: string
  truth: Box[] | null
  split: string | null
  category: string | null
  imageId: number
  imageName: string
  /** For a changed image, its address. */
  imagePath: string | null
  width: number | null
  height: number | null
}

export function loadSample(db: Database, id: number): Sample {
  const row = prepared<[number], Omit<Sample, 'truth'> & Record<'truth' | 'transform', string | null>>(
    db,
    `SELECT samples.id, samples.dataset_id AS datasetId, source_id AS sourceId, expression, truth, split, category,
         image_id AS imageId, images.name AS imageName, path AS imagePath, transform, width, height
       FROM samples JOIN images ON images.id = image_id WHERE samples.id = ?`,
  ).get(id)
  if (!row) throw new InputError(`There is no sample ${id}.`)
  const { transform, ...sample } = row
  return { ...sample, truth: JSON.parse(row.truth ?? 'null'), imagePath: storedAddress(row.imagePath, transform) }
}

export function storedAddress(path: string | null, transform: string | null): string | null {
  return path && addressOf(path, transform && JSON.parse(transform))
}

/** With the words that a run was asked, and the ground truth of the labels that it was made under. */
export function sampleInRun(db: Database, runId: number, id: number): Sample {
  const sql = `SELECT ifnull(asked, samples.expression) AS expression, iif(labels = 'corrected', ${LABEL.truth}, samples.truth) AS truth
    FROM main.results JOIN main.runs ON runs.id = run_id JOIN main.samples ON samples.id = results.sample_id ${WITH_CORRECTIONS}
    WHERE run_id = ? AND samples.id = ?`
  const own = prepared<[number, number], { expression: string; truth: string | null }>(db, sql).get(runId, id)
  return { ...loadSample(db, id), ...(own && { expression: own.expression, truth: JSON.parse(own.truth ?? 'null') }) }
}

/** All that scoring needs of a sample. */
export function targetOf(db: Database, sampleId: number): Pick<Sample, 'truth' | 'imageId'> {
  const sql = 'SELECT truth, image_id FROM samples WHERE id = ?'
  const [truth, imageId] = prepared(db, sql).raw().get(sampleId) as [string | null, number]
  return { truth: JSON.parse(truth ?? 'null'), imageId }
}

export function fieldsOf(db: Database, sampleId: number): Fields | null {
  return JSON.parse(
    prepared<[number], string>(db, 'SELECT fields FROM samples WHERE id = ?').pluck().get(sampleId) ?? 'null',
  )
}

function maskBy(db: Database, sql: string, sampleId: number): Segmentation | null {
  return JSON.parse(prepared<[number], string>(db, sql).pluck().get(sampleId) ?? 'null')
}

/** Its true mask, under the labels that the connection reads. */
export function segmentationOf(db: Database, sampleId: number): Segmentation | null {
  return maskBy(db, `SELECT ${TRUE_MASK.segmentation} FROM samples WHERE id = ?`, sampleId)
}

export function correctedMaskOf(db: Database, sampleId: number): Segmentation | null {
  return maskBy(db, `SELECT ${LABEL_MASK.segmentation} FROM main.samples ${WITH_CORRECTIONS} WHERE id = ?`, sampleId)
}

/** The one in its dataset's file. */
export function importedMaskOf(db: Database, sampleId: number): Segmentation | null {
  return maskBy(db, 'SELECT segmentation FROM main.segmentations WHERE sample_id = ?', sampleId)
}

export function hasSample(db: Database, id: number): boolean {
  return prepared(db, 'SELECT 1 FROM samples WHERE id = ?').get(id) !== undefined
}

/** The one that its boxes are for. */
export function imageSizeOf(db: Database, imageId: number): Size | undefined {
  return prepared<[number], Size>(db, 'SELECT width, height FROM images WHERE id = ? AND width > 0').get(imageId)
}

/** Null while the file is missing. */
export function imagePathOf(db: Database, imageId: number): string | null {
  const sql = 'SELECT path, transform FROM images WHERE id = ?'
  const row = prepared<[number], [string | null, string | null]>(db, sql).raw().get(imageId)
  return row ? storedAddress(...row) : null
}

export function imageSizesIn(db: Database, datasetId: number): Map<number, Size> {
  const sized = db
    .prepare<[number], Size & { id: number }>(
      'SELECT id, width, height FROM images WHERE dataset_id = ? AND width > 0 AND height > 0',
    )
    .all(datasetId)
  return new Map(sized.map(({ id, width, height }) => [id, { width, height }]))
}

/** Leaves out the samples whose image is missing. */
export function groupByImage(db: Database, sampleIds: readonly number[]): number[][] {
  return db
    .prepare<[string], string>(
      `SELECT json_group_array(samples.id) FROM json_each(?) JOIN samples ON samples.id = value
       JOIN images ON images.id = image_id WHERE images.path IS NOT NULL GROUP BY image_id`,
    )
    .pluck()
    .all(JSON.stringify(sampleIds))
    .map((ids) => JSON.parse(ids))
}

export function sampleIdOf(db: Database, datasetId: number, sourceId: string): number | undefined {
  const sql = 'SELECT id FROM samples WHERE dataset_id = ? AND source_id = ?'
  return prepared<[number, string], number>(db, sql).pluck().get(datasetId, sourceId)
}

export function findSample(db: Database, datasetId: number, sourceId: string): number {
  const id = sampleIdOf(db, datasetId, sourceId)
  if (id === undefined) throw new InputError(`The dataset has no sample with the id "${sourceId}".`)
  return id
}

export function idsBySourceId(db: Database, datasetId: number): Map<string, number> {
  const sql = 'SELECT source_id, id FROM samples WHERE dataset_id = ?'
  return new Map(db.prepare<[number], [string, number]>(sql).raw().all(datasetId))
}

export type SizedSample = Pick<Sample, 'id' | 'sourceId' | 'expression' | 'truth' | 'split' | 'imageId'> & {
  image: string
  size: Size | null
}

/** In import order. */
export function sizedSamples(db: Database, datasetId: number): SizedSample[] {
  // An image's samples share its name and size, since a large dataset is held whole.
  const sizes = imageSizesIn(db, datasetId)
  const names = new Map(
    db.prepare<[number], [number, string]>('SELECT id, name FROM images WHERE dataset_id = ?').raw().all(datasetId),
  )
  const rows = db
    .prepare<[number], [number, string, number, string, string | null, string | null]>(
      'SELECT id, source_id, image_id, expression, truth, split FROM samples WHERE dataset_id = ? ORDER BY id',
    )
    .raw()
  return Array.from(rows.iterate(datasetId), ([id, sourceId, imageId, expression, truth, split]) => ({
    id,
    sourceId,
    imageId,
    image: names.get(imageId) as string,
    expression,
    truth: JSON.parse(truth ?? 'null'),
    split,
    size: sizes.get(imageId) ?? null,
  }))
}

export interface SampleMatch {
  id: number
  otherId: number
  reworded: number
}

/** Labelled samples of two datasets that have the same source id. */
export function samplesWithSameId(
  db: Database,
  datasetId: number,
  otherDatasetId: number,
  sampleId?: number,
): (SampleMatch & Record<'truth' | 'otherTruth' | 'image' | 'otherImage', string>)[] {
  return db
    .prepare<unknown[], SampleMatch & Record<'truth' | 'otherTruth' | 'image' | 'otherImage', string>>(
      `SELECT own.id, other.id AS otherId, own.truth, other.truth AS otherTruth,
         lower(own.expression) <> lower(other.expression) AS reworded,
         (SELECT name FROM images WHERE id = own.image_id) AS image,
         (SELECT name FROM images WHERE id = other.image_id) AS otherImage
       FROM samples AS own CROSS JOIN samples AS other ON other.dataset_id = ? AND other.source_id = own.source_id
       WHERE own.dataset_id = ? AND own.truth IS NOT NULL AND other.truth IS NOT NULL ${sampleId ? 'AND own.id = ?' : ''}`,
    )
    .all(otherDatasetId, datasetId, ...(sampleId ? [sampleId] : []))
}

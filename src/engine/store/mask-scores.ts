import { readSegmentation } from '../../core/answers/segmentation.ts'
import { InputError } from '../../core/errors.ts'
import type { Box } from '../../core/geometry/box.ts'
import { sizeHolding } from '../../core/geometry/outline.ts'
import type { Trace } from '../../core/pipeline/trace.ts'
import type { Segmentation } from '../../core/sample.ts'
import { type AnswerMasks, IGNORE_FIELD, type ImageScore, type MaskScore, scoreMask } from '../../core/scoring/masks.ts'
import type { Outcome } from '../../core/scoring/score.ts'
import { TRUE_MASK } from './corrected-label.ts'
import { type Database, prepared } from './database.ts'
import { addWarnings } from './runs.ts'

const UNFIT_MASK = 'Some true masks do not fit their image, so those samples have no mask score.'

/** From its first scored mask on, a run's errors and answers without a mask count as empty masks. */
export function hasMaskScores(db: Database, runId: number): boolean {
  const sql = 'SELECT 1 FROM main.results INDEXED BY masked_results WHERE run_id = ? AND mask_iou IS NOT NULL'
  return prepared(db, sql).get(runId) !== undefined
}

/** The finished results that a first mask score leaves without one. */
export function unmaskedResults(db: Database, runId: number): number[] {
  const sql = 'SELECT sample_id FROM results WHERE run_id = ? AND iou IS NOT NULL AND mask_iou IS NULL'
  return db.prepare<[number], number>(sql).pluck().all(runId)
}

/** Searches only the dataset's range of ids, so that a dataset without masks is told at once. */
function hasTrueMasks(db: Database, datasetId: number): boolean {
  const end = (which: string): string => `(SELECT ${which}(id) FROM samples WHERE dataset_id = :datasetId)`
  const anyIn = (table: string): string => `EXISTS (SELECT 1 FROM ${table} CROSS JOIN samples ON id = sample_id
    WHERE sample_id BETWEEN ${end('min')} AND ${end('max')} AND dataset_id = :datasetId)`
  const sql = `SELECT 1 WHERE ${anyIn('segmentations')} OR ${anyIn('made_masks')}`
  return prepared(db, sql).get({ datasetId }) !== undefined
}

interface Setting {
  datasetId: number
  width: number | null
  height: number | null
  ignored: string | null
}

/** Null unless the run answers with masks and the sample has a true one. In a dataset of masks, no target is an empty one. */
export function maskScoreOf(
  db: Database,
  runId: number,
  { outcome, trace }: { outcome: Outcome; trace: Trace | null },
  target: { sampleId: number; truth: Box[] | null; segmentation(): Segmentation | null },
): MaskScore | null {
  const masks = trace?.masks ?? (hasMaskScores(db, runId) ? [] : null)
  if (!masks) return null
  const { datasetId, width, height, ignored } = prepared<[number], Setting>(
    db,
    `SELECT samples.dataset_id AS datasetId, width, height, fields -> '${IGNORE_FIELD}' AS ignored
     FROM samples JOIN images ON images.id = image_id WHERE samples.id = ?`,
  ).get(target.sampleId) as Setting
  const segmentation = target.segmentation() ?? (target.truth?.length === 0 && hasTrueMasks(db, datasetId) ? [] : null)
  if (!segmentation) return null
  try {
    const known = width && height ? { width, height } : null
    const image = trace?.image ?? known ?? sizeHolding([...masks, segmentation])
    return scoreMask(outcome, masks, { segmentation, ignored: readSegmentation(JSON.parse(ignored ?? '[]')) }, image)
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    addWarnings(db, runId, [UNFIT_MASK])
    return null
  }
}

/** What a picture of a result shows of its masks. Undefined where the run does not answer with masks. */
export function answerMasksOf(db: Database, runId: number, sampleId: number): AnswerMasks | undefined {
  const row = prepared<[number, number], { iou: number | null; masks: string | null }>(
    db,
    `SELECT mask_iou AS iou, trace -> 'masks' AS masks FROM results LEFT JOIN traces USING (run_id, sample_id)
     WHERE run_id = ? AND sample_id = ?`,
  ).get(runId, sampleId)
  if (!row || (row.iou === null && row.masks === null)) return undefined
  return { iou: row.iou, drawn: JSON.parse(row.masks ?? '[]') }
}

export type StoredMaskScore = ImageScore & { isBySam: boolean }

/** By sample id, under the labels that the connection reads. A run without masks is told from its indexes alone. */
export function maskScoresOf(db: Database, runId: number): Map<number, StoredMaskScore> {
  const corrected =
    "SELECT 1 FROM main.results INDEXED BY corrected_results WHERE run_id = ? AND corrected IS NOT NULL AND corrected ->> 'mask_iou' IS NOT NULL"
  if (!hasMaskScores(db, runId) && !prepared(db, corrected).get(runId)) return new Map()
  const sql = `SELECT sample_id, image_id, mask_iou, mask_union, ${TRUE_MASK.origin} IN ('model-proposed', 'refined')
    FROM results CROSS JOIN samples ON id = sample_id WHERE run_id = ? AND mask_iou IS NOT NULL`
  const rows = db.prepare<[number], [number, number, number, number, number | null]>(sql).raw().all(runId)
  return new Map(rows.map(([id, image, iou, union, bySam]) => [id, { image, iou, union, isBySam: bySam === 1 }]))
}

import type { LabelMask, MadeMask } from '../../contract/annotate.ts'
import { storedMask } from '../../core/answers/segmentation.ts'
import type { Box } from '../../core/geometry/box.ts'
import { sizeHolding } from '../../core/geometry/outline.ts'
import { LABEL, LABEL_MASK, WITH_CORRECTIONS } from './corrected-label.ts'
import { type Database, prepared } from './database.ts'
import { imageSizeOf } from './samples.ts'
import { rescoreLabel } from './stale-scores.ts'

// A mask that was made in the app belongs to the boxes that it was made for. It counts while they are the sample's, so
// whatever brings a box back brings its mask back too.

export function madeMasksOf(db: Database, sampleId: number): MadeMask[] {
  const sql = 'SELECT truth, segmentation, origin FROM made_masks WHERE sample_id = ?'
  return prepared<[number], Record<'truth' | 'segmentation', string> & Pick<MadeMask, 'origin'>>(db, sql)
    .all(sampleId)
    .map(({ truth, segmentation, origin }) => ({
      truth: JSON.parse(truth),
      segmentation: JSON.parse(segmentation),
      origin,
    }))
}

/** For a mask that a person, a program or a file gives. */
export function requireMaskFits(db: Database, imageId: number, mask: LabelMask | null | undefined): void {
  if (!mask?.origin) return
  const image = imageSizeOf(db, imageId) ?? sizeHolding([mask.segmentation])
  storedMask(mask.segmentation, image)
}

/** In place of the one that these boxes have. */
export function saveMask(db: Database, sampleId: number, { truth, segmentation, origin }: MadeMask): void {
  prepared(
    db,
    `INSERT INTO made_masks VALUES (?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET segmentation = excluded.segmentation, origin = excluded.origin`,
  ).run(sampleId, JSON.stringify(truth), JSON.stringify(segmentation), origin)
  rescoreLabel(db, sampleId)
}

export function removeMask(db: Database, sampleId: number, truth: readonly Box[] | null): void {
  const sql = 'DELETE FROM made_masks WHERE sample_id = ? AND truth = ?'
  if (prepared(db, sql).run(sampleId, JSON.stringify(truth)).changes > 0) rescoreLabel(db, sampleId)
}

/** Takes it where these boxes have no mask, or only SAM's own beside one that a person has refined. */
export function offerMask(db: Database, sampleId: number, mask: MadeMask): boolean {
  const sql = 'SELECT origin FROM made_masks WHERE sample_id = ? AND truth = ?'
  const held = prepared(db, sql).pluck().get(sampleId, JSON.stringify(mask.truth))
  const isTaken = !held || (held === 'model-proposed' && mask.origin !== held)
  if (isTaken) saveMask(db, sampleId, mask)
  return isTaken
}

/** Whether these boxes have a mask of their own in place of the file's. */
export function replacesImportedMask(db: Database, sampleId: number, truth: readonly Box[] | null): boolean {
  const sql = `SELECT 1 FROM made_masks JOIN segmentations USING (sample_id)
    WHERE sample_id = ? AND truth = ? AND made_masks.segmentation <> segmentations.segmentation`
  return prepared(db, sql).get(sampleId, JSON.stringify(truth)) !== undefined
}

export const LACKS_MASK = `(${LABEL.truth} <> '[]' AND NOT ${LABEL.isExcluded} AND ${LABEL_MASK.segmentation} IS NULL)`

/** An image's samples follow each other. */
export function unmaskedSamples(db: Database, datasetId: number): { id: number; sourceId: string }[] {
  const sql = `SELECT id, source_id AS sourceId FROM samples ${WITH_CORRECTIONS}
    WHERE dataset_id = ? AND ${LACKS_MASK} ORDER BY image_id, id`
  return db.prepare<[number], { id: number; sourceId: string }>(sql).all(datasetId)
}

import { isDeepStrictEqual } from 'node:util'
import type { Label, LabelledSample, LabelMask, NewSample } from '../../contract/annotate.ts'
import { InputError } from '../../core/errors.ts'
import type { Box, Size } from '../../core/geometry/box.ts'
import { resampled } from '../../core/geometry/contour.ts'
import { encodeRegion, regionOf } from '../../core/geometry/mask.ts'
import { newSourceId } from '../../core/sample.ts'
import { LABEL, LABEL_MASK, TRUTH_IN_FILE, WITH_CORRECTIONS } from './corrected-label.ts'
import { saveCorrection } from './corrections.ts'
import type { Database } from './database.ts'
import { prepared } from './database.ts'
import { refreshFingerprint } from './fingerprint.ts'
import { madeMasksOf, removeMask, replacesImportedMask, saveMask } from './made-masks.ts'
import { refreshMisses } from './misses.ts'
import { imageSizeOf, loadSample } from './samples.ts'

/** Rounding to whole pixels changes a resized image's proportions a little. */
const SAME_SHAPE = 0.02

interface Row {
  id: number
  sourceId: string
  sourceExpression: string
  sourceTruth: string | null
  expression: string
  truth: string | null
  origin: Label['origin']
  also: string
  segmentation: string | null
  maskOrigin: LabelMask['origin']
  hasImportedMask: number
  excluded: number
}

function select(db: Database, by: 'id' | 'image_id', value: number): LabelledSample[] {
  return prepared<[number], Row>(
    db,
    `SELECT id, source_id AS sourceId, samples.expression AS sourceExpression, ${TRUTH_IN_FILE} AS sourceTruth,
         ${LABEL.expression} AS expression, ${LABEL.truth} AS truth, ${LABEL.origin} AS origin, ${LABEL.also} AS also, ${LABEL.isExcluded} AS excluded,
         ${LABEL_MASK.segmentation} AS segmentation, ${LABEL_MASK.origin} AS maskOrigin,
         id IN (SELECT sample_id FROM main.segmentations) AS hasImportedMask
       FROM main.samples ${WITH_CORRECTIONS} WHERE ${by} = ? ORDER BY id`,
  )
    .all(value)
    .map(({ id, sourceId, expression, origin, ...row }) => ({
      id,
      sourceId,
      label: {
        expression,
        truth: JSON.parse(row.truth ?? 'null'),
        origin,
        also: JSON.parse(row.also),
        excluded: row.excluded === 1,
        mask: row.segmentation ? { segmentation: JSON.parse(row.segmentation), origin: row.maskOrigin } : null,
      },
      hasImportedMask: row.hasImportedMask === 1,
      source: { expression: row.sourceExpression, truth: JSON.parse(row.sourceTruth ?? 'null') },
    }))
}

export function samplesOfImage(db: Database, imageId: number): LabelledSample[] {
  return select(db, 'image_id', imageId)
}

export function labelledSample(db: Database, sampleId: number): LabelledSample {
  const [sample] = select(db, 'id', sampleId)
  if (!sample) throw new InputError(`There is no sample ${sampleId}.`)
  return sample
}

/** Written in the app, and in no imported file or run yet: nothing depends on its label, so a change needs no correction. */
function isDraft(db: Database, sampleId: number): boolean {
  const sql =
    'SELECT 1 FROM samples WHERE id = ? AND draft IS NOT NULL AND NOT EXISTS (SELECT 1 FROM results WHERE sample_id = id)'
  return db.prepare(sql).get(sampleId) !== undefined
}

/** Real labels pass their image's edge by a rounding, and undo must be able to bring them back. */
const EDGE_SLACK = 1

/** For boxes that a person or a program gives. One that the image's labels hold, or held at import, is taken as it is. */
export function requireInsideImage(db: Database, imageId: number, boxes: readonly Box[]): void {
  const size = imageSizeOf(db, imageId)
  const held = samplesOfImage(db, imageId).flatMap(({ label, source }) =>
    [label.truth, label.also, source.truth].flat(),
  )
  for (const box of boxes.filter((box) => !held.some((known) => isDeepStrictEqual(known, box)))) {
    const { x1, y1, x2, y2 } = box
    const beyond = Math.max(-x1, -y1, size ? x2 - size.width : 0, size ? y2 - size.height : 0)
    if (beyond <= EDGE_SLACK) continue
    const pixels = size ? `, which is ${size.width} x ${size.height} pixels` : ''
    throw new InputError(`The box [${[x1, y1, x2, y2].join(', ')}] reaches beyond its image${pixels}.`)
  }
}

/** The file's own mask, or none, takes away the one that was made for these boxes. */
function setMask(db: Database, sampleId: number, truth: Label['truth'], mask: Label['mask']): void {
  if (mask?.origin && truth?.length) saveMask(db, sampleId, { ...mask, origin: mask.origin, truth })
  else removeMask(db, sampleId, truth)
}

/** Returns the label as it was. */
export function changeLabel(db: Database, sampleId: number, change: Partial<Label>): Label {
  return db
    .transaction(() => {
      const { label, source } = labelledSample(db, sampleId)
      const expression = change.expression ?? label.expression
      const truth = change.truth === undefined ? label.truth : (change.truth ?? source.truth)
      const origin = (change.truth === undefined ? label.origin : change.origin) ?? 'drawn'
      const excluded = change.excluded ?? label.excluded
      const also = change.also ?? label.also
      if (isDraft(db, sampleId)) {
        db.prepare("UPDATE samples SET expression = ?, truth = ?, origin = ?, draft = 'edited' WHERE id = ?").run(
          expression,
          JSON.stringify(truth),
          origin,
          sampleId,
        )
        Object.assign(source, { expression, truth })
        const { datasetId, imageId } = loadSample(db, sampleId)
        refreshFingerprint(db, datasetId)
        refreshMisses(db, [imageId])
      }
      if (change.mask !== undefined) setMask(db, sampleId, truth, change.mask)
      // Another mask for the file's own box corrects the label as another box does.
      const isSource = isDeepStrictEqual(truth, source.truth) && !replacesImportedMask(db, sampleId, truth)
      saveCorrection(db, sampleId, {
        truth: isSource ? null : truth,
        origin,
        expression: expression === source.expression ? null : expression,
        also: also.length > 0 ? also : null,
        excluded,
      })
      return label
    })
    .immediate()
}

export function addSample(
  db: Database,
  imageId: number,
  label: Pick<Label, 'expression' | 'truth' | 'origin'> & Pick<NewSample, 'sourceId' | 'mask'>,
): number {
  const { sourceId = newSourceId() } = label
  const add = (): number => {
    const sent = samplesOfImage(db, imageId).find((sample) => sample.sourceId === sourceId)
    if (sent) return sent.id
    const added = db
      .prepare<unknown[], { id: number; datasetId: number }>(
        `INSERT INTO samples (dataset_id, image_id, source_id, expression, truth, origin, draft)
         SELECT dataset_id, id, ?, ?, ?, ?, 'written' FROM images WHERE id = ? RETURNING id, dataset_id AS datasetId`,
      )
      .get(sourceId, label.expression, JSON.stringify(label.truth), label.origin, imageId)
    if (!added) throw new InputError(`There is no image ${imageId}.`)
    if (label.mask) setMask(db, added.id, label.truth, label.mask)
    refreshFingerprint(db, added.datasetId)
    refreshMisses(db, [imageId])
    return added.id
  }
  return db.transaction(add).immediate()
}

export function removeSample(db: Database, sampleId: number): NewSample {
  return db
    .transaction(() => {
      const { sourceId, label } = labelledSample(db, sampleId)
      const { datasetId, imageId } = loadSample(db, sampleId)
      if (!isDraft(db, sampleId)) {
        throw new InputError(
          'This sample was imported, or a run holds it, so it cannot be deleted. Exclude it instead.',
        )
      }
      db.prepare('DELETE FROM samples WHERE id = ?').run(sampleId)
      refreshFingerprint(db, datasetId)
      refreshMisses(db, [imageId])
      return {
        imageId,
        sourceId,
        expression: label.expression,
        truth: label.truth ?? [],
        origin: label.origin ?? 'drawn',
        mask: label.mask,
      }
    })
    .immediate()
}

/** Call it inside a transaction. */
export function adoptSize(db: Database, imageId: number, size: Size & { hash?: string }): void {
  const samples = samplesOfImage(db, imageId)
  if (!samples.every(({ id }) => isDraft(db, id))) {
    throw new InputError(
      "An imported file or a run has boxes in this image's old pixels, so they cannot be scaled. Link the original.",
    )
  }
  const old = db.prepare<[number], Size>('SELECT width, height FROM images WHERE id = ?').get(imageId) as Size
  const [x, y] = [size.width / old.width, size.height / old.height]
  if (samples.length > 0 && Math.abs(x / y - 1) > SAME_SHAPE)
    throw new InputError(
      'The file has another shape, so it was cropped or turned, and its boxes cannot be scaled. Link the original.',
    )
  db.prepare('UPDATE images SET width = ?, height = ?, hash = ? WHERE id = ?').run(
    size.width,
    size.height,
    size.hash ?? null,
    imageId,
  )
  for (const { id, label } of samples) {
    const truth = label.truth?.map(({ x1, y1, x2, y2 }) => ({ x1: x1 * x, y1: y1 * y, x2: x2 * x, y2: y2 * y })) ?? null
    const mask = label.mask && {
      ...label.mask,
      segmentation: encodeRegion(resampled(regionOf(label.mask.segmentation, old), size)),
    }
    for (const earlier of madeMasksOf(db, id)) removeMask(db, id, earlier.truth)
    changeLabel(db, id, { truth, origin: label.origin, mask })
  }
}

import { scorePrediction } from '../../core/analysis/score.ts'
import { type Box, type Quad, toXyxy } from '../../core/geometry/box.ts'
import type { ExportRow } from '../store/export-rows.ts'
import type { ExportSet } from './export-set.ts'

/** As the importers read it: four numbers for one box, and a list of such for none or several. */
function written(boxes: Box[] | null): Quad | Quad[] | null {
  const quads = boxes?.map(toXyxy) ?? null
  return quads?.length === 1 ? (quads[0] as Quad) : quads
}

/** Against the corrected box, where there is one and an answer. */
export function correctedScore({ result, correction }: ExportRow): { iou: number; correct: boolean } | null {
  if (!result || result.outcome === 'pending' || !correction?.truth) return null
  return scorePrediction(result.outcome, result.prediction, correction.truth)
}

export function correctOf({ result }: ExportRow): boolean | null {
  return result?.correct == null ? null : result.correct === 1
}

export function* resultLines(exported: ExportSet, withTraces: boolean): Generator<string> {
  for (const row of exported.rows()) {
    const { result, correction } = row
    const record = {
      id: row.sourceId,
      image: row.imageName,
      expression: row.expression,
      bbox_xyxy: result?.prediction.length ? written(result.prediction) : null,
      iou: result?.iou ?? null,
      correct: correctOf(row),
      blame: result?.blame ?? null,
      tags: row.tags.map(({ name }) => name),
      outcome: result?.outcome ?? null,
      truth_xyxy: written(row.truth),
      origin: row.origin ?? undefined,
      split: row.split,
      category: row.category,
      width: row.width,
      height: row.height,
      note: row.note,
      reviewed: row.reviewed,
      correction: correction && {
        expression: correction.expression,
        truth_xyxy: written(correction.truth),
        origin: correction.origin,
        excluded: correction.excluded,
        ...correctedScore(row),
      },
      run: exported.run?.name ?? null,
      oracle: exported.oracle,
      masks: row.trace?.masks,
      mask_iou: result?.maskIou ?? undefined,
      trace: withTraces ? row.trace : undefined,
    }
    yield `${JSON.stringify(record)}\n`
  }
}

/** With corrections applied and excluded samples left out. An outline goes with the box that it belonged to. */
export function* correctedRows(exported: ExportSet): Generator<ExportRow> {
  for (const row of exported.rows()) {
    if (row.correction?.excluded) continue
    yield { ...row, ...row.label, segmentation: row.correction?.truth ? null : row.segmentation }
  }
}

export function* datasetLines(exported: ExportSet): Generator<string> {
  for (const row of correctedRows(exported)) {
    const record = {
      id: row.sourceId,
      image: row.imageName,
      expression: row.expression,
      bbox_xyxy: written(row.truth),
      split: row.split,
      width: row.width,
      height: row.height,
      category: row.category,
      segmentation: row.segmentation,
      origin: row.origin,
      corrected: row.correction && true,
      oracle: exported.oracle,
    }
    yield `${JSON.stringify(record, (_, value) => value ?? undefined)}\n`
  }
}

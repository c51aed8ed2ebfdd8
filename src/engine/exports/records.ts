import { isUnnamed } from '../../contract/review.ts'
import { writeSteps } from '../../core/answers/answer.ts'
import type { Fields } from '../../core/answers/fields.ts'
import { type Box, type Quad, toXyxy } from '../../core/geometry/box.ts'
import { scoreReadings } from '../../core/scoring/labels.ts'
import type { ExportRow, ExportSet } from './export-set.ts'

/** As the importers read it: four numbers for one box, and a list of such for none or several. */
export function written(boxes: Box[] | null): Quad | Quad[] | null {
  const quads = boxes?.map(toXyxy) ?? null
  return quads?.length === 1 ? (quads[0] as Quad) : quads
}

/** Against the corrected boxes, where there are any and an answer. */
export function correctedScore({ result, correction, label }: ExportRow): { iou: number; correct: boolean } | null {
  if (!result || result.outcome === 'pending' || !label.truth || !(correction?.truth || correction?.also)) return null
  const { iou, correct } = scoreReadings({ ...result, trace: null }, label.truth, correction.also ?? [])
  return { iou, correct }
}

/** Beside an answer stand the words that it answers. */
export function wordsIn({ result, expression }: ExportRow): string {
  return result?.words ?? expression
}

export function correctOf({ result }: ExportRow): boolean | null {
  return result?.correct == null ? null : result.correct === 1
}

export function pointsOf({ result }: ExportRow): number[] | number[][] | undefined {
  const points = result?.prediction.filter(({ isPoint }) => isPoint).map(({ x1, y1 }) => [x1, y1]) ?? []
  return points.length > 1 ? points : points[0]
}

/** A point has no overlap. */
export function iouOf(row: ExportRow): number | null {
  return pointsOf(row) ? null : (row.result?.iou ?? null)
}

/** What another system told beside its boxes, as a prediction's row has it. */
export function detailsOf({ details }: ExportRow): Record<string, unknown> {
  const call = details?.calls.find(({ role }) => role === 'agent' || role === 'imported')
  return {
    text: call?.reply || undefined,
    score: details?.score,
    steps: writeSteps(details?.steps),
    prompt_tokens: call?.promptTokens ?? undefined,
    completion_tokens: call?.completionTokens ?? undefined,
  }
}

/** Undefined where the row's own tags and note say it all. */
export function reviewsOf({ reviews }: ExportRow): object[] | undefined {
  if (reviews.length < 2 && reviews.every(({ reviewer }) => isUnnamed(reviewer))) return undefined
  return reviews.map(({ reviewer, tags, note, reviewed }) => ({
    reviewer: reviewer.name,
    kind: reviewer.kind,
    tags: tags.map(({ name }) => name),
    note,
    reviewed,
  }))
}

/** A metadata field whose name the record has already gets "own_" before it. */
function withFields(record: object, fields: Fields | null | undefined): object {
  if (!fields) return record
  const further = Object.entries(fields).map(([name, value]) => [
    Object.hasOwn(record, name) ? `own_${name}` : name,
    value,
  ])
  return { ...record, ...Object.fromEntries(further) }
}

export function* resultLines(exported: ExportSet, withTraces: boolean): Generator<string> {
  for (const row of exported.rows()) {
    const { result, correction } = row
    const record = {
      id: row.sourceId,
      image: row.imageName,
      expression: wordsIn(row),
      bbox_xyxy: result?.prediction.length && !pointsOf(row) ? written(result.prediction) : null,
      point: pointsOf(row),
      iou: iouOf(row),
      correct: correctOf(row),
      blame: result?.blame ?? null,
      miss: result?.miss ?? null,
      lostAt: result?.lostAt ?? null,
      tags: row.tags.map(({ name }) => name),
      outcome: result?.outcome ?? null,
      truth_xyxy: written(row.truth),
      origin: row.origin ?? undefined,
      split: row.split,
      category: row.category,
      width: row.width,
      height: row.height,
      sample_fields: row.fields ?? undefined,
      ...detailsOf(row),
      note: row.note,
      reviewed: row.reviewed,
      reviews: reviewsOf(row),
      correction: correction && {
        expression: correction.expression,
        truth_xyxy: written(correction.truth),
        origin: correction.origin,
        also_xyxy: correction.also?.map(toXyxy),
        excluded: correction.excluded,
        ...correctedScore(row),
      },
      run: exported.run?.name ?? null,
      scored_against: exported.labels === 'corrected' ? exported.labels : undefined,
      oracle: exported.oracle,
      masks: row.details?.masks,
      mask_iou: result?.maskIou ?? undefined,
      trace: withTraces ? exported.traceOf(row) : undefined,
    }
    yield `${JSON.stringify(withFields(record, row.details?.fields))}\n`
  }
}

/** With corrections applied and excluded samples left out. An outline goes with the box that it belonged to. */
export function* correctedRows(exported: ExportSet): Generator<ExportRow> {
  for (const row of exported.rows(({ correction }) => !correction?.excluded)) {
    const { madeMask, correction, fields } = row
    const segmentation = madeMask?.segmentation ?? (correction?.truth ? null : row.segmentation)
    const mask_origin = madeMask?.origin ?? (segmentation ? fields?.mask_origin : undefined)
    const hasOrigin = mask_origin !== undefined || fields?.mask_origin !== undefined
    yield { ...row, ...row.label, segmentation, fields: hasOrigin ? { ...fields, mask_origin } : fields }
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
    const present = Object.fromEntries(Object.entries(record).map(([name, value]) => [name, value ?? undefined]))
    yield `${JSON.stringify(withFields(present, row.fields))}\n`
  }
}

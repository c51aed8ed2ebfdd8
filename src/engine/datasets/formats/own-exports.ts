import { z } from 'zod'
import { InputError } from '../../../core/errors.ts'
import { fromPoint, fromXywh, toXyxy } from '../../../core/geometry/box.ts'
import { parseJson } from '../files/json.ts'
import { hasFields, parseRow, quadSchema, type Row, rowsOf } from '../files/rows.ts'
import type { ReadContext, ReadSample } from '../read-sample.ts'
import { parseCocoFile } from './coco.ts'
import { readMapped } from './mapped.ts'

// Groundscope's CSV and COCO exports, as rows of labels or of predictions.

export type Wanted = 'labels' | 'predictions'

/** Cells of the columns that start with the prefix. The export puts an apostrophe before what a spreadsheet would run. */
function cellsUnder({ value }: Row, prefix = ''): Record<string, string> {
  return Object.fromEntries(
    Object.entries(value as object)
      .filter(([column, cell]) => cell !== null && column.startsWith(prefix))
      .map(([column, cell]) => [column.slice(prefix.length), `${cell}`.replace(/^'(?=\s*[=+\-@＝＋－＠]|[\t\r])/, '')]),
  )
}

function boxesIn(row: Row, prefix: string): unknown {
  const { where } = row
  const { xyxy, boxes, ...corners } = cellsUnder(row, `${prefix}_`)
  if (xyxy) return parseJson(xyxy, `${where}: "${prefix}_xyxy"`)
  if (Number(boxes) > 1)
    throw new InputError(`${where} holds only the first of ${boxes} boxes. Export it again, or as JSONL.`)
  if (!corners.x1) return boxes === '0' ? [] : null
  return ['x1', 'y1', 'x2', 'y2'].map((corner) => corners[corner]?.replace(',', '.'))
}

export function rowOfExportedTable(row: Row, wanted: Wanted): Row {
  const { where } = row
  const { id, image, expression, split, category, origin, width, height, outcome, score, point, steps } =
    cellsUnder(row)
  if (wanted === 'labels') {
    const label = { id, image, expression, split, category, origin, width, height, bbox_xyxy: boxesIn(row, 'truth') }
    return { where, value: { ...cellsUnder(row, 'sample.'), ...label } }
  }
  const parsed = (text: string | undefined): unknown => text && parseJson(text, where)
  const answer = point ? { point: parsed(point) } : { bbox_xyxy: boxesIn(row, 'pred') }
  const value = {
    ...cellsUnder(row, 'run.'),
    id,
    ...answer,
    score: score && Number(score.replace(',', '.')),
    steps: parsed(steps),
  }
  return { where, value: { ...value, outcome, truth_xyxy: null } }
}

export function isExportedCoco(value: unknown): boolean {
  if (!hasFields(value, 'images', 'annotations')) return false
  const { samples, annotations } = value as Record<string, unknown[] | undefined>
  return hasFields(samples?.[0] ?? annotations?.[0], 'sample_id', 'expression')
}

const cocoImageSchema = z.object({
  id: z.number(),
  file_name: z.string(),
  width: z.number().nullish(),
  height: z.number().nullish(),
})
const cocoSampleSchema = z.object({
  sample_id: z.string(),
  image_id: z.number(),
  expression: z.string(),
  split: z.string().nullish(),
  category: z.string().nullish(),
  truth_origin: z.string().nullish(),
  truth_bboxes: z.array(quadSchema).nullish(),
  sample_fields: z.looseObject({}).nullish(),
  /** Set for a run. */
  outcome: z.string().optional(),
  correct: z.boolean().nullish(),
  answer: z.looseObject({}).optional(),
})
const cocoBoxSchema = z.object({
  sample_id: z.string(),
  bbox: quadSchema,
  point: z.boolean().optional(),
  segmentation: z.unknown().optional(),
})

export function rowsOfExportedCoco({ value, where: path }: Row, wanted: Wanted, warn: ReadContext['warn']): Row[] {
  const file = parseCocoFile(value, path)
  const images = new Map(
    rowsOf(file.images, `${path}, images`)
      .map((row) => parseRow(cocoImageSchema, row))
      .map((image) => [image.id, image]),
  )
  const annotations = rowsOf(file.annotations, `${path}, annotations`)
  const boxesOf = Map.groupBy(
    annotations.map((row) => parseRow(cocoBoxSchema, row)),
    ({ sample_id }) => sample_id,
  )
  const { samples } = value as { samples?: unknown }
  if (!samples) warn('This older COCO export has no entry for a sample without a box, so such samples are missing.')
  const listed = (samples ? rowsOf(samples, `${path}, samples`) : annotations).map((row) => ({
    ...parseRow(cocoSampleSchema, row),
    where: row.where,
  }))
  return [...new Map(listed.map((sample) => [sample.sample_id, sample])).values()].map(
    ({ where, sample_id: id, ...sample }) => {
      const drawn = boxesOf.get(id) ?? []
      // Several targets have a part of the mask each, as RLE.
      const parts = drawn.flatMap(({ segmentation }) => (segmentation ? [segmentation] : []))
      const outline = parts.length > 1 ? parts : parts[0]
      if (wanted === 'predictions') {
        const boxes = drawn.map(({ bbox, point }) => (point ? fromPoint(bbox[0], bbox[1]) : fromXywh(bbox)))
        const answer = boxes[0]?.isPoint
          ? { point: boxes.map(({ x1, y1 }) => [x1, y1]) }
          : { bbox_xyxy: boxes.map(toXyxy) }
        return {
          where,
          value: { ...sample.answer, id, ...answer, segmentation: outline, outcome: sample.outcome, truth_xyxy: null },
        }
      }
      const { file_name: image, width, height } = images.get(sample.image_id) ?? {}
      const { expression, split, category, truth_origin: origin, truth_bboxes } = sample
      const isRun = sample.outcome !== undefined || sample.correct !== undefined
      const bbox_xywh = isRun || samples ? truth_bboxes : drawn.map(({ bbox }) => bbox)
      const segmentation = isRun ? undefined : outline
      return {
        where,
        value: {
          ...sample.sample_fields,
          id,
          image,
          width,
          height,
          expression,
          split,
          category,
          origin,
          bbox_xywh,
          segmentation,
        },
      }
    },
  )
}

export function readExportedCoco(rows: Row[], path: string, context: ReadContext): Promise<ReadSample[]> {
  return readMapped(
    rows.flatMap((row) => rowsOfExportedCoco(row, 'labels', context.warn)),
    path,
    context,
  )
}

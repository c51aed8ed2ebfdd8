import { z } from 'zod'
import type { PredictionFormat } from '../../../contract/data-formats.ts'
import {
  ANSWER_ROW_KEYS,
  answerSchema,
  type Details,
  type FieldAnswer,
  fieldAnswerOf,
} from '../../../core/answers/answer.ts'
import type { BoxConvention } from '../../../core/answers/conventions.ts'
import { furtherFields, knownIn } from '../../../core/answers/fields.ts'
import type { BoxChoice } from '../../../core/answers/read-answer.ts'
import { InputError } from '../../../core/errors.ts'
import { fromXywh, fromXyxy, type Quad, type Size } from '../../../core/geometry/box.ts'
import { isRecord } from '../../../core/is-record.ts'
import { readTable } from '../files/csv.ts'
import { jsonRows } from '../files/json.ts'
import { hasFields, parseRow, quadSchema, type Row, rowsOf, withPlainFieldNames } from '../files/rows.ts'
import { expressionInPrompt } from '../formats/evaluation-lists.ts'
import { labelSchema } from '../formats/own.ts'
import { isExportedCoco, rowOfExportedTable, rowsOfExportedCoco } from '../formats/own-exports.ts'
import type { Clues } from './match.ts'

export interface ReadPrediction extends Details, FieldAnswer {
  where: string
  /** The sample's id, or what a harness that keeps none tells of the sample. */
  target: string | Clues
  /** A harness took them from the reply, which a declared convention reads again. Its boxes may be fractions. */
  harness?: { isRelative?: boolean; convention?: BoxConvention; takes?: BoxChoice }
  /** The copy of the picture that the model saw. */
  input?: Size | undefined
  prompt?: string | undefined
  reply?: string | null | undefined
  promptTokens?: number | undefined
  completionTokens?: number | undefined
}

const heightAndWidth = z
  .tuple([z.number().positive(), z.number().positive()])
  .transform(([height, width]): Size => ({ width, height }))
const idSchema = labelSchema.pipe(z.string('it is empty'))

/** Harnesses write four zeros when they cannot read the reply. */
const harnessBoxSchema = z
  .array(z.number().nullable())
  .nullable()
  .transform((numbers) =>
    numbers?.length === 4 && !numbers.includes(null) && numbers.some(Boolean)
      ? [fromXyxy(numbers as unknown as Quad)]
      : null,
  )

const ownSchema = answerSchema.extend({ id: idSchema, outcome: z.unknown().optional(), prompt: z.unknown().optional() })
const lmmsEvalSchema = z.object({
  metric: z.object({ answer: z.union([z.string(), z.array(z.string())]), pred: harnessBoxSchema, bbox: quadSchema }),
  input: z.string().catch(''),
  filtered_resps: z.union([z.string(), z.array(z.string()).transform((replies) => replies[0])]).optional(),
})
const internVlSchema = z.object({ answer: z.string(), gt_bbox: quadSchema, hw: heightAndWidth })
const vlmR1Schema = z.object({
  image: z.string().optional(),
  question: z.string(),
  ground_truth: quadSchema,
  model_output: z.string(),
  extracted_answer: harnessBoxSchema,
  image_size: heightAndWidth.optional(),
  input_size: heightAndWidth.optional(),
})
const refL4Schema = z.object({
  id: idSchema,
  pred_bbox: z.array(z.number().nullable()).nullable(),
  format: z.enum(['xyxy', 'xywh']),
})

/** What our own export of a run says about a sample, and is worked out anew. */
const EXPORT_KEYS = new Set([
  ...ANSWER_ROW_KEYS,
  ...'image expression iou correct blame miss lostAt tags outcome truth_xyxy origin split category width height'.split(
    ' ',
  ),
  ...'sample_fields note reviewed correction run oracle masks mask_iou trace'.split(' '),
])
const INTERNVL_KEYS = knownIn(internVlSchema)
const VLM_R1_KEYS = knownIn(vlmR1Schema, 'correct')
const REF_L4_KEYS = knownIn(refL4Schema)

function lmmsEvalMetric(value: unknown): unknown {
  return isRecord(value) ? Object.values(value).find((field) => hasFields(field, 'pred', 'bbox')) : undefined
}

function readOwnRow(row: Row): ReadPrediction | null {
  const own = parseRow(ownSchema, withPlainFieldNames(row))
  let { boxes, order } = fieldAnswerOf(own)
  if (boxes === undefined && own.text === undefined)
    throw new InputError(`${row.where} has neither "bbox_xyxy" (null for no answer) nor "point" nor "text".`)
  const isExport = hasFields(row.value, 'truth_xyxy', 'outcome')
  if (isExport && own.outcome === 'pending') return null
  if (isExport && !boxes?.length) boxes = own.outcome === 'rejected' || own.outcome === 'no-candidates' ? [] : null
  return {
    where: row.where,
    target: own.id,
    boxes: own.text ? boxes : (boxes ?? null),
    order,
    prompt: typeof own.prompt === 'string' ? own.prompt : undefined,
    reply: own.text,
    steps: own.steps,
    score: own.score,
    promptTokens: own.prompt_tokens,
    completionTokens: own.completion_tokens,
    fields: furtherFields(row.value as object, isExport ? EXPORT_KEYS : ANSWER_ROW_KEYS),
  }
}

/** Null for a row that is no answer yet. */
const READERS: Record<PredictionFormat, (row: Row) => ReadPrediction | null> = {
  jsonl: readOwnRow,
  'lmms-eval'({ value, where }) {
    const flat = { ...(isRecord(value) ? value : {}), metric: lmmsEvalMetric(value) }
    const { metric, input: prompt, filtered_resps: reply } = parseRow(lmmsEvalSchema, { value: flat, where })
    // The grounding task asks with all of an object's expressions at once, and writes pixels.
    const isRelative = typeof metric.answer === 'string'
    const target = { truth: fromXyxy(metric.bbox), isRelative, expression: [metric.answer].flat()[0] ?? '' }
    return { where, target, prompt, reply, boxes: metric.pred, harness: { isRelative, takes: 'first' } }
  },
  internvl(row) {
    const { answer: reply, gt_bbox, hw } = parseRow(internVlSchema, row)
    const echo = reply.split(/<box>|\[/)[0]?.replace(/<\/?ref>/g, '')
    const target = { truth: fromXyxy(gt_bbox), size: hw, echo }
    const fields = furtherFields(row.value as object, INTERNVL_KEYS)
    return {
      where: row.where,
      target,
      reply,
      fields,
      boxes: undefined,
      harness: { convention: 'internvl', takes: 'first' },
    }
  },
  'vlm-r1'(row) {
    const { image, question, ground_truth, model_output, extracted_answer, image_size, input_size } = parseRow(
      vlmR1Schema,
      row,
    )
    return {
      where: row.where,
      target: { truth: fromXyxy(ground_truth), image, expression: expressionInPrompt(question), size: image_size },
      prompt: question,
      reply: model_output,
      boxes: extracted_answer,
      input: input_size,
      harness: {},
      fields: furtherFields(row.value as object, VLM_R1_KEYS),
    }
  },
  'ref-l4'(row) {
    const { id, pred_bbox, format } = parseRow(refL4Schema, row)
    const quad = quadSchema.safeParse(pred_bbox).data
    const boxes = quad ? [format === 'xyxy' ? fromXyxy(quad) : fromXywh(quad)] : null
    const fields = furtherFields(row.value as object, REF_L4_KEYS)
    return { where: row.where, target: id, boxes, order: format === 'xywh' ? format : undefined, fields }
  },
}

function recognise(first: unknown): PredictionFormat {
  if (hasFields(first, 'id') && ['bbox_xyxy', 'bbox_xywh', 'point'].some((key) => hasFields(first, key))) return 'jsonl'
  if (hasFields(first, 'model_output', 'ground_truth')) return 'vlm-r1'
  if (hasFields(first, 'answer', 'gt_bbox')) return 'internvl'
  if (hasFields(first, 'pred_bbox', 'format')) return 'ref-l4'
  return hasFields(first, 'doc_id') || lmmsEvalMetric(first) ? 'lmms-eval' : 'jsonl'
}

function* rowsIn(path: string, warn: (message: string) => void): Generator<Row> {
  if (/\.csv$/i.test(path)) {
    for (const row of readTable(path, ['id', 'pred_x1']).rows) yield rowOfExportedTable(row, 'predictions')
    return
  }
  for (const row of jsonRows(path)) {
    const whole = isRecord(row.value) && !hasFields(row.value, 'id') ? row.value : {}
    // VLM-R1 wraps its rows, and so did lmms-eval before it wrote lines.
    const wrapped = [whole.results, whole.logs].find(Array.isArray)
    yield* wrapped
      ? rowsOf(wrapped, path)
      : isExportedCoco(whole)
        ? rowsOfExportedCoco(row, 'predictions', warn)
        : [row]
  }
}

/** One at a time, since rows with steps may not fit in memory together. Returns the file's format. */
export function readPredictions(
  path: string,
  declared: PredictionFormat | undefined,
  take: (prediction: ReadPrediction) => void,
  warn: (message: string) => void,
): PredictionFormat {
  let format: PredictionFormat | undefined
  for (const row of rowsIn(path, warn)) {
    format ??= declared ?? recognise(row.value)
    const prediction = READERS[format](row)
    if (prediction) take(prediction)
  }
  if (!format) throw new InputError(`${path} holds no predictions.`)
  return format
}

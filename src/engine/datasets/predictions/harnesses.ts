import { z } from 'zod'
import { furtherFields, knownIn } from '../../../core/answers/fields.ts'
import { fromXywh, fromXyxy, type Quad, type Size } from '../../../core/geometry/box.ts'
import { isRecord } from '../../../core/is-record.ts'
import { expressionIn } from '../../../core/mapping/expression.ts'
import { hasFields, parseRow, quadSchema, type Row } from '../files/rows.ts'
import type { ReadPrediction } from './prediction.ts'

// The logs that a mapping cannot describe.

const heightAndWidth = z
  .tuple([z.number().positive(), z.number().positive()])
  .transform(([height, width]): Size => ({ width, height }))

/** Harnesses write four zeros when they cannot read the reply. */
const harnessBoxSchema = z
  .array(z.number().nullable())
  .nullable()
  .transform((numbers) =>
    numbers?.length === 4 && !numbers.includes(null) && numbers.some(Boolean)
      ? [fromXyxy(numbers as unknown as Quad)]
      : null,
  )

const lmmsEvalSchema = z.object({
  metric: z.object({ answer: z.union([z.string(), z.array(z.string())]), pred: harnessBoxSchema, bbox: quadSchema }),
  input: z.string().catch(''),
  filtered_resps: z.union([z.string(), z.array(z.string()).transform((replies) => replies[0])]).optional(),
})

/** It stands under the name of each of the task's metrics. */
export function lmmsEvalMetric({ value }: Row): unknown {
  return isRecord(value) ? Object.values(value).find((field) => hasFields(field, 'pred', 'bbox', 'answer')) : undefined
}

export function readLmmsEval(row: Row): ReadPrediction {
  const { value, where } = row
  const flat = { ...(isRecord(value) ? value : {}), metric: lmmsEvalMetric(row) }
  const { metric, input: prompt, filtered_resps: reply } = parseRow(lmmsEvalSchema, { value: flat, where })
  // The grounding task asks with all of an object's expressions at once, and writes pixels.
  const isRelative = typeof metric.answer === 'string'
  const clues = {
    truth: [fromXyxy(metric.bbox)],
    convention: isRelative ? ('0-1:xyxy' as const) : undefined,
    expression: [metric.answer].flat()[0] ?? '',
  }
  return { where, clues, prompt, reply, boxes: metric.pred, harness: { isRelative }, takes: 'first' }
}

const internVlSchema = z.object({ answer: z.string(), gt_bbox: quadSchema, hw: heightAndWidth })
const INTERNVL_KEYS = knownIn(internVlSchema)

export function readInternVl(row: Row): ReadPrediction {
  const { answer: reply, gt_bbox, hw } = parseRow(internVlSchema, row)
  const echo = reply.split(/<box>|\[/)[0]?.replace(/<\/?ref>/g, '')
  return {
    where: row.where,
    clues: { truth: [fromXyxy(gt_bbox)], size: hw, echo },
    reply,
    fields: furtherFields(row.value as object, INTERNVL_KEYS),
    boxes: undefined,
    harness: { convention: 'internvl' },
    takes: 'first',
  }
}

const vlmR1Schema = z.object({
  image: z.string().optional(),
  question: z.string(),
  ground_truth: quadSchema.nullable(),
  model_output: z.string(),
  extracted_answer: harnessBoxSchema,
  image_size: heightAndWidth.optional(),
  input_size: heightAndWidth.optional(),
})
const VLM_R1_KEYS = knownIn(vlmR1Schema, 'correct')

export function readVlmR1(row: Row): ReadPrediction {
  const { image, question, ground_truth, model_output, extracted_answer, image_size, input_size } = parseRow(
    vlmR1Schema,
    row,
  )
  const truth = ground_truth ? [fromXyxy(ground_truth)] : []
  return {
    where: row.where,
    clues: { truth, image, expression: expressionIn(question), size: image_size },
    prompt: question,
    reply: model_output,
    boxes: extracted_answer,
    input: input_size,
    harness: {},
    fields: furtherFields(row.value as object, VLM_R1_KEYS),
  }
}

const refL4Schema = z.object({
  id: z.union([z.string().trim().min(1), z.int()]).transform(String),
  pred_bbox: z.array(z.number().nullable()).nullable(),
  format: z.enum(['xyxy', 'xywh']),
})
const REF_L4_KEYS = knownIn(refL4Schema)

/** Each row declares its own order. */
export function readRefL4(row: Row): ReadPrediction {
  const { id, pred_bbox, format } = parseRow(refL4Schema, row)
  const quad = quadSchema.safeParse(pred_bbox).data
  const boxes = quad ? [format === 'xyxy' ? fromXyxy(quad) : fromXywh(quad)] : null
  const fields = furtherFields(row.value as object, REF_L4_KEYS)
  return { where: row.where, id, boxes, order: format === 'xywh' ? format : undefined, fields }
}

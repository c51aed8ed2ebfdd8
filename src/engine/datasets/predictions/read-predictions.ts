import { z } from 'zod'
import type { PredictionFormat } from '../../../contract/data-formats.ts'
import { InputError } from '../../../core/errors.ts'
import { fromXyxy, type Size } from '../../../core/geometry/box.ts'
import { type BoxConvention, quadsInText } from '../../../core/geometry/box-text.ts'
import { readJsonRows } from '../files/json.ts'
import { hasFields, isRecord, parseRow, quadSchema, type Row, rowsOf, withPlainFieldNames } from '../files/rows.ts'
import { boxesSchema, labelSchema } from '../formats/own.ts'
import type { Clues } from './match.ts'

export interface ReadPrediction {
  where: string
  /** The sample's id, or what a harness that keeps none tells of the sample. */
  target: string | Clues
  /** Null when the model gave no answer; empty when it answered that there is no such object. */
  quads: (readonly number[])[] | null
  convention: BoxConvention
  /** Whether `convention` is the one that the user declared. */
  isDeclared: boolean
  prompt: string
  reply: string | null
}

type Answer = Pick<ReadPrediction, 'quads' | 'convention' | 'isDeclared'>
type Reader = (row: Row, declared: BoxConvention | undefined) => ReadPrediction

const heightAndWidth = z.tuple([z.number().positive(), z.number().positive()])
const sizeOf = ([height, width]: [number, number]): Size => ({ width, height })

const ownSchema = z.object({
  id: labelSchema.pipe(z.string('it is empty')),
  bbox_xyxy: boxesSchema,
  bbox_xywh: boxesSchema,
  text: z.string().nullish(),
})
const lmmsEvalSchema = z.object({
  metric: z.object({ answer: z.string(), pred: quadSchema, bbox: quadSchema }),
  input: z.string().catch(''),
  filtered_resps: z.union([z.string(), z.array(z.string()).transform((replies) => replies[0])]).optional(),
})
const internVlSchema = z.object({ answer: z.string(), gt_bbox: quadSchema, hw: heightAndWidth })
const vlmR1Schema = z.object({
  image: z.string(),
  question: z.string(),
  ground_truth: quadSchema,
  model_output: z.string(),
  extracted_answer: quadSchema.nullable(),
  image_size: heightAndWidth.optional(),
})

function written(quad: number[] | undefined, convention: BoxConvention, isDeclared = true): Answer {
  return { quads: quad ? [quad] : null, convention, isDeclared }
}

/** Harnesses write four zeros when they cannot read the reply. */
function parsedByHarness(quad: number[] | null, convention: BoxConvention): Answer {
  return written(quad?.some((value) => value !== 0) ? quad : undefined, convention, false)
}

function lmmsEvalMetric(value: unknown): unknown {
  return isRecord(value) ? Object.values(value).find((field) => hasFields(field, 'pred', 'bbox')) : undefined
}

const READERS: Record<PredictionFormat, Reader> = {
  jsonl(row, declared) {
    const { id, bbox_xyxy, bbox_xywh, text } = parseRow(ownSchema, withPlainFieldNames(row))
    const shared = { where: row.where, target: id, prompt: '', reply: text ?? null }
    const quads = bbox_xyxy ?? bbox_xywh
    if (bbox_xyxy === undefined && bbox_xywh === undefined && text === undefined) {
      throw new InputError(`${row.where} has neither "bbox_xyxy" (null for no answer) nor "text".`)
    }
    if (quads || !text || (!declared && (bbox_xyxy === null || bbox_xywh === null))) {
      return {
        ...shared,
        quads: quads ?? null,
        convention: bbox_xyxy ? 'pixels:xyxy' : 'pixels:xywh',
        isDeclared: false,
      }
    }
    if (declared) return { ...shared, ...written(quadsInText(text).at(-1), declared) }
    throw new InputError(
      `${row.where} gives its box in text, whose scale cannot be told from the numbers. Declare the box convention (--box), such as pixels:xyxy, 0-1:xyxy or 0-1000:yxyx.`,
    )
  },
  'lmms-eval'({ value, where }, declared) {
    const flat = { ...(isRecord(value) ? value : {}), metric: lmmsEvalMetric(value) }
    const { metric, input, filtered_resps: reply = null } = parseRow(lmmsEvalSchema, { value: flat, where })
    const answer = declared ? written(quadsInText(reply ?? '')[0], declared) : parsedByHarness(metric.pred, '0-1:xyxy')
    const target = { truth: fromXyxy(metric.bbox), isRelative: true, expression: metric.answer }
    return { where, target, prompt: input, reply, ...answer }
  },
  internvl(row, declared) {
    const { answer, gt_bbox, hw } = parseRow(internVlSchema, row)
    const echo = answer.split(/<box>|\[/)[0]?.replace(/<\/?ref>/g, '')
    const target = { truth: fromXyxy(gt_bbox), size: sizeOf(hw), echo }
    const box = written(quadsInText(answer)[0], declared ?? '0-1000:xyxy', declared !== undefined)
    return { where: row.where, target, prompt: '', reply: answer, ...box }
  },
  'vlm-r1'(row, declared) {
    const { image, question, ground_truth, model_output, extracted_answer, image_size } = parseRow(vlmR1Schema, row)
    const answer = declared
      ? written(quadsInText(model_output).at(-1), declared)
      : parsedByHarness(extracted_answer, 'pixels:xyxy')
    const expression = question.replace(/^.*?describes:/s, '')
    const target = { truth: fromXyxy(ground_truth), image, expression, size: image_size && sizeOf(image_size) }
    return { where: row.where, target, prompt: question, reply: model_output, ...answer }
  },
}

function recognise(first: unknown): PredictionFormat {
  if (hasFields(first, 'model_output', 'ground_truth')) return 'vlm-r1'
  if (hasFields(first, 'answer', 'gt_bbox')) return 'internvl'
  return hasFields(first, 'doc_id') || lmmsEvalMetric(first) ? 'lmms-eval' : 'jsonl'
}

export function readPredictions(
  path: string,
  declared: { format?: PredictionFormat | undefined; box?: BoxConvention | undefined },
): { format: PredictionFormat; predictions: ReadPrediction[] } {
  let rows = readJsonRows(path)
  const whole = rows.length === 1 && isRecord(rows[0]?.value) ? rows[0].value : {}
  // VLM-R1 wraps its rows, and so did lmms-eval before it wrote lines.
  const wrapped = [whole.results, whole.logs].find(Array.isArray)
  if (wrapped) rows = rowsOf(wrapped, path)
  if (rows.length === 0) throw new InputError(`${path} holds no predictions.`)
  const format = declared.format ?? recognise(rows[0]?.value)
  return { format, predictions: rows.map((row) => READERS[format](row, declared.box)) }
}

import { basename, parse } from 'node:path'
import { z } from 'zod'
import { furtherFields, knownIn } from '../../../core/answers/fields.ts'
import { fromXywh, fromXyxy } from '../../../core/geometry/box.ts'
import { parseRow, quadSchema, type Row } from '../files/rows.ts'
import { cocoIdOf } from '../image-names.ts'
import { publishedSample, type ReadSample } from '../read-sample.ts'
import { splitOfFile } from '../splits.ts'

const size = { width: z.number().positive().optional(), height: z.number().positive().optional() }
const miniGpt4Schema = z.object({ img_id: z.string(), sents: z.string(), bbox: quadSchema, ...size })
const qwenVlSchema = z.object({ image: z.string(), sent: z.string(), bbox: quadSchema, ...size })
const transVgSchema = z.tuple([z.string(), z.unknown(), quadSchema, z.string()], z.unknown())

export function readMiniGpt4(rows: Row[], path: string): ReadSample[] {
  const split = splitOfFile(path)
  return rows.map((row, index) => {
    const { img_id, sents, bbox, width, height } = parseRow(miniGpt4Schema, row)
    return publishedSample(split, index, { image: img_id, expression: sents, truth: [fromXywh(bbox)], width, height })
  })
}

/** InternVL uses the same files. Their order is not known to be MiniGPT-4's, so their ids are kept apart. */
export function readQwenVl(rows: Row[], path: string): ReadSample[] {
  const split = splitOfFile(path)
  return rows.map((row, index) => {
    const { image, sent, bbox, width, height } = parseRow(qwenVlSchema, row)
    return publishedSample(split, `row-${index}`, { image, expression: sent, truth: [fromXyxy(bbox)], width, height })
  })
}

/**
 * The rows are MiniGPT-4's in another order, so a position alone would name another sample. RefCOCO's boxes have a
 * size, while Flickr's, in rows of three, and ReferIt's, whose masks are named after their picture, are corners.
 */
export function readTransVg(rows: Row[], path: string): ReadSample[] {
  const split = splitOfFile(path)
  return rows.map((row, index) => {
    const isFlickr = Array.isArray(row.value) && row.value.length === 3
    const value = isFlickr ? (row.value as unknown[]).toSpliced(1, 0, null) : row.value
    const [image, mask, bbox, expression] = parseRow(transVgSchema, { ...row, value })
    const isReferIt = /^(referit|refclef)/i.test(basename(path)) || `${mask}`.startsWith(`${parse(image).name}_`)
    const box = isFlickr || (isReferIt && cocoIdOf(image) === null) ? fromXyxy(bbox) : fromXywh(bbox)
    return publishedSample(split, `pth-${index}`, { image, expression, truth: [box] })
  })
}

const vlmR1Schema = z.object({
  image: z.string(),
  normal_caption: z.string().optional(),
  problem: z.string(),
  solution: quadSchema,
  ...size,
})

/** The expression in the prompt that VLM-R1 and its like put around it. */
export function expressionInPrompt(prompt: string): string {
  return /describes:(.*?)\.?\s*$/s.exec(prompt)?.[1] ?? prompt
}

export function readVlmR1(rows: Row[], path: string): ReadSample[] {
  const split = splitOfFile(path)
  const known = knownIn(vlmR1Schema, 'normalized_solution', 'bbox_list')
  return rows.map((row, index) => {
    const { normal_caption, problem, solution, ...picture } = parseRow(vlmR1Schema, row)
    return publishedSample(split, `r1-${index}`, {
      ...picture,
      expression: normal_caption ?? expressionInPrompt(problem),
      truth: [fromXyxy(solution)],
      fields: furtherFields(row.value as object, known),
    })
  })
}

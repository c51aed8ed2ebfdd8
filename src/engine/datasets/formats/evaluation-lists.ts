import { z } from 'zod'
import { fromXywh, fromXyxy } from '../../../core/geometry/box.ts'
import { parseRow, quadSchema, type Row } from '../files/rows.ts'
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

/** The rows are MiniGPT-4's in another order, so a position alone would name another sample. */
export function readTransVg(rows: Row[], path: string): ReadSample[] {
  const split = splitOfFile(path)
  return rows.map((row, index) => {
    const [image, , bbox, expression] = parseRow(transVgSchema, row)
    return publishedSample(split, `pth-${index}`, { image, expression, truth: [fromXywh(bbox)] })
  })
}

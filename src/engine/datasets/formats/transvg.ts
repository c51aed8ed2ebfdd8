import { basename, parse } from 'node:path'
import { z } from 'zod'
import { fromXywh, fromXyxy } from '../../../core/geometry/box.ts'
import { parseRow, quadSchema, type Row } from '../files/rows.ts'
import { cocoIdOf } from '../image-names.ts'
import { publishedSample, type ReadSample } from '../read-sample.ts'
import { splitOfFile } from '../splits.ts'

const transVgSchema = z.tuple([z.string(), z.unknown(), quadSchema, z.string()], z.unknown())

/**
 * The rows are MiniGPT-4's in another order, so a position alone would name another sample. RefCOCO's boxes have a
 * size, while Flickr's, in rows of three, and ReferIt's, whose masks are named after their image, are corners.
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

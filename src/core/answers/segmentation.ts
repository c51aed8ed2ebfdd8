import { z } from 'zod'
import { InputError } from '../errors.ts'
import { type Box, bestIou, type Size } from '../geometry/box.ts'
import { type EncodedMask, encodeMask, encodeRegion, regionOf, requireFit } from '../geometry/mask.ts'
import { boxesAround, joinOutlines } from '../geometry/outline.ts'
import { isRecord } from '../is-record.ts'
import type { Segmentation } from '../sample.ts'
import { placePolygons } from './conventions.ts'
import type { AnswerRules } from './read-answer.ts'

const runLengthsSchema = z.object({
  size: z.tuple([z.number(), z.number()]),
  counts: z.union([z.string(), z.array(z.number())]),
})

export const segmentationSchema = z.union([z.array(z.array(z.number())), runLengthsSchema], {
  error: 'expected COCO polygons or RLE',
})

/** A table with fewer rows or columns than this may be polygons. */
const SMALLEST_GRID = 16

/**
 * A mask as people write it: COCO's polygons or RLE, one polygon as a flat list or as corners, a list of RLEs, or rows of
 * pixels. Null for an empty list, and undefined for anything else.
 */
export function readSegmentation(value: unknown): Segmentation | null | undefined {
  if (!Array.isArray(value)) return runLengthsSchema.safeParse(withTextCounts(value)).data
  if (value.length > 0 && value.every((one) => isRecord(one) && 'counts' in one)) {
    const masks = runLengthsSchema.array().safeParse(value.map(withTextCounts)).data
    return masks && joinOutlines(masks)
  }
  const pixels = pixelsOf(value) ?? (value.length === 1 ? pixelsOf(value[0]) : undefined)
  if (pixels) return pixels
  const whole = flattened(value) as unknown[]
  const polygons = segmentationSchema.safeParse(typeof whole[0] === 'number' ? [whole] : whole.map(flattened)).data
  return Array.isArray(polygons) && polygons.every(({ length }) => length === 0) ? null : polygons
}

/** pycocotools gives bytes, which parquet and pickle keep, and which `str` turns into b'...'. */
function withTextCounts(value: unknown): unknown {
  if (!isRecord(value)) return value
  const { counts } = value
  if (counts instanceof Uint8Array)
    return { ...value, counts: Array.from(counts, (code) => String.fromCharCode(code)).join('') }
  const quoted = typeof counts === 'string' && /^b'(.*)'$/.exec(counts)?.[1]
  return quoted ? { ...value, counts: quoted.replaceAll('\\\\', '\\') } : value
}

function flattened(corners: unknown): unknown {
  const isCorner = (one: unknown): boolean =>
    Array.isArray(one) ? one.length === 2 && typeof one[0] === 'number' : isRecord(one) && 'x' in one
  return Array.isArray(corners) && corners.length > 0 && corners.every(isCorner)
    ? corners.flatMap((one) => (Array.isArray(one) ? one : [one.x, one.y]))
    : corners
}

/** Rows that hold zero and one other value, as `mask.tolist()` writes them. Read as polygons, they would score nothing. */
function pixelsOf(rows: unknown): EncodedMask | undefined {
  if (!Array.isArray(rows)) return undefined
  const [width, height] = [rows[0]?.length, rows.length]
  if (!(Math.min(width, height) >= SMALLEST_GRID) || !rows.every((row) => Array.isArray(row) && row.length === width))
    return undefined
  const values: unknown[] = rows.flat()
  const inside = values.find(Boolean)
  if (values.some((value) => value && value !== inside)) return undefined
  return encodeMask({ width, height, data: Uint8Array.from(values, (value) => Number(Boolean(value))) })
}

/** Polygons are in the convention's scale. Beside a box they may be a segmenter's, in pixels: the box tells which. */
export function placeOutline(
  outline: Segmentation,
  boxes: readonly Box[],
  rules: AnswerRules,
  image: Size,
): Segmentation {
  if (!Array.isArray(outline) || !rules.box) return outline
  const placed = placePolygons(outline, rules.box, { image, maxPixels: rules.maxPixels })
  const agreement = (polygons: number[][]): number =>
    Math.max(0, ...boxesAround(polygons).map((box) => bestIou(boxes, box)))
  return agreement(outline) > agreement(placed) ? outline : placed
}

/** An answer's mask as a trace stores it. */
export function storedMask(outline: Segmentation, image: Size, imageName?: string): EncodedMask {
  requireFit(outline, image, imageName)
  if (Array.isArray(outline) && outline.length === image.height && outline[0]?.length === image.width)
    throw new InputError('The mask holds a score for each pixel. Give zeros and ones, such as those of `logits > 0`.')
  const region = regionOf(outline, image)
  const isCompressed = !Array.isArray(outline) && typeof outline.counts === 'string'
  return isCompressed ? (outline as EncodedMask) : encodeRegion(region)
}

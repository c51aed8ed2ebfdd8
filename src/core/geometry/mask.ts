import { InputError } from '../errors.ts'
import type { Segmentation } from '../sample.ts'
import type { Size } from './box.ts'
import { type Region, regionOfPolygon, regionWith, unionOf } from './region.ts'

// COCO's two ways to write a mask, to and from regions and pixels.

/** A byte for each pixel, row by row from the top left: 1 inside, 0 outside. */
export interface Mask extends Size {
  data: Uint8Array
}

/** COCO's compressed run-length encoding; the size is height, width. */
export interface EncodedMask {
  size: [number, number]
  counts: string
}

/** A person's word that a pixel belongs to a mask, or does not. */
export interface Click {
  x: number
  y: number
  isInside: boolean
}

type RunLengths = Exclude<Segmentation, number[][]>

/** Run lengths state their own size, and polygons have none. */
export function sizeOfMask(segmentation: Segmentation): Size | null {
  return Array.isArray(segmentation) ? null : { width: segmentation.size[1], height: segmentation.size[0] }
}

/** Refuses a mask that was made on a resized or turned copy, since no way of scaling it back is the right one for all. */
export function requireFit(segmentation: Segmentation, image: Size, imageName = 'its image'): void {
  const own = sizeOfMask(segmentation)
  if (!own || (own.width === Math.round(image.width) && own.height === Math.round(image.height))) return
  const isTurned = own.width === image.height && own.height === image.width
  throw new InputError(
    `The mask is ${own.width} x ${own.height} pixels, but ${imageName} is ${image.width} x ${image.height}. ${isTurned ? 'The "size" of an RLE is height, then width, of the upright image.' : "Resize the mask to the image's size before encoding it."}`,
  )
}

/** The pixels that pycocotools gives. Polygons are drawn at the image's size. */
export function regionOf(segmentation: Segmentation, image: Size): Region {
  if (!Array.isArray(segmentation)) {
    let end = 0
    const ends = runsOf(segmentation).map((run) => (end += run))
    return regionWith(ends.slice(0, -1), sizeOfMask(segmentation) as Size)
  }
  const size = { width: Math.round(image.width), height: Math.round(image.height) }
  const parts = segmentation.map((polygon) => regionOfPolygon(polygon, size))
  return unionOf(parts, size)
}

export function encodeRegion({ edges, width, height }: Region): EncodedMask {
  const ends = edges.at(-1) === width * height ? edges : [...edges, width * height]
  return {
    size: [height, width],
    counts: formatRuns(ends.map((end, at) => end - (at > 0 ? (ends[at - 1] as number) : 0))),
  }
}

/** Down the columns, starting outside. */
export function runsOf({ size: [height, width], counts }: RunLengths): number[] {
  const runs = typeof counts === 'string' ? parseRuns(counts) : counts
  if (
    runs.reduce((sum, run) => sum + run, 0) !== width * height ||
    runs.some((run) => !Number.isInteger(run) || run < 0)
  )
    throw new InputError(`A mask's run lengths do not cover its ${width} x ${height} pixels.`)
  return runs
}

export function toMask(segmentation: Segmentation, image: Size): Mask {
  const { edges, width, height } = regionOf(segmentation, image)
  const data = new Uint8Array(width * height)
  for (let index = 0; index < edges.length; index += 2)
    for (let at = edges[index] as number; at < (edges[index + 1] as number); at++)
      data[(at % height) * width + Math.floor(at / height)] = 1
  return { width, height, data }
}

export function decodeMask(encoded: RunLengths): Mask {
  return toMask(encoded, sizeOfMask(encoded) as Size)
}

export function encodeMask({ data, width, height }: Mask): EncodedMask {
  const edges: number[] = []
  for (let x = 0; x < width; x++)
    for (let y = 0; y < height; y++) if (data[y * width + x] !== edges.length % 2) edges.push(x * height + y)
  return encodeRegion(regionWith(edges, { width, height }))
}

// A character holds five bits of a signed number, low bits first, and a flag for "more follow".
// From the fourth run on, the number is the difference from the run two before.
const ZERO = 48
const MORE = 0x20
const SIGN = 0x10

function formatRuns(runs: readonly number[]): string {
  let text = ''
  runs.forEach((run, index) => {
    let rest = index > 2 ? run - (runs[index - 2] as number) : run
    for (let more = true; more; ) {
      const bits = rest & 0x1f
      rest >>= 5
      more = rest !== (bits & SIGN ? -1 : 0)
      text += String.fromCharCode(ZERO + bits + (more ? MORE : 0))
    }
  })
  return text
}

function parseRuns(text: string): number[] {
  const runs: number[] = []
  for (let at = 0; at < text.length; ) {
    let value = 0
    let shift = 0
    let bits = MORE
    for (; bits & MORE; shift += 5) {
      bits = text.charCodeAt(at++) - ZERO
      value |= (bits & 0x1f) << shift
    }
    if (bits & SIGN) value |= -1 << shift
    runs.push(runs.length > 2 ? value + (runs[runs.length - 2] as number) : value)
  }
  return runs
}

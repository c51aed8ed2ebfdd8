import { InputError } from '../errors.ts'
import type { Segmentation } from '../sample.ts'
import type { Size } from './box.ts'

/** A byte for each pixel, row by row from the top left: 1 inside, 0 outside. */
export interface Mask extends Size {
  data: Uint8Array
}

/** COCO's compressed run-length encoding; the size is height, width. */
export interface EncodedMask {
  size: [number, number]
  counts: string
}

const MAX_PIXELS = 100_000_000
/** Outlines are walked point by point, so a wild coordinate would take for ever. */
const MAX_COORDINATE = 100_000
/** pycocotools traces outlines on a grid this much finer than the pixels. */
const FINE = 5

/** The pixels that pycocotools gives. Polygons are drawn at the image's size; run lengths state their own. */
export function toMask(segmentation: Segmentation, image: Size): Mask {
  if (!Array.isArray(segmentation)) return decodeMask(segmentation)
  const mask = blank(Math.round(image.width), Math.round(image.height))
  for (const polygon of segmentation) fill(mask, edgesOf(polygon, mask))
  return mask
}

type RunLengths = Exclude<Segmentation, number[][]>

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

export function decodeMask(encoded: RunLengths): Mask {
  const mask = blank(encoded.size[1], encoded.size[0])
  let end = 0
  fill(
    mask,
    runsOf(encoded).map((run) => (end += run)),
  )
  return mask
}

export function encodeMask({ data, width, height }: Mask): EncodedMask {
  const runs: number[] = []
  let run = 0
  for (let x = 0; x < width; x++)
    for (let y = 0; y < height; y++, run++)
      if (data[y * width + x] !== runs.length % 2) {
        runs.push(run)
        run = 0
      }
  runs.push(run)
  return { size: [height, width], counts: formatRuns(runs) }
}

/** Between the unions of two lists of masks; zero when both are empty. */
export function maskIou(first: Mask | readonly Mask[], second: Mask | readonly Mask[]): number {
  return maskOverlap(first, second).iou
}

/** With the pixels of the union, by which a cumulative IoU weighs each sample. */
export function maskOverlap(
  first: Mask | readonly Mask[],
  second: Mask | readonly Mask[],
): { iou: number; union: number } {
  const [a, b] = [[first].flat(), [second].flat()]
  const [one, ...others] = [...a, ...b]
  if (!one) return { iou: 0, union: 0 }
  const odd = others.find(({ width, height }) => width !== one.width || height !== one.height)
  if (odd) throw new InputError(`Masks differ in size: ${one.width} x ${one.height} and ${odd.width} x ${odd.height}.`)
  const sides = new Uint8Array(one.data.length)
  for (const [side, masks] of [a, b].entries())
    for (const { data } of masks)
      for (let at = 0; at < data.length; at++) if (data[at]) sides[at] = (sides[at] as number) | (1 << side)
  let [both, either] = [0, 0]
  for (let at = 0; at < sides.length; at++) {
    if (sides[at]) either++
    if (sides[at] === 3) both++
  }
  return { iou: both && both / either, union: either }
}

function blank(width: number, height: number): Mask {
  if (![width, height].every((side) => Number.isInteger(side) && side > 0) || width * height > MAX_PIXELS)
    throw new InputError(`A mask cannot be ${width} x ${height} pixels.`)
  return { width, height, data: new Uint8Array(width * height) }
}

/** The edges are ascending positions, counted down the columns, at which inside and outside swap. */
function fill({ data, width, height }: Mask, edges: readonly number[]): void {
  for (let index = 0; index < edges.length; index += 2)
    for (let at = edges[index] as number, end = edges[index + 1] ?? data.length; at < end; at++)
      data[(at % height) * width + Math.floor(at / height)] = 1
}

/** Where the outline crosses the middle of a column of pixels. */
function edgesOf(polygon: readonly number[], { width, height }: Size): number[] {
  if (polygon.length % 2 || !polygon.every((value) => Math.abs(value) <= MAX_COORDINATE))
    throw new InputError(`A mask's polygon must be pairs of coordinates within ${MAX_COORDINATE} pixels.`)
  const edges: number[] = []
  let previous: Point | undefined
  for (const point of outline(polygon)) {
    if (previous && point.x !== previous.x) {
      const column = ((point.x < previous.x ? point.x : point.x - 1) + 0.5) / FINE - 0.5
      const row = (Math.min(point.y, previous.y) + 0.5) / FINE - 0.5
      if (Number.isInteger(column) && column >= 0 && column < width)
        edges.push(column * height + Math.ceil(Math.min(Math.max(row, 0), height)))
    }
    previous = point
  }
  return edges.sort((a, b) => a - b)
}

interface Point {
  x: number
  y: number
}

/** Every point of the fine grid on the way round, rounded as pycocotools rounds. */
function* outline(polygon: readonly number[]): Generator<Point> {
  const fine = (index: number): number => Math.trunc(FINE * (polygon[index % polygon.length] as number) + 0.5)
  for (let index = 0; index < polygon.length; index += 2) {
    const from = { x: fine(index), y: fine(index + 1) }
    const to = { x: fine(index + 2), y: fine(index + 3) }
    const wide = Math.abs(to.x - from.x) >= Math.abs(to.y - from.y)
    const [along, across] = wide ? (['x', 'y'] as const) : (['y', 'x'] as const)
    const [low, high] = from[along] > to[along] ? [to, from] : [from, to]
    const steps = high[along] - low[along]
    const slope = steps && (high[across] - low[across]) / steps
    for (let step = 0; step <= steps; step++) {
      const offset = low === from ? step : steps - step
      const [long, short] = [low[along] + offset, Math.trunc(low[across] + slope * offset + 0.5)]
      yield wide ? { x: long, y: short } : { x: short, y: long }
    }
  }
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
    let [value, shift, bits] = [0, 0, MORE]
    for (; bits & MORE; shift += 5) {
      bits = text.charCodeAt(at++) - ZERO
      value |= (bits & 0x1f) << shift
    }
    if (bits & SIGN) value |= -1 << shift
    runs.push(runs.length > 2 ? value + (runs.at(-2) as number) : value)
  }
  return runs
}

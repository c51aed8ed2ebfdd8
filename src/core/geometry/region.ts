import { InputError } from '../errors.ts'
import { type Box, clip, type Size } from './box.ts'

/**
 * Some of an image's pixels. The edges are the positions, counted down the columns, at which inside and outside swap: they
 * rise, and come in pairs. So work on a region grows with its outline, and not with the image.
 */
export interface Region extends Size {
  edges: number[]
}

const MAX_PIXELS = 100_000_000
const MAX_COORDINATE = 100_000
/** pycocotools traces outlines on a grid this much finer than the pixels. */
const FINE = 5
/** The middle of a pixel's column lies between this step of that grid and the next. */
const MIDDLE = 2

/** From positions that never fall. Two that are equal cancel. */
export function regionWith(positions: ArrayLike<number>, { width, height }: Size): Region {
  if (![width, height].every((side) => Number.isInteger(side) && side > 0) || width * height > MAX_PIXELS)
    throw new InputError(`A mask cannot be ${width} x ${height} pixels.`)
  const edges: number[] = []
  const swapAt = (position: number): unknown =>
    edges.length > 0 && edges[edges.length - 1] === position ? edges.pop() : edges.push(position)
  for (let at = 0; at < positions.length; at++) swapAt(positions[at] as number)
  if (edges.length % 2) swapAt(width * height)
  return { width, height, edges }
}

export function areaOf({ edges }: Region): number {
  let area = 0
  for (let at = 0; at < edges.length; at += 2) area += (edges[at + 1] as number) - (edges[at] as number)
  return area
}

function combine(a: Region, b: Region, keeps: (inA: boolean, inB: boolean) => boolean): Region {
  if (a.width !== b.width || a.height !== b.height)
    throw new InputError(`Masks differ in size: ${a.width} x ${a.height} and ${b.width} x ${b.height}.`)
  const edges: number[] = []
  // A whole number past every edge, since a read beyond an array, or Infinity, would make this several times slower.
  const edgeOf = (region: Region, at: number): number =>
    at < region.edges.length ? (region.edges[at] as number) : MAX_PIXELS + 1
  for (let i = 0, j = 0; i < a.edges.length || j < b.edges.length; ) {
    const position = Math.min(edgeOf(a, i), edgeOf(b, j))
    if (edgeOf(a, i) === position) i++
    if (edgeOf(b, j) === position) j++
    if (keeps(i % 2 === 1, j % 2 === 1) !== (edges.length % 2 === 1)) edges.push(position)
  }
  return { width: a.width, height: a.height, edges }
}

export const intersection = (a: Region, b: Region): Region => combine(a, b, (inA, inB) => inA && inB)
export const without = (a: Region, b: Region): Region =>
  b.edges.length > 0 ? combine(a, b, (inA, inB) => inA && !inB) : a

/** By halves, so that a thousand parts cost little more than their edges. */
export function unionOf(regions: readonly Region[], size: Size): Region {
  const half = regions.length >> 1
  if (half === 0) return regions[0] ?? regionWith([], size)
  return combine(unionOf(regions.slice(0, half), size), unionOf(regions.slice(half), size), (inA, inB) => inA || inB)
}

/** Every pixel that the box touches. */
export function regionOfBox(box: Box, size: Size): Region {
  const { x1, y1, x2, y2 } = clip(box, size)
  const positions: number[] = []
  for (let x = Math.floor(x1); x < x2 && y1 < y2; x++)
    positions.push(x * size.height + Math.floor(y1), x * size.height + Math.ceil(y2))
  return regionWith(positions, size)
}

export function holdsPixel({ edges, height }: Region, x: number, y: number): boolean {
  const position = Math.floor(x) * height + Math.floor(y)
  return firstWhere(0, edges.length, (at) => (edges[at] as number) > position) % 2 === 1
}

/** Of the whole numbers from `low` up to `high`, among which the test turns true once. */
function firstWhere(from: number, to: number, test: (at: number) => boolean): number {
  let [low, high] = [from, to]
  while (low < high) {
    const middle = (low + high) >> 1
    if (test(middle)) high = middle
    else low = middle + 1
  }
  return low
}

export function requirePolygon(polygon: readonly number[]): void {
  if (polygon.length % 2 || !polygon.every((value) => Math.abs(value) <= MAX_COORDINATE))
    throw new InputError(`A mask's polygon must be pairs of coordinates within ${MAX_COORDINATE} pixels.`)
}

/** The pixels that pycocotools gives: where the outline, rounded to its fine grid, crosses the middle of each column. */
export function regionOfPolygon(polygon: readonly number[], size: Size): Region {
  requirePolygon(polygon)
  const { width, height } = size
  const fine = polygon.map((value) => Math.trunc(FINE * value + 0.5))
  const corner = (at: number): Corner => [fine[at % fine.length] as number, fine[(at + 1) % fine.length] as number]
  const positions: number[] = []
  for (let at = 0; at < fine.length; at += 2) {
    const [from, to] = [corner(at), corner(at + 2)]
    const heightAt = crossingsOf(from, to)
    const first = Math.max(0, Math.ceil((Math.min(from[0], to[0]) - MIDDLE) / FINE))
    const last = Math.min(width - 1, Math.floor((Math.max(from[0], to[0]) - MIDDLE - 1) / FINE))
    for (let column = first; column <= last; column++) {
      const row = (heightAt(FINE * column + MIDDLE) + 0.5) / FINE - 0.5
      positions.push(column * height + Math.ceil(Math.min(Math.max(row, 0), height)))
    }
  }
  return regionWith(Int32Array.from(positions).sort(), size)
}

type Corner = [x: number, y: number]

/** For a side of a polygon: the upper of its two points on the fine grid between which it passes from x to x + 1. */
function crossingsOf(from: Corner, to: Corner): (x: number) => number {
  const isWide = Math.abs(to[0] - from[0]) >= Math.abs(to[1] - from[1])
  const [[x0, y0], [x1, y1]] = (isWide ? from[0] > to[0] : from[1] > to[1]) ? [to, from] : [from, to]
  const slope = isWide ? (y1 - y0) / (x1 - x0) : (x1 - x0) / (y1 - y0)
  const across = (step: number): number => Math.trunc((isWide ? y0 : x0) + slope * step + 0.5)
  if (isWide) return (x) => Math.min(across(x - x0), across(x + 1 - x0))
  return (x) => y0 - 1 + firstWhere(0, y1 - y0, (step) => across(step) > x === slope > 0)
}

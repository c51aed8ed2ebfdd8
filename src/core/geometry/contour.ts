import type { Segmentation } from '../sample.ts'
import { type Size, shrunkTo } from './box.ts'
import { regionOf } from './mask.ts'
import { holdsPixel, type Region, regionWith } from './region.ts'

/**
 * A mask's borders as closed rings of x, y pairs in the image's pixels. A hole's ring winds the other way, so it stays
 * empty under either rule of filling. `detail` is the most cells to a side, which bounds their length.
 */
export function contoursOf(segmentation: Segmentation, image: Size, detail: number): number[][] {
  const region = regionOf(segmentation, image)
  const grid = shrunkTo(region, detail)
  const [across, down] = [image.width / grid.width, image.height / grid.height]
  return ringsOf(resampled(region, grid)).map((ring) => ring.map((value, at) => value * (at % 2 ? down : across)))
}

/** SVG's path data. */
export function maskPath(segmentation: Segmentation, image: Size, detail: number): string {
  const rings = contoursOf(segmentation, image, detail)
  return rings.map((ring) => `M${ring.map((value) => Math.round(value * 10) / 10).join(' ')}Z`).join('')
}

/** On another grid, by the middle of each cell. */
export function resampled(region: Region, grid: Size): Region {
  const { edges, width, height } = region
  if (grid.width === width && grid.height === height) return region
  const positions: number[] = []
  for (let x = 0, at = 0; x < grid.width; x++) {
    const top = Math.floor(((x + 0.5) * width) / grid.width) * height
    const place = (position: number): number =>
      x * grid.height + Math.ceil(((position - top) * grid.height) / height - 0.5)
    while ((edges[at] ?? Infinity) <= top) at++
    if (at % 2) positions.push(place(top))
    let next = at
    for (; (edges[next] ?? Infinity) < top + height; next++) positions.push(place(edges[next] as number))
    if (next % 2) positions.push(place(top + height))
  }
  return regionWith(positions, grid)
}

/** Right, down, left and up. */
const STEPS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
] as const

/** Walks each border with the inside on its right, through the middles of the pixels' sides, which evens out the stairs. */
function ringsOf(region: Region): number[][] {
  const { edges, width, height } = region
  const holds = (x: number, y: number): boolean =>
    x >= 0 && y >= 0 && x < width && y < height && holdsPixel(region, x, y)
  const walked = new Set<number>()
  const rings: number[][] = []

  function walk(startX: number, startY: number): number[] {
    const ring: number[] = []
    let [x, y, heading, lastTurn] = [startX, startY, 0, 0]
    do {
      if (heading === 0) walked.add(x * height + y)
      const [dx, dy] = STEPS[heading] as (typeof STEPS)[0]
      const ahead = (side: number): boolean => holds(x + 1.5 * dx - side * dy, y + 1.5 * dy + side * dx)
      const turn = !ahead(0.5) ? 1 : ahead(-0.5) ? -1 : 0
      // Between two opposite turns, or none, the point lies on a straight line.
      if (turn !== -lastTurn || ring.length === 0) ring.push(x + dx / 2, y + dy / 2)
      ;[x, y, heading, lastTurn] = [x + dx, y + dy, (heading + turn + 4) % 4, turn]
    } while (x !== startX || y !== startY || heading !== 0)
    return ring
  }

  // Every ring runs along the top of some pixel: the first of a run, or of a column that a run goes on in.
  for (let at = 0; at < edges.length; at += 2)
    for (let top = edges[at] as number; top < (edges[at + 1] as number); top += height - (top % height))
      if (!walked.has(top)) rings.push(walk(Math.floor(top / height), top % height))
  return rings
}

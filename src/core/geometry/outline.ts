import type { Segmentation } from '../sample.ts'
import type { Box, Size } from './box.ts'
import { encodeMask, runsOf, toMask } from './mask.ts'

// Every outline takes this one way to its box, whichever tool or model drew it.

/** Null for an empty outline. */
export function boxAround(outline: Segmentation): Box | null {
  const box = { x1: Infinity, y1: Infinity, x2: -Infinity, y2: -Infinity }
  const reach = (x1: number, y1: number, x2: number, y2: number): void => {
    box.x1 = Math.min(box.x1, x1)
    box.y1 = Math.min(box.y1, y1)
    box.x2 = Math.max(box.x2, x2)
    box.y2 = Math.max(box.y2, y2)
  }
  if (Array.isArray(outline)) {
    for (const [x, y] of outline.flatMap(pairsOf)) reach(x, y, x, y)
  } else {
    const [height] = outline.size
    let start = 0
    for (const [index, run] of runsOf(outline).entries()) {
      const last = start + run - 1
      const [left, right] = [Math.floor(start / height), Math.floor(last / height)]
      if (index % 2 === 1 && run > 0) {
        // A run that goes on in the next column touches both the bottom and the top.
        if (left === right) reach(left, start % height, right + 1, (last % height) + 1)
        else reach(left, 0, right + 1, height)
      }
      start += run
    }
  }
  return box.x1 <= box.x2 ? box : null
}

function pairsOf(polygon: readonly number[]): [number, number][] {
  return Array.from({ length: polygon.length >> 1 }, (_, at) => [
    polygon[2 * at] as number,
    polygon[2 * at + 1] as number,
  ])
}

export function movePolygons(polygons: readonly number[][], move: (x: number, y: number) => number[]): number[][] {
  return polygons.map((polygon) => pairsOf(polygon).flatMap(([x, y]) => move(x, y)))
}

export function polygonOfBox({ x1, y1, x2, y2 }: Box): number[] {
  return [x1, y1, x2, y1, x2, y2, x1, y2]
}

const ELLIPSE_CORNERS = 48

export function polygonOfEllipse(x: number, y: number, across: number, down: number): number[] {
  return Array.from({ length: ELLIPSE_CORNERS }, (_, corner) => {
    const angle = (2 * Math.PI * corner) / ELLIPSE_CORNERS
    return [x + across * Math.cos(angle), y + down * Math.sin(angle)]
  }).flat()
}

/** Clockwise, in degrees, about a point. */
export function rotatePolygon(polygon: number[], degrees: number, x0: number, y0: number): number[] {
  if (!degrees) return polygon
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)]
  const turn = (x: number, y: number): number[] => [x0 + x * cos - y * sin, y0 + x * sin + y * cos]
  return pairsOf(polygon).flatMap(([x, y]) => turn(x - x0, y - y0))
}

/** Polygons stay polygons. With a mask among them, all are drawn into one. */
export function joinOutlines(outlines: readonly Segmentation[]): Segmentation | null {
  if (outlines.length < 2) return outlines[0] ?? null
  const [height, width] = outlines.flatMap((outline) => (Array.isArray(outline) ? [] : [outline.size]))[0] ?? []
  if (!width || !height) return (outlines as number[][][]).flat()
  const size: Size = { width, height }
  const all = toMask([], size)
  for (const outline of outlines) {
    const { data } = toMask(outline, size)
    for (let at = 0; at < data.length; at++) if (data[at]) all.data[at] = 1
  }
  return encodeMask(all)
}

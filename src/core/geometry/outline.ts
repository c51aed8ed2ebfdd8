import type { Segmentation } from '../sample.ts'
import type { Box, Size } from './box.ts'
import { encodeRegion, regionOf, sizeOfMask } from './mask.ts'
import { areaOf, intersection, regionOfBox, unionOf, without } from './region.ts'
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
    const { edges, height } = regionOf(outline, sizeOfMask(outline) as Size)
    for (let at = 0; at < edges.length; at += 2) {
      const first = edges[at] as number
      const last = (edges[at + 1] as number) - 1
      const left = Math.floor(first / height)
      const right = Math.floor(last / height)
      // A run that goes on in the next column touches both the bottom and the top.
      if (left === right) reach(left, first % height, right + 1, (last % height) + 1)
      else reach(left, 0, right + 1, height)
    }
  }
  return box.x1 <= box.x2 ? box : null
}

/** An empty outline says that there is no such object. */
export function boxesAround(outline: Segmentation): Box[] {
  const box = boxAround(outline)
  return box ? [box] : []
}

export function pairsOf(polygon: readonly number[]): [number, number][] {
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
  const size = outlines.map(sizeOfMask).find(Boolean)
  if (!size) return (outlines as number[][][]).flat()
  const regions = outlines.map((outline) => regionOf(outline, size))
  return encodeRegion(unionOf(regions, size))
}

/** One outline of several targets, as a part for each box. What lies in no box goes with the first, so no pixel is lost. */
export function partsOf(outline: Segmentation, boxes: readonly Box[], image: Size): Segmentation[] {
  if (boxes.length < 2) return [outline]
  const whole = regionOf(outline, image)
  const parts = boxes.map((box) => intersection(whole, regionOfBox(box, whole)))
  const rest = without(whole, unionOf(parts, whole))
  return parts.map((part, at) => encodeRegion(at === 0 ? unionOf([part, rest], whole) : part))
}

export function pixelsIn(outline: Segmentation, image: Size): number {
  return areaOf(regionOf(outline, image))
}

/** For an image of unknown size: the one that a mask states, or else one with room for all the polygons. */
export function sizeHolding(outlines: readonly Segmentation[]): Size {
  const stated = outlines.map(sizeOfMask).find(Boolean)
  if (stated) return stated
  const { x2 = 0, y2 = 0 } = boxAround((outlines as number[][][]).flat()) ?? {}
  return { width: Math.ceil(Math.max(x2, 0)) + 1, height: Math.ceil(Math.max(y2, 0)) + 1 }
}

import type { Segmentation } from '../sample.ts'
import { type Box, type Size, shifted } from './box.ts'
import { decodeMask, encodeMask } from './mask.ts'
import { movePolygons } from './outline.ts'

/** How a copy of an image differs from it. `pad` puts the image's corner at `left` and `top` of a ground of that size. */
export type Transform =
  | { kind: 'mirror' }
  | ({ kind: 'pad'; left: number; top: number } & Size)
  | { kind: 'blank' }
  | { kind: 'erase'; outline: Segmentation }
  | { kind: 'cover'; box: Box }

/** Rows of pixels, each of one byte or more: an image or a mask. */
export interface Raster extends Size {
  data: Uint8Array
}

/** Takes what lies on one image to the same place on another. */
export interface Mapping {
  /** Of the image that it leads to. */
  size: Size
  box(box: Box): Box
  outline(outline: Segmentation): Segmentation
  /** Pixels that have no source get `ground`. */
  raster(raster: Raster, ground: number): Raster
}

export function toCopy(transform: Transform | null, source: Size): Mapping {
  if (transform?.kind === 'mirror') return mirroring(source)
  return transform?.kind === 'pad' ? shifting(transform.left, transform.top, transform) : shifting(0, 0, source)
}

/** A box on a pad's ground stays outside the source, so that it counts as it did there. */
export function toSource(transform: Transform | null, source: Size): Mapping {
  return transform?.kind === 'pad' ? shifting(-transform.left, -transform.top, source) : toCopy(transform, source)
}

function mirroring({ width, height }: Size): Mapping {
  const raster = (from: Raster): Raster => {
    const depth = from.data.length / (from.width * from.height)
    const data = new Uint8Array(from.data.length)
    for (let row = 0, length = from.width * depth; row < data.length; row += length)
      for (let at = 0; at < length; at += depth)
        for (let byte = 0; byte < depth; byte++)
          data[row + length - depth - at + byte] = from.data[row + at + byte] as number
    return { width: from.width, height: from.height, data }
  }
  return {
    size: { width, height },
    box: (box) => ({ ...withPolygon(box, (x, y) => [width - x, y]), x1: width - box.x2, x2: width - box.x1 }),
    outline: (outline) => moved(outline, (x, y) => [width - x, y], raster),
    raster,
  }
}

function shifting(right: number, down: number, { width, height }: Size): Mapping {
  const raster = (from: Raster, ground: number): Raster => {
    const depth = from.data.length / (from.width * from.height)
    const data = new Uint8Array(width * height * depth).fill(ground)
    const [first, end] = [Math.max(0, -right), Math.min(from.width, width - right)]
    for (let y = Math.max(0, -down); y < Math.min(from.height, height - down) && first < end; y++) {
      const row = from.data.subarray((y * from.width + first) * depth, (y * from.width + end) * depth)
      data.set(row, ((y + down) * width + first + right) * depth)
    }
    return { width, height, data }
  }
  return {
    size: { width, height },
    box: (box) => ({ ...withPolygon(box, (x, y) => [x + right, y + down]), ...shifted(box, right, down) }),
    outline: (outline) => moved(outline, (x, y) => [x + right, y + down], raster),
    raster,
  }
}

function withPolygon(box: Box, point: (x: number, y: number) => number[]): Box {
  return box.polygon ? { ...box, polygon: movePolygons([box.polygon], point)[0] } : box
}

function moved(
  outline: Segmentation,
  point: (x: number, y: number) => number[],
  raster: Mapping['raster'],
): Segmentation {
  return Array.isArray(outline) ? movePolygons(outline, point) : encodeMask(raster(decodeMask(outline), 0))
}

import { z } from 'zod'

/** Corners in pixels of the upright image, from its top left. */
export const boxSchema = z.object({ x1: z.number(), y1: z.number(), x2: z.number(), y2: z.number() })
export type Box = z.infer<typeof boxSchema>

export const sizeSchema = z.object({ width: z.number().positive(), height: z.number().positive() })
export type Size = z.infer<typeof sizeSchema>

export type Quad = readonly [number, number, number, number]

export function fromXyxy([x1, y1, x2, y2]: Quad): Box {
  return { x1, y1, x2, y2 }
}

export function fromXywh([x, y, width, height]: Quad): Box {
  return { x1: x, y1: y, x2: x + width, y2: y + height }
}

export function toXyxy({ x1, y1, x2, y2 }: Box): Quad {
  return [x1, y1, x2, y2]
}

/** Zero for a degenerate or inverted box. */
export function area({ x1, y1, x2, y2 }: Box): number {
  return Math.max(0, x2 - x1) * Math.max(0, y2 - y1)
}

export function areaFraction(box: Box, image: Size): number {
  return area(box) / (image.width * image.height)
}

export function clip(box: Box, { width, height }: Size): Box {
  const within = (value: number, limit: number): number => Math.min(Math.max(value, 0), limit)
  return {
    x1: within(box.x1, width),
    y1: within(box.y1, height),
    x2: within(box.x2, width),
    y2: within(box.y2, height),
  }
}

export function iou(a: Box, b: Box): number {
  const shared = area({
    x1: Math.max(a.x1, b.x1),
    y1: Math.max(a.y1, b.y1),
    x2: Math.min(a.x2, b.x2),
    y2: Math.min(a.y2, b.y2),
  })
  return shared === 0 ? 0 : shared / (area(a) + area(b) - shared)
}

/** The highest overlap of any of the boxes with the target; zero when there are none. */
export function bestIou(boxes: readonly Box[], target: Box): number {
  return boxes.reduce((best, box) => Math.max(best, iou(box, target)), 0)
}

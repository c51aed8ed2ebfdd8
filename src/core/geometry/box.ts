import { z } from 'zod'

/** Corners in pixels of the upright image, from its top left. */
export const boxSchema = z.object({
  x1: z.number(),
  y1: z.number(),
  x2: z.number(),
  y2: z.number(),
  /** An answer that was given as a point, at which all four corners lie. */
  isPoint: z.literal(true).optional(),
  /** An answer that counts by its centre, as on a GUI benchmark. */
  byCentre: z.literal(true).optional(),
  /** A target that a click must hit inside this polygon of x, y pairs, as on OSWorld-G. */
  polygon: z.array(z.number()).optional(),
})
export type Box = z.infer<typeof boxSchema>

export const sizeSchema = z.object({ width: z.number().positive(), height: z.number().positive() })
export type Size = z.infer<typeof sizeSchema>

export function square(side: number): Size {
  return { width: side, height: side }
}

export function wholeOf({ width, height }: Size): Box {
  return { x1: 0, y1: 0, x2: width, y2: height }
}

export function sizeOf({ x1, y1, x2, y2 }: Box): Size {
  return { width: x2 - x1, height: y2 - y1 }
}

/** With its shape kept, and no side over `side`. */
export function shrunkTo({ width, height }: Size, side: number): Size {
  const scale = Math.min(1, side / Math.max(width, height))
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) }
}

/** Coordinates given as fractions of an image may stray a little past 1. */
export const LARGEST_FRACTION = 1.5

export type Quad = readonly [number, number, number, number]

export function fromXyxy([x1, y1, x2, y2]: Quad): Box {
  return { x1, y1, x2, y2 }
}

export function fromXywh([x, y, width, height]: Quad): Box {
  return { x1: x, y1: y, x2: x + width, y2: y + height }
}

export function fromPoint(x: number, y: number): Box {
  return { x1: x, y1: y, x2: x, y2: y, isPoint: true }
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

export function shifted({ x1, y1, x2, y2 }: Box, x: number, y: number): Box {
  return { x1: x1 + x, y1: y1 + y, x2: x2 + x, y2: y2 + y }
}

export function sharedArea(a: Box, b: Box): number {
  return area({
    x1: Math.max(a.x1, b.x1),
    y1: Math.max(a.y1, b.y1),
    x2: Math.min(a.x2, b.x2),
    y2: Math.min(a.y2, b.y2),
  })
}

/** Whether an answer is judged as a point, and so has no IoU. */
export function isClick(answer: Box | undefined): boolean {
  return Boolean(answer?.isPoint || answer?.byCentre)
}

/** A click counts as 1 inside the target or on its edge, and as 0 outside. */
export function answerOverlap(answer: Box, target: Box): number {
  if (!isClick(answer)) return iou(answer, target)
  const [x, y] = [(answer.x1 + answer.x2) / 2, (answer.y1 + answer.y2) / 2]
  return Number(holdsPoint(target, { x, y }) && (!target.polygon || isInPolygon(x, y, target.polygon)))
}

/** Its edge included. */
export function holdsPoint({ x1, y1, x2, y2 }: Box, { x, y }: { x: number; y: number }): boolean {
  return x >= x1 && x <= x2 && y >= y1 && y <= y2
}

/** A ray to the right crosses an odd number of its sides. */
function isInPolygon(x: number, y: number, polygon: readonly number[]): boolean {
  let crossings = 0
  for (let at = 0; at < polygon.length; at += 2) {
    const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = [at, at + 1, at - 2, at - 1].map((index) => polygon.at(index))
    if (y1 > y !== y2 > y && x < x1 + ((x2 - x1) * (y - y1)) / (y2 - y1)) crossings++
  }
  return crossings % 2 === 1
}

export function iou(a: Box, b: Box): number {
  const shared = sharedArea(a, b)
  return shared === 0 ? 0 : shared / (area(a) + area(b) - shared)
}

/** The highest overlap of any of the boxes with the target; zero when there are none. */
/** The IoU from which two ground-truth boxes are one object: two expressions of it may round its box differently. */
export const SAME_OBJECT = 0.98

/** One box for each of the different objects that these mark. */
export function distinctObjects(boxes: readonly Box[]): Box[] {
  const objects: Box[] = []
  for (const box of boxes) if (!objects.some((other) => iou(box, other) >= SAME_OBJECT)) objects.push(box)
  return objects
}

export function countObjects(boxes: readonly Box[]): number {
  return distinctObjects(boxes).length
}

export function bestIou(boxes: readonly Box[], target: Box): number {
  return boxes.reduce((best, box) => Math.max(best, iou(box, target)), 0)
}

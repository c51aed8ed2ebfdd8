import { type Box, clip, type Size } from './box.ts'
import { clamp, type Point } from './viewport.ts'

/** A side or a corner, by compass, or the whole box. */
export const HANDLES = ['nw', 'n', 'ne', 'e', 'se', 's', 'sw', 'w'] as const
export type Grip = (typeof HANDLES)[number] | 'move'

/** The box between two points, inside the image, and at least a pixel wide and high. */
export function spanBox(a: Point, b: Point, image: Size): Box {
  const span = (from: number, to: number, limit: number): [number, number] => {
    const low = clamp(Math.min(from, to), 0, limit - 1)
    return [low, clamp(Math.max(from, to), low + 1, limit)]
  }
  const [x1, x2] = span(a.x, b.x, image.width)
  const [y1, y2] = span(a.y, b.y, image.height)
  return { x1, y1, x2, y2 }
}

/** What is wrong with each corner of a box that was given as numbers. */
export function cornerFaults({ x1, y1, x2, y2 }: Box, image: Size | null): Partial<Record<keyof Box, string>> {
  const { width, height } = image ?? { width: Infinity, height: Infinity }
  return {
    ...(x2 <= x1 && { x2: 'Must exceed x1' }),
    ...(y2 <= y1 && { y2: 'Must exceed y1' }),
    ...(x1 < 0 && { x1: 'At least 0' }),
    ...(y1 < 0 && { y1: 'At least 0' }),
    ...(x1 >= width && { x1: `Under ${width}` }),
    ...(y1 >= height && { y1: `Under ${height}` }),
    ...(x2 > width && { x2: `At most ${width}` }),
    ...(y2 > height && { y2: `At most ${height}` }),
  }
}

/** A moved box keeps its size and stops at the image's edge. A side dragged past its opposite swaps with it. */
export function dragBox(box: Box, grip: Grip, by: Point, image: Size): Box {
  const { x1, y1, x2, y2 } = clip(box, image)
  if (grip === 'move') {
    const x = clamp(by.x, -x1, image.width - x2)
    const y = clamp(by.y, -y1, image.height - y2)
    return { x1: x1 + x, y1: y1 + y, x2: x2 + x, y2: y2 + y }
  }
  const pull = (side: string, distance: number): number => (grip.includes(side) ? distance : 0)
  return spanBox(
    { x: x1 + pull('w', by.x), y: y1 + pull('n', by.y) },
    { x: x2 + pull('e', by.x), y: y2 + pull('s', by.y) },
    image,
  )
}

/** To hundredths of a pixel, as COCO's labels are. */
export function roundBox({ x1, y1, x2, y2 }: Box): Box {
  const round = (value: number): number => Math.round(value * 100) / 100
  return { x1: round(x1), y1: round(y1), x2: round(x2), y2: round(y2) }
}

import { area, type Box, clip, type Size } from './box.ts'
import { clamp, type Point } from './viewport.ts'

export interface LabelRequest {
  box: Box
  size: Size
  /** The corner it would take if alone, from 0 at the box's left or top to 1 at its right or bottom. */
  corner: Point
}

function covered(a: Box, b: Box): number {
  return area({
    x1: Math.max(a.x1, b.x1),
    y1: Math.max(a.y1, b.y1),
    x2: Math.min(a.x2, b.x2),
    y2: Math.min(a.y2, b.y2),
  })
}

/**
 * Puts each label in a corner of its box, inside the frame, where it covers least of the labels before it.
 * A box too small to hold its label gets it on the outside.
 */
export function placeLabels(requests: readonly LabelRequest[], frame: Size): Box[] {
  const placed: Box[] = []
  for (const { box, size, corner } of requests) {
    const { x1, y1, x2, y2 } = clip(box, frame)
    const { width, height } = size
    const outside = y2 - y1 < 2.5 * height || x2 - x1 < width ? height : 0
    const at = (across: number, down: number): Box => {
      const x = clamp(x1 + across * (x2 - x1 - width), 0, Math.max(0, frame.width - width))
      const y = clamp(y1 - outside + down * (y2 - y1 - height + 2 * outside), 0, Math.max(0, frame.height - height))
      return { x1: x, y1: y, x2: x + width, y2: y + height }
    }
    const spots = [corner.x, 1 - corner.x, 0.5].flatMap((across) => [at(across, corner.y), at(across, 1 - corner.y)])
    const cost = (spot: Box): number => placed.reduce((sum, other) => sum + covered(spot, other), 0)
    placed.push(spots.reduce((best, spot) => (cost(spot) < cost(best) ? spot : best)))
  }
  return placed
}

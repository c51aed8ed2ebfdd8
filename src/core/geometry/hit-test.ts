import { area, type Box } from './box.ts'
import type { Point } from './viewport.ts'

/** Positive inside the box, negative outside. */
function depthIn({ x1, y1, x2, y2 }: Box, { x, y }: Point): number {
  return Math.min(x - x1, x2 - x, y - y1, y2 - y)
}

/** Of the boxes under the point or within `reach` of it, the one with the nearest edge: so nested boxes can all be picked. */
export function pickBox<Item extends { box: Box }>(items: readonly Item[], point: Point, reach: number): Item | null {
  const [nearest] = items
    .map((item) => ({ item, depth: depthIn(item.box, point) }))
    .filter(({ depth }) => depth >= -reach)
    .sort((a, b) => Math.abs(a.depth) - Math.abs(b.depth) || area(a.item.box) - area(b.item.box))
  return nearest?.item ?? null
}

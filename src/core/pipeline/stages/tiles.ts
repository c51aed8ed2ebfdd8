import { area, type Box, sharedArea, shifted, sizeOf } from '../../geometry/box.ts'
import type { Models, Spending } from '../ports.ts'

/** Below this, tiles would only enlarge what the detector has seen. */
const LARGE_SIDE = 1200
const STARTS = [0, 0.3, 0.6]
const SHARE = 0.4
/** Of a tile's side: a box this near an inner edge is probably cut by it. */
const CUT = 0.01

/** Nine that overlap, or none for an image that is not large. */
export function tilesOf(picture: Box): Box[] {
  const { width, height } = sizeOf(picture)
  if (Math.max(width, height) < LARGE_SIDE) return []
  const spans = (length: number): [number, number][] =>
    STARTS.map((start) => [Math.floor(start * length), Math.min(length, Math.ceil((start + SHARE) * length))])
  return spans(height).flatMap(([y1, y2]) =>
    spans(width).map(([x1, x2]) => shifted({ x1, y1, x2, y2 }, picture.x1, picture.y1)),
  )
}

function isWhole(box: Box, tile: Box, picture: Box): boolean {
  const [x, y] = [CUT * (tile.x2 - tile.x1), CUT * (tile.y2 - tile.y1)]
  return (
    (tile.x1 === picture.x1 || box.x1 > tile.x1 + x) &&
    (tile.y1 === picture.y1 || box.y1 > tile.y1 + y) &&
    (tile.x2 === picture.x2 || box.x2 < tile.x2 - x) &&
    (tile.y2 === picture.y2 || box.y2 < tile.y2 - y)
  )
}

/** Several calls as one. */
export function together(whole: Spending, parts: Spending[], note: string): Spending {
  const all = [whole, ...parts]
  return {
    ...whole,
    durationMs: all.reduce((sum, { durationMs }) => sum + durationMs, 0),
    cached: all.every(({ cached }) => cached),
    notes: [...whole.notes, note],
  }
}

const withParts = (whole: Spending, parts: Spending[]): Spending =>
  together(whole, parts, `The whole image and ${parts.length} tiles.`)

/** The same models, with a detector that looks at the tiles as well as at the whole. */
export function withTiles(models: Models, tiles: Box[], picture: Box): Models {
  return {
    ...models,

    async detect(concepts, minScore) {
      const whole = await models.detect(concepts, minScore)
      const parts: Spending[] = []
      const detections = [...whole.detections]
      for (const tile of tiles) {
        const part = await models.detect(concepts, minScore, tile)
        const moved = part.detections.map((found) => ({ ...found, box: shifted(found.box, tile.x1, tile.y1) }))
        detections.push(...moved.filter(({ box }) => isWhole(box, tile, picture)))
        parts.push(part)
      }
      return { ...withParts(whole, parts), detections }
    },

    async scoreBoxes(phrases, boxes, minOverlap) {
      const whole = await models.scoreBoxes(phrases, boxes, minOverlap)
      const parts: Spending[] = []
      let { logits } = whole
      for (const tile of tiles) {
        const held = boxes.filter((box) => sharedArea(box, tile) > 0.99 * area(box))
        if (held.length === 0) continue
        const moved = held.map((box) => shifted(box, -tile.x1, -tile.y1))
        const part = await models.scoreBoxes(phrases, moved, minOverlap, tile)
        logits = logits.map((row, phrase) =>
          row.map((logit, at) => Math.max(logit, part.logits[phrase]?.[held.indexOf(boxes[at] as Box)] ?? logit)),
        )
        parts.push(part)
      }
      return { ...withParts(whole, parts), logits }
    },
  }
}

import { hasDefaultDetector } from '../../config/settings.ts'
import { type Box, type Size, shifted, toXyxy, wholeOf } from '../../geometry/box.ts'
import { toCopy } from '../../geometry/transform.ts'
import type { Attempt } from '../attempt.ts'
import type { Sight } from '../ports.ts'
import { together } from './tiles.ts'

const isAt = (a: Box, b: Box): boolean => toXyxy(a).join() === toXyxy(b).join()

/** A detector that sees only the picture, unless it is asked for a tile. Boxes still count from the image's corner. */
function within(sight: Sight, picture: Box, image: Size): Sight {
  if (isAt(picture, wholeOf(image))) return sight
  const { x1, y1 } = picture
  return {
    match: sight.match,
    async detect(concepts, minScore, tile) {
      if (tile) return sight.detect(concepts, minScore, tile)
      const found = await sight.detect(concepts, minScore, picture)
      return { ...found, detections: found.detections.map((one) => ({ ...one, box: shifted(one.box, x1, y1) })) }
    },
    scoreBoxes: (phrases, boxes, minOverlap, tile) =>
      sight.scoreBoxes(phrases, tile ? boxes : boxes.map((box) => shifted(box, -x1, -y1)), minOverlap, tile ?? picture),
  }
}

const BOTH_WAYS = 'The image and its mirror image.'

/** Finds the boxes of both views, and takes the mean of their logits. Tiles and crops, which are many, are seen once. */
function bothWays(plain: Sight, mirrored: Sight, picture: Box, turn: (box: Box) => Box): Sight {
  return {
    async detect(concepts, minScore, tile) {
      const found = await plain.detect(concepts, minScore, tile)
      if (tile) return found
      const more = await mirrored.detect(concepts, minScore)
      const turned = more.detections.map((one) => ({ ...one, box: turn(one.box) }))
      return { ...together(found, [more], BOTH_WAYS), detections: [...found.detections, ...turned] }
    },

    async scoreBoxes(phrases, boxes, minOverlap, tile) {
      const scored = await plain.scoreBoxes(phrases, boxes, minOverlap, tile)
      if (tile) return scored
      const more = await mirrored.scoreBoxes(phrases, boxes.map(turn), minOverlap)
      const logits = scored.logits.map((row, phrase) =>
        row.map((logit, at) => meanOf(logit, more.logits[phrase]?.[at])),
      )
      return { ...together(scored, [more], BOTH_WAYS), logits }
    },

    async match(phrases, boxes, look) {
      const matched = await plain.match(phrases, boxes, look)
      const inWhole = [...boxes.keys()].filter((at) => isAt(look.windows[at] as Box, picture))
      if (inWhole.length === 0) return matched
      const turned = (all: Box[]): Box[] => inWhole.map((at) => turn(all[at] as Box))
      const more = await mirrored.match(phrases, turned(boxes), { ...look, windows: turned(look.windows) })
      const logits = matched.logits.map((row, phrase) =>
        row.map((logit, at) => meanOf(logit, more.logits[phrase]?.[inWhole.indexOf(at)])),
      )
      return { ...together(matched, [more], BOTH_WAYS), logits }
    },
  }
}

const meanOf = (logit: number, other = logit): number => (logit + other) / 2

/**
 * Keeps two accidents of an image out of the evidence. "Left" and "large" speak of the picture, and not of the bars that
 * a letterbox has put round it. And the models' scores differ a little in a mirror, which would decide close contests.
 */
export async function steadyView(attempt: Attempt): Promise<void> {
  const { config, image, models, trace } = attempt
  const inside = await models.picture()
  if (inside) {
    attempt.picture = inside
    const text = `The image has a plain border, so only the picture inside it was searched: ${toXyxy(inside).join(', ')}.`
    trace.notes.push({ stage: 'detect', text })
  }
  const { picture } = attempt
  const turn = toCopy({ kind: 'mirror' }, image).box
  let sight = within(models, picture, image)
  if (config.evidence.mirror ?? hasDefaultDetector(config))
    sight = bothWays(sight, within(models.mirrored(), turn(picture), image), picture, turn)
  attempt.models = { ...models, ...sight }
}

import { answerOverlap, type Box, iou, type Size, toXyxy } from '../geometry/box.ts'
import { type Transform, toSource } from '../geometry/transform.ts'
import { matchedOverlaps, passes, STANDARD_RULE } from '../scoring/score.ts'

/** Points have no IoU. Two are the same click within this share of the image's diagonal, or inside one target. */
const NEAR = 0.02

/** Whether an answer on a changed image, mapped back, is the answer that was given on its source. */
export function isSameAnswer(
  answer: readonly Box[],
  transform: Transform | null,
  source: { answer: readonly Box[]; truth: readonly Box[]; size: Size },
): boolean {
  const { truth, size } = source
  const overlap = (a: Box, b: Box): number => {
    // A box without area overlaps nothing, itself included.
    if (!a.isPoint || !b.isPoint) return `${toXyxy(a)}` === `${toXyxy(b)}` ? 1 : iou(a, b)
    const isNear = Math.hypot(a.x1 - b.x1, a.y1 - b.y1) <= NEAR * Math.hypot(size.width, size.height)
    return Number(isNear || truth.some((target) => answerOverlap(a, target) && answerOverlap(b, target)))
  }
  const back = answer.map(toSource(transform, size).box)
  return matchedOverlaps(back, source.answer, overlap).every((value) => passes(value, STANDARD_RULE))
}

import { answerOverlap, area, type Box, iou, isClick } from '../geometry/box.ts'
import { share } from '../statistics/statistics.ts'
import { isAnswer, matchedOverlaps, type Outcome } from './score.ts'

/** gRefCOCO's metrics, for datasets whose expressions may mean no object or several. */
export interface GeneralisedScore {
  /** Pr@(F1=1, IoU>=0.5): the share of samples whose boxes all match, one to one, by generalised IoU. */
  precision: number | null
  /** N-acc: the share of no-target samples given no box. */
  noTargetAccuracy: number | null
  /** T-acc: the share of the others given at least one. */
  targetAccuracy: number | null
  noTarget: number
  multiTarget: number
}

function generalisedIou(a: Box, b: Box): number {
  const overlap = iou(a, b)
  const union = (area(a) + area(b)) / (1 + overlap)
  const hull = area({
    x1: Math.min(a.x1, b.x1),
    y1: Math.min(a.y1, b.y1),
    x2: Math.max(a.x2, b.x2),
    y2: Math.max(a.y2, b.y2),
  })
  return hull > 0 ? overlap - (hull - union) / hull : 0
}

/** A failed or unreadable answer has no box, but earns nothing for that. */
export function scoreGeneralised(
  results: Iterable<{ outcome: Outcome; prediction: Box[]; truth: Box[] }>,
): GeneralisedScore {
  const count = { all: 0, matched: 0, noTarget: 0, multiTarget: 0, abstained: 0, answered: 0 }
  for (const { outcome, prediction, truth } of results) {
    const matched =
      isAnswer(outcome) &&
      matchedOverlaps(prediction, truth, isClick(prediction[0]) ? answerOverlap : generalisedIou).every(
        (overlap) => overlap >= 0.5,
      )
    count.all++
    if (matched) count.matched++
    if (truth.length > 1) count.multiTarget++
    if (truth.length === 0) count.noTarget++
    if (truth.length === 0 && matched) count.abstained++
    if (truth.length > 0 && prediction.length > 0) count.answered++
  }
  return {
    precision: share(count.matched, count.all),
    noTargetAccuracy: share(count.abstained, count.noTarget),
    targetAccuracy: share(count.answered, count.all - count.noTarget),
    noTarget: count.noTarget,
    multiTarget: count.multiTarget,
  }
}

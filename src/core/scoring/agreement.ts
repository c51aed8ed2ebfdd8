import { type Box, bestIou } from '../geometry/box.ts'
import { scorePrediction } from './score.ts'

/** An answer that overlaps the truth by more than this may be a loose box on the right object. */
const OTHER_OBJECT = 0.3

/**
 * Of runs that are all wrong, how many give the same other object; zero unless that is most of them.
 * Answers are the same when one would be correct with the other as the truth.
 */
export function agreeingRuns(predictions: readonly Box[][], truth: readonly Box[]): number {
  const elsewhere = predictions.filter((boxes) => boxes.some((box) => bestIou(truth, box) <= OTHER_OBJECT))
  const support = elsewhere.map((own) => elsewhere.filter((other) => scorePrediction('chosen', other, own).correct))
  const most = Math.max(0, ...support.map(({ length }) => length))
  return most > predictions.length / 2 ? most : 0
}

import { answerOverlap, type Box } from '../geometry/box.ts'
import { type Score, type ScoringRule, STANDARD_RULE, scoreResult } from './score.ts'

/** What results are scored against: the labels as they were imported, or with their errata laid over them. */
export const LABEL_SETS = ['source', 'corrected'] as const
export type LabelSet = (typeof LABEL_SETS)[number]

export function labelsNote(labels: LabelSet): string {
  return `Scored against the ${labels} labels.`
}

/** Of an ambiguous label's readings, the one that these boxes fit best. `also` are the objects that fit its words too. */
export function nearestReading(boxes: readonly Box[], truth: Box[], also: readonly Box[] = []): Box[] {
  const fitOf = (reading: Box[]): number =>
    Math.min(1, ...reading.map((target) => Math.max(0, ...boxes.map((box) => answerOverlap(box, target)))))
  return also.reduce((best, box) => (fitOf([box]) > fitOf(best) ? [box] : best), truth)
}

/** The score on the reading that suits the answer best, and that reading. */
export function scoreReadings(
  result: Parameters<typeof scoreResult>[0],
  truth: Box[],
  also: readonly Box[] = [],
  rule: ScoringRule = STANDARD_RULE,
): Score & { truth: Box[] } {
  const scores = [truth, ...also.map((box) => [box])]
    .map((reading) => Object.assign(scoreResult(result, reading, rule), { truth: reading }))
    .sort((a, b) => b.iou - a.iou)
  const best = scores[0] as Score & { truth: Box[] }
  // A wrong answer is blamed on the choice where any reading was among the candidates.
  const offered = best.correct ? undefined : scores.find(({ recalled }) => recalled)
  return offered ? { ...offered, iou: best.iou } : best
}

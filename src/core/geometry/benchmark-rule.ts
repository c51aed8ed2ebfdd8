import { answerOverlap, type Box } from './box.ts'

/**
 * How a benchmark counts. Under `point` an answer is right when it, or its box's centre, lies inside the ground-truth box.
 * `ref-l4` counts as `iou` does, and reports stricter thresholds too.
 */
export const BENCHMARK_RULES = ['iou', 'point', 'ref-l4'] as const
export type BenchmarkRule = (typeof BENCHMARK_RULES)[number]

/** The boxes carry the rule, so that whatever scores a stored result again judges it alike. */
export function underRule(prediction: Box[], rule: BenchmarkRule | undefined): Box[] {
  return rule === 'point' ? prediction.map((box) => (box.isPoint ? box : { ...box, byCentre: true })) : prediction
}

/** How well a detected box or a step's box would do as the answer. */
export function fitOf(box: Box, target: Box, rule: BenchmarkRule | undefined): number {
  return answerOverlap(rule === 'point' ? { ...box, byCentre: true } : box, target)
}

/** Ref-L4 averages its accuracy over these. */
export const IOU_THRESHOLDS = Array.from({ length: 10 }, (_, step) => (50 + 5 * step) / 100)

/** Shares of the samples whose IoU is above 0.5, 0.75 and 0.9, and the mean over all the thresholds. */
export type ThresholdAccuracy = Record<'at50' | 'at75' | 'at90' | 'mean', number>

export const THRESHOLD_FIGURES: [keyof ThresholdAccuracy, label: string][] = [
  ['at50', 'Acc@0.5'],
  ['at75', 'Acc@0.75'],
  ['at90', 'Acc@0.9'],
  ['mean', 'mAcc, 0.5 to 0.95'],
]

/** `shares` are in the order of `IOU_THRESHOLDS`. */
export function thresholdAccuracyOf(shares: readonly number[]): ThresholdAccuracy {
  const at = (threshold: number): number => shares[IOU_THRESHOLDS.indexOf(threshold)] as number
  return { at50: at(0.5), at75: at(0.75), at90: at(0.9), mean: shares.reduce((a, b) => a + b) / shares.length }
}

import type { SizeBucket } from '../facets/target-size.ts'
import { type BenchmarkRule, fitOf } from '../geometry/benchmark-rule.ts'
import type { Box, Size } from '../geometry/box.ts'
import type { Detection } from '../pipeline/ports.ts'
import { filterDetections } from '../pipeline/stages/filter.ts'
import { passes, STANDARD_RULE } from '../scoring/score.ts'
import { share } from '../statistics/statistics.ts'

/** Every box; those that suppression alone leaves; and the candidates, left by the area filter and then suppression. */
export const BOX_SETS = ['raw', 'nms', 'candidates'] as const
export type BoxSet = (typeof BOX_SETS)[number]

export interface SweepRules {
  nmsOverlap: number
  minArea: number
}

/** A sample with at least one target. */
export interface StoredBoxes {
  id: number
  image: Size
  truth: Box[]
  size: SizeBucket | null
  detections: Detection[]
  benchmarkRule?: BenchmarkRule
}

export interface RecallPoint {
  threshold: number
  meanBoxes: number | null
  recall: number | null
  /** On targets under 5% and under 20% of the image. */
  under5: number | null
  under20: number | null
}

export type RecallCurves = Record<BoxSet, RecallPoint[]>

/** Rising from `floor`, finer where detectors' thresholds usually lie, and with the run's own among them. */
export function sweepThresholds(floor: number, own: number): number[] {
  const thousandths = Array.from({ length: 990 }, (_, index) => index + 1).filter(
    (value) => value % (value < 10 ? 1 : value < 100 ? 5 : 10) === 0,
  )
  const all = new Set([floor, own, ...thousandths.map((value) => value / 1000)])
  return [...all].filter((threshold) => threshold >= floor).sort((a, b) => a - b)
}

/** A box is only ever suppressed by a better one, so raising the threshold changes the fate of none above it. */
function boxesIn(set: BoxSet, { detections, image }: StoredBoxes, rules: SweepRules): readonly Detection[] {
  if (set === 'raw') return detections
  const minArea = set === 'nms' ? 0 : rules.minArea
  return filterDetections(detections, image, { ...rules, minArea, threshold: 0, primary: 0 }).candidates
}

/** The highest threshold at which every target has a correct box; below zero if there is none. */
function recalledUpTo(boxes: readonly Detection[], { truth, benchmarkRule }: StoredBoxes): number {
  const best = (target: Box): number =>
    boxes.reduce(
      (top, { box, score }) => (score > top && passes(fitOf(box, target, benchmarkRule), STANDARD_RULE) ? score : top),
      -1,
    )
  return Math.min(...truth.map(best))
}

/** For each threshold, how many of the scores reach it. */
function reaching(scores: readonly number[], thresholds: readonly number[]): number[] {
  const sorted = Float64Array.from(scores).sort()
  let below = 0
  return thresholds.map((threshold) => {
    while (below < sorted.length && (sorted[below] as number) < threshold) below++
    return sorted.length - below
  })
}

function curveOf(set: BoxSet, samples: readonly StoredBoxes[], rules: SweepRules, thresholds: number[]): RecallPoint[] {
  const scores: number[] = []
  const limits = samples.map((sample) => {
    const boxes = boxesIn(set, sample, rules)
    for (const { score } of boxes) scores.push(score)
    return { size: sample.size, limit: recalledUpTo(boxes, sample) }
  })
  const recallOn = (wanted: (size: SizeBucket | null) => boolean): (number | null)[] => {
    const group = limits.filter(({ size }) => wanted(size)).map(({ limit }) => limit)
    return reaching(group, thresholds).map((count) => share(count, group.length))
  }
  const boxes = reaching(scores, thresholds)
  const all = recallOn(() => true)
  const under5 = recallOn((size) => size === 'under-5')
  const under20 = recallOn((size) => size !== null && size !== 'over-20')
  return thresholds.map((threshold, index) => ({
    threshold,
    meanBoxes: share(boxes[index] ?? 0, samples.length),
    recall: all[index] ?? null,
    under5: under5[index] ?? null,
    under20: under20[index] ?? null,
  }))
}

export function recallCurves(samples: readonly StoredBoxes[], rules: SweepRules, thresholds: number[]): RecallCurves {
  return Object.fromEntries(BOX_SETS.map((set) => [set, curveOf(set, samples, rules, thresholds)])) as RecallCurves
}

export function isMissed(sample: StoredBoxes, set: BoxSet, rules: SweepRules, threshold: number): boolean {
  return recalledUpTo(boxesIn(set, sample, rules), sample) < threshold
}

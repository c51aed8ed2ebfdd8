import type { Box, Size } from '../geometry/box.ts'
import { type EncodedMask, regionOf, requireFit } from '../geometry/mask.ts'
import { areaOf, intersection, type Region, unionOf, without } from '../geometry/region.ts'
import type { Segmentation } from '../sample.ts'
import { ByImage, differenceOf, type Interval, share } from '../statistics/statistics.ts'
import { isAnswer, type Outcome, passes, type ScoringRule } from './score.ts'

/** The metadata field of a sample that holds the pixels which count for nothing, as ReasonSeg has them. */
export const IGNORE_FIELD = 'ignore_segmentation'

export interface TrueMask {
  /** No polygon at all where the expression means no object. */
  segmentation: Segmentation
  ignored?: Segmentation | null | undefined
}

export interface MaskScore {
  iou: number
  /** In pixels. A cumulative IoU weighs each sample by it. */
  union: number
}

export interface AnswerMasks {
  drawn: EncodedMask[]
  /** Null where the sample has no true mask. */
  iou: number | null
}

/** A true mask is drawn where it decides something: beside an answer's mask, or as the target of a click. */
export function showsTrueMask(truth: readonly Box[] | null, answers: readonly unknown[]): boolean {
  return answers.some(Boolean) || Boolean(truth?.some(({ polygon }) => polygon))
}

/** The answer's masks count as their union. No mask for no target counts as 1, unless the model failed to answer. */
export function scoreMask(outcome: Outcome, masks: readonly Segmentation[], truth: TrueMask, image: Size): MaskScore {
  for (const mask of [...masks, truth.segmentation, truth.ignored ?? []]) requireFit(mask, image)
  const [target, ignored] = [regionOf(truth.segmentation, image), ignoredBy(truth, image)]
  const given = (isAnswer(outcome) ? masks : []).map((mask) => regionOf(mask, image))
  const [a, b] = [without(unionOf(given, target), ignored), without(target, ignored)]
  const shared = areaOf(intersection(a, b))
  const union = areaOf(a) + areaOf(b) - shared
  return { iou: union > 0 ? shared / union : Number(isAnswer(outcome)), union }
}

/** Where a target's polygon and an ignored one overlap, the smaller lies on top, as in ReasonSeg's own evaluator. */
function ignoredBy({ segmentation, ignored }: TrueMask, image: Size): Region {
  const partsOf = (outline: Segmentation): Region[] =>
    (Array.isArray(outline) ? outline.map((polygon) => [polygon]) : [outline]).map((part) => regionOf(part, image))
  const none = regionOf([], image)
  if (!ignored) return none
  const targets = partsOf(segmentation)
  const uncovered = partsOf(ignored).map((part) => {
    const above = targets.filter((target) => areaOf(target) < areaOf(part))
    return without(part, unionOf(above, none))
  })
  return unionOf(uncovered, none)
}

export const MASK_THRESHOLDS = [0.5, 0.6, 0.7, 0.8, 0.9] as const
export type MaskThreshold = (typeof MASK_THRESHOLDS)[number]

export interface MaskFigures {
  /** The samples that have a true mask. */
  masks: number
  /** The mean of their IoUs: gIoU or mIoU in papers. */
  maskIou: number | null
  /** All their intersections over all their unions: cIoU or oIoU. */
  cumulativeMaskIou: number | null
  /** The share of them whose IoU passes each threshold. */
  maskPrecision: Record<MaskThreshold, number> | null
  /** These two are 95%, clustered by image, and null on very few images. */
  maskInterval: Interval | null
  cumulativeMaskInterval: Interval | null
}

/** On fewer, the spread is too often small by chance, and a t-interval far too narrow. */
const FEWEST_IMAGES = 10

export type ImageScore = MaskScore & { image: number }

/** A value for each sample, such that a figure is their mean and has their spread. */
export type Contributions = (scores: readonly MaskScore[]) => number[]

export const meanParts: Contributions = (scores) => scores.map(({ iou }) => iou)

/** A ratio of sums, made linear about its value by the delta method. */
export const cumulativeParts: Contributions = (scores) => {
  const ratio = cumulativeIouOf(scores) ?? 0
  const meanUnion = scores.reduce((sum, { union }) => sum + union, 0) / scores.length || 1
  return scores.map(({ iou, union }) => ratio + ((iou - ratio) * union) / meanUnion)
}

export function precisionParts(threshold: number, { inclusive }: ScoringRule): Contributions {
  return (scores) => scores.map(({ iou }) => Number(passes(iou, { threshold, inclusive })))
}

function cumulativeIouOf(scores: readonly MaskScore[]): number | null {
  let [shared, all] = [0, 0]
  for (const { iou, union } of scores) {
    shared += Math.round(iou * union)
    all += union
  }
  return share(shared, all)
}

export function maskFiguresOf(scores: readonly ImageScore[], rule: ScoringRule): MaskFigures {
  const estimate = (parts: Contributions): { mean: number | null; interval: Interval | null } => {
    const sums = new ByImage()
    for (const [at, value] of parts(scores).entries()) sums.add((scores[at] as ImageScore).image, value)
    const { difference: mean, interval } = differenceOf(sums)
    const holds = interval !== null && sums.images >= FEWEST_IMAGES
    return { mean, interval: holds ? [Math.max(0, interval[0]), interval[1]] : null }
  }
  const [{ mean, interval }, cumulativeMaskIou] = [estimate(meanParts), cumulativeIouOf(scores)]
  const precision = MASK_THRESHOLDS.map((threshold) => [threshold, estimate(precisionParts(threshold, rule)).mean])
  return {
    masks: scores.length,
    maskIou: mean,
    cumulativeMaskIou,
    maskPrecision: scores.length > 0 ? Object.fromEntries(precision) : null,
    maskInterval: interval,
    cumulativeMaskInterval: cumulativeMaskIou === null ? null : estimate(cumulativeParts).interval,
  }
}

interface Measure {
  label: string
  figureIn(figures: MaskFigures): number | null
  intervalIn(figures: MaskFigures): Interval | null
  parts(rule: ScoringRule): Contributions
}

/** In the order of papers' tables. */
export const MASK_MEASURES: readonly Measure[] = [
  { label: 'gIoU', figureIn: (all) => all.maskIou, intervalIn: (all) => all.maskInterval, parts: () => meanParts },
  {
    label: 'cIoU',
    figureIn: (all) => all.cumulativeMaskIou,
    intervalIn: (all) => all.cumulativeMaskInterval,
    parts: () => cumulativeParts,
  },
  ...MASK_THRESHOLDS.map(
    (threshold): Measure => ({
      label: `P@${threshold}`,
      figureIn: (all) => all.maskPrecision?.[threshold] ?? null,
      intervalIn: () => null,
      parts: (rule) => precisionParts(threshold, rule),
    }),
  ),
]

export function maskNote({ inclusive }: ScoringRule): string {
  return `gIoU is the mean of the masks' IoUs, and cIoU all intersections over all unions. P@X is the share with an IoU ${inclusive ? 'of at least' : 'above'} X. An answer without a mask counts as an empty one.`
}

import type { LabelVerdict } from '../audit/verdicts.ts'
import type { Box, Size } from '../geometry/box.ts'
import type { Confidence } from '../pipeline/trace.ts'
import type { ProbeName } from '../probes/probes.ts'
import type { Miss } from '../scoring/miss.ts'
import type { Blame, Outcome } from '../scoring/score.ts'
import type { Course } from '../series/history.ts'
import type { BoxTrait } from './box-traits.ts'

/** What a facet is derived from, by its source. */
export interface Facts {
  /** A sample under the labels in use. */
  sample: {
    expression: string
    split: string | null
    category: string | null
    truth: Box[] | null
    imageSize: Size | null
    /** The different ground-truth boxes of its image, and those of them of its category. */
    objects: number
    objectsOfCategory: number | null
    /** The number of its target's cluster, once the dataset is embedded. */
    lookAlikes: number | null
  }
  /** What people did to a sample's label. */
  label: { isCorrected: boolean; isExcluded: boolean; verdict: LabelVerdict | null }
  /** People's work on one run's result, or without a run on the sample. */
  review: { tagIds: readonly number[]; isReviewed: boolean; isNoted: boolean; isDisputed: boolean }
  /** One run's result. */
  result: {
    outcome: Outcome
    iou: number | null
    maskIou: number | null
    isCorrect: boolean | null
    blame: Blame | null
    miss: Miss | null
    lostAt: string | null
    reading: Confidence['reading'] | null
    isRecalled: boolean | null
    reasoningSteps: number | null
    boxTraits: readonly BoxTrait[]
  }
  /** A sample across the steps of a series. Null unless every step has scored it. */
  series: { course: Course | null }
  /** The probes that have answered a run's sample, by whether the answer stayed. */
  probe: Record<'changed' | 'same', readonly ProbeName[]>
  /** A sample that two runs have both scored. */
  pair: { isCorrect: boolean; isOtherCorrect: boolean }
}

export type Source = keyof Facts

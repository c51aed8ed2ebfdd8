import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { GeneralisedScore } from '../core/analysis/generalised.ts'
import type { Repeats } from '../core/analysis/repeats.ts'
import type { Blame, ScoringRule } from '../core/analysis/score.ts'
import type { Slice } from '../core/analysis/slices.ts'
import type { Rate } from '../core/analysis/statistics.ts'
import type { RunSummary } from './runs.ts'

/** Why a figure is not a benchmark result. `label` goes wherever the figure does. */
export interface Caveat {
  label:
    | 'oracle'
    | 'unfinished'
    | 'subset'
    | 'dataset changed'
    | 'model-labelled'
    | 'errors'
    | 'not frozen'
    | 'reworded'
  text: string
}

export interface Coverage {
  /** Null for the samples that have none. */
  split: string | null
  scored: number
  /** The official count where the split has one, else the labelled samples that the dataset holds. */
  fullSize: number
  official: boolean
  complete: boolean
}

/** With people's corrections laid over the source labels. */
export interface CorrectedScore extends Rate {
  relabelled: number
  excluded: number
  /** Scored on the answer that the run gave to the source's wording. */
  reworded: number
}

export interface RunScores extends Slice {
  dataset: string
  rule: ScoringRule
  total: number
  finished: number
  pending: number
  unlabelled: number
  blame: Partial<Record<Blame, number>>
  rejections: number
  unreadable: number
  errors: number
  largestCandidateAccuracy: number | null
  meanCandidates: number | null
  smallTargets: Record<'under5' | 'under20', Slice>
  /** Over the samples on which a selector answered. */
  reasoning: { replies: number; meanSteps: number; withoutSteps: number } | null
  /** By the clock, so the cache and concurrency shorten it. */
  secondsPerSample: number | null
  /** The sum of the calls' own durations, cached ones included. */
  modelSecondsPerSample: number | null
  splits: (Slice & Coverage & { generalised: GeneralisedScore | null })[]
  /** Unweighted. */
  meanOverSplits: number | null
  corrected: CorrectedScore | null
  generalised: GeneralisedScore | null
  repeats: Repeats | null
  /** What the detector, and any embedded chat model, was trained on. */
  trainingData: string[]
  caveats: Caveat[]
}

export const TABLE_FORMATS = ['text', 'markdown', 'csv', 'latex'] as const
export type TableFormat = (typeof TABLE_FORMATS)[number]

export type Report = RunSummary & RunScores

const oneRun = z.object({ runId: z.number().int() })

export const analysisContract = {
  report: oc.input(oneRun).output(type<Report>()),
}

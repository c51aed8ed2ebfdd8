import { type BenchmarkRule, underRule } from '../../core/geometry/benchmark-rule.ts'
import type { Box } from '../../core/geometry/box.ts'
import { hasCandidates } from '../../core/methods/traits.ts'
import type { Trace } from '../../core/pipeline/trace.ts'
import type { Segmentation } from '../../core/sample.ts'
import { scoreReadings } from '../../core/scoring/labels.ts'
import { lostAtOf, missOf } from '../../core/scoring/miss.ts'
import type { Outcome } from '../../core/scoring/score.ts'
import type { Database } from './database.ts'
import { maskScoreOf } from './mask-scores.ts'

/** The columns of a result that depend on its label. */
export const SCORE_COLUMNS = [
  'iou',
  'correct',
  'blame',
  'recalled',
  'largest_iou',
  'mask_iou',
  'mask_union',
  'miss',
  'lost_at',
] as const
type Scores = Record<(typeof SCORE_COLUMNS)[number], number | string | null>

export const NO_SCORES = Object.fromEntries(SCORE_COLUMNS.map((column) => [column, null])) as Scores
export const CLEAR_SCORES = SCORE_COLUMNS.map((column) => `${column} = NULL`).join(', ')

export interface Answered {
  outcome: Outcome
  prediction: Box[]
  /** Null for another system's predictions. */
  trace: Trace | null
  /** Its run's. Set once it is stored. */
  benchmarkRule?: BenchmarkRule
}

/** What a result is judged against. The functions are called only where they are needed. */
export interface Target {
  sampleId: number
  truth: Box[] | null
  also?: Box[]
  /** All the ground-truth boxes of its image. */
  labelled(): Box[]
  segmentation(): Segmentation | null
}

export function scoresOf(db: Database, runId: number, result: Answered, target: Target): Scores {
  if (!target.truth) return NO_SCORES
  const { iou, correct, blame, recalled, truth } = scoreReadings(result, target.truth, target.also)
  const { trace } = result
  const largest = trace && hasCandidates(trace) ? trace.candidates.slice(0, 1).map(({ box }) => box) : null
  const ofLargest =
    largest && ({ outcome: 'chosen', prediction: underRule(largest, result.benchmarkRule), trace: null } as const)
  const masks = maskScoreOf(db, runId, result, target)
  return {
    iou,
    correct: Number(correct),
    blame,
    recalled: recalled === null ? null : Number(recalled),
    largest_iou: ofLargest && scoreReadings(ofLargest, target.truth, target.also).iou,
    mask_iou: masks?.iou ?? null,
    mask_union: masks?.union ?? null,
    miss: blame && missOf(result.prediction, truth, target.labelled()).miss,
    lost_at: blame && lostAtOf(blame, result, truth),
  }
}

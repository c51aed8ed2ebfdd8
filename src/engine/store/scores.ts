import { InputError } from '../../core/errors.ts'
import { type BenchmarkRule, underRule } from '../../core/geometry/benchmark-rule.ts'
import { type Box, square } from '../../core/geometry/box.ts'
import { decodeMask, maskOverlap, toMask } from '../../core/geometry/mask.ts'
import { hasCandidates } from '../../core/methods/traits.ts'
import type { Trace } from '../../core/pipeline/trace.ts'
import type { Segmentation } from '../../core/sample.ts'
import { scoreReadings } from '../../core/scoring/labels.ts'
import { lostAtOf, missOf } from '../../core/scoring/miss.ts'
import type { Outcome } from '../../core/scoring/score.ts'
import type { Database } from './database.ts'
import { addWarnings } from './runs.ts'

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
  const masks = scoreMasks(db, runId, trace, target)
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

const UNFIT_MASK = 'Some true masks do not fit their image, so those samples have no mask score.'

function scoreMasks(
  db: Database,
  runId: number,
  trace: Trace | null,
  target: Target,
): { iou: number; union: number } | null {
  const truth = trace?.masks && target.segmentation()
  if (!trace?.masks || !truth) return null
  try {
    // Run lengths state their own size.
    if (!trace.image && Array.isArray(truth)) return { iou: 0, union: 0 }
    return maskOverlap(trace.masks.map(decodeMask), toMask(truth, trace.image ?? square(1)))
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    addWarnings(db, runId, [UNFIT_MASK])
    return null
  }
}

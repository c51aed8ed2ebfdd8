import { type BenchmarkRule, fitOf } from '../geometry/benchmark-rule.ts'
import { answerOverlap, type Box, bestIou } from '../geometry/box.ts'
import { hasCandidates } from '../methods/traits.ts'
import type { Oracle } from '../pipeline/ports.ts'
import type { RawBox, Trace } from '../pipeline/trace.ts'

/** In the order of the pipeline. */
export const BLAMES = [
  'error',
  'no-concepts',
  'not-detected',
  'loose-box',
  'too-small',
  'suppressed',
  'no-answer',
  'unreadable',
  'rejected',
  'undescribed',
  'wrong-pick',
  'wrong-box',
] as const
export type Blame = (typeof BLAMES)[number]

export const OUTCOMES = ['pending', 'chosen', 'rejected', 'unreadable', 'no-answer', 'no-candidates', 'error'] as const
export type Outcome = (typeof OUTCOMES)[number]

export interface ScoringRule {
  threshold: number
  /** "At least" in place of "above". */
  inclusive: boolean
}

export const STANDARD_RULE: ScoringRule = { threshold: 0.5, inclusive: false }

/** A raw box that overlaps the truth by no more than this has not found the object at all. */
const TOUCHING = 0.1

export interface Score {
  iou: number
  correct: boolean
  blame: Blame | null
  /** Whether the candidates hold a correct box. Null without a detector, or without a target. */
  recalled: boolean | null
}

/** Having found nothing is an answer too; a failure is not. */
export function isAnswer(outcome: Outcome): boolean {
  return outcome !== 'error' && outcome !== 'unreadable' && outcome !== 'no-answer'
}

export function passes(overlap: number, rule: ScoringRule): boolean {
  return rule.inclusive ? overlap >= rule.threshold : overlap > rule.threshold
}

/** The overlaps of a one-to-one matching, best pair first; a box left without a partner adds a zero. */
export function matchedOverlaps(prediction: readonly Box[], truth: readonly Box[], overlap = answerOverlap): number[] {
  let pairs = prediction
    .flatMap((box, p) => truth.map((target, t) => ({ p, t, value: overlap(box, target) })))
    .sort((a, b) => b.value - a.value)
  return Array.from({ length: Math.max(prediction.length, truth.length) }, () => {
    const [best] = pairs
    pairs = pairs.filter(({ p, t }) => p !== best?.p && t !== best?.t)
    return best?.value ?? 0
  })
}

/**
 * Scores boxes alone. With several targets the IoU is that of the worst match, so that one threshold decides;
 * no box for no target counts as 1, unless the model failed to answer.
 */
export function scorePrediction(
  outcome: Outcome,
  prediction: readonly Box[],
  truth: readonly Box[],
  rule: ScoringRule = STANDARD_RULE,
): Pick<Score, 'iou' | 'correct'> {
  if (!isAnswer(outcome)) return { iou: 0, correct: false }
  const overlap = Math.min(1, ...matchedOverlaps(prediction, truth))
  return { iou: overlap, correct: passes(overlap, rule) }
}

export function outcomeOf(trace: Trace): Outcome {
  return trace.error ? 'error' : (trace.selection?.outcome ?? 'no-candidates')
}

const BLAME_OF: Partial<Record<Outcome, Blame>> = {
  unreadable: 'unreadable',
  'no-answer': 'no-answer',
  rejected: 'rejected',
}

/** Without a trace, as for another system's predictions, only the boxes can be judged. */
export function scoreResult(
  result: {
    outcome: Outcome
    prediction: readonly Box[]
    trace: Trace | null
    benchmarkRule?: BenchmarkRule | undefined
  },
  truth: readonly Box[],
  rule: ScoringRule = STANDARD_RULE,
): Score {
  const { outcome, prediction, trace } = result
  const score = scorePrediction(outcome, prediction, truth, rule)
  const pipeline = trace && hasCandidates(trace) ? trace : null
  // Candidates are judged as the answer is.
  const bestFit: typeof bestIou = (boxes, target) =>
    boxes.reduce((best, box) => Math.max(best, fitOf(box, target, result.benchmarkRule)), 0)
  const offered = pipeline?.candidates.map(({ box }) => box)
  const recalled = offered && truth.length > 0 ? truth.every((target) => passes(bestFit(offered, target), rule)) : null
  if (score.correct) return { ...score, recalled, blame: null }
  if (outcome === 'error') return { ...score, recalled, blame: 'error' }
  if (!pipeline) return { ...score, recalled, blame: BLAME_OF[outcome] ?? 'wrong-box' }
  return { ...score, recalled, blame: blameStage(pipeline, truth, rule, bestFit) }
}

function blameStage(trace: Trace, truth: readonly Box[], rule: ScoringRule, bestFit: typeof bestIou): Blame {
  /** How well boxes of these fates cover the target that they cover worst. */
  const cover = (fates: RawBox['fate'][], measure = bestFit): number => {
    const boxes = trace.detections.filter(({ fate }) => fates.includes(fate)).map(({ box }) => box)
    return Math.min(1, ...truth.map((target) => measure(boxes, target)))
  }
  if (!trace.concepts?.length) return 'no-concepts'
  const raw: RawBox['fate'][] = ['too-small', 'suppressed', 'other', 'primary']
  if (!passes(cover(raw), rule)) return cover(raw, bestIou) > TOUCHING ? 'loose-box' : 'not-detected'
  if (!passes(cover(['suppressed', 'other', 'primary']), rule)) return 'too-small'
  if (!passes(cover(['other', 'primary']), rule)) return 'suppressed'
  if (trace.selection?.outcome !== 'chosen') return trace.selection?.outcome ?? 'rejected'
  return passes(cover(['primary']), rule) ? 'wrong-pick' : 'undescribed'
}

/** Whether a box would be right as the answer for one of the targets. */
export function isOnTarget(box: Box, truth: readonly Box[], benchmarkRule: BenchmarkRule | undefined): boolean {
  return truth.some((target) => passes(fitOf(box, target, benchmarkRule), STANDARD_RULE))
}

export function oracleFor(truth: readonly Box[], benchmarkRule?: BenchmarkRule): Oracle {
  return (boxes) => {
    const overlaps = boxes.map((box) => (isOnTarget(box, truth, benchmarkRule) ? bestIou(truth, box) : -1))
    const best = Math.max(-1, ...overlaps)
    return best >= 0 ? overlaps.indexOf(best) : null
  }
}

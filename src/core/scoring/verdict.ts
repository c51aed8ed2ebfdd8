import { formatPercent, plural } from '../format.ts'
import { type BenchmarkRule, fitOf } from '../geometry/benchmark-rule.ts'
import { areaFraction, type Box, iou } from '../geometry/box.ts'
import { hasCandidates, traitsOf } from '../methods/traits.ts'
import type { Confidence, RawBox, Stage, Trace } from '../pipeline/trace.ts'
import { lostStepOf } from './miss.ts'
import { type Blame, type Outcome, passes, type Score, STANDARD_RULE, scoreResult } from './score.ts'

export interface Result {
  outcome: Outcome
  prediction: readonly Box[]
  trace: Trace | null
  /** Its run's, by which its candidates and steps are judged too. */
  benchmarkRule?: BenchmarkRule | undefined
  /** Of a stored result. */
  maskIou?: number | null
}

export interface Verdict {
  /** Null while pending, and without a label. */
  score: Score | null
  sentence: string
  /** Where the target was lost. */
  stage: Stage | null
  /** Index in `detections` of the dropped box that came nearest to the target. */
  dropped: number | null
}

type Loss = Pick<Verdict, 'sentence'> & Partial<Pick<Verdict, 'stage' | 'dropped'>>

/** Two decimals, or as many as it takes for the figure not to read as the threshold itself. */
export function formatIou(overlap: number): string {
  const { threshold } = STANDARD_RULE
  const decimals = [2, 3, 4].find((count) => overlap === threshold || Number(overlap.toFixed(count)) !== threshold)
  return overlap.toFixed(decimals ?? 6)
}

export const READING_NAMES: Record<Confidence['reading'], string> = {
  sure: 'Found',
  unsure: 'Unsure',
  ambiguous: 'Ambiguous',
  'not-found': 'Not found',
}

/** “on the left” or “red” */
export function hintsInWords(hints: readonly string[]): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(hints.map((hint) => `“${hint}”`))
}

export function ambiguityInWords({ rivals = [], hints = [] }: Pick<Confidence, 'rivals' | 'hints'>): string {
  const fits = `The words fit ${plural(rivals.length, 'other object')} as well`
  return hints.length > 0
    ? `${fits}. To single out this one, add ${hintsInWords(hints)}`
    : `${fits}. Say what this one looks like, or what it is next to`
}

export function confidenceInWords({ value, reading }: Confidence): string {
  if (!value) return READING_NAMES[reading]
  return `${READING_NAMES[reading]}: the best box has a ${formatPercent(value, 0)} chance of being right`
}

/** Says in one sentence how a result came out and, if it is wrong, where the target was lost. */
export function verdictOf(result: Result, truth: readonly Box[] | null): Verdict {
  const plain = { score: null, stage: null, dropped: null }
  if (result.outcome === 'pending') return { ...plain, sentence: 'The run has not reached this sample yet.' }
  const score = truth && scoreResult(result, truth)
  const error = result.trace?.error
  const brief = error?.message.replace(/(?<=^.{160}).+/s, '…')
  if (error) return { ...plain, score, stage: error.stage, sentence: `The ${error.stage} stage failed: ${brief}` }
  if (!score) return { ...plain, sentence: `${answerOf(result)}.` }
  if (score.blame) return { ...plain, score, ...lossOf(result, truth, score, score.blame) }
  const sentence =
    truth.length === 0
      ? 'The expression means no object, and none was chosen.'
      : `${answerOf(result)}, which ${result.prediction.length > 1 ? 'match the targets' : 'matches the target'}.`
  return { ...plain, score, sentence }
}

function named(numbers: readonly number[]): string {
  return numbers.length > 1
    ? `candidates ${numbers.slice(0, -1).join(', ')} and ${numbers.at(-1)}`
    : `candidate ${numbers[0]}`
}

function chooserOf(trace: Trace): string {
  return traitsOf(trace).chooser === 'evidence' ? 'the evidence' : 'the selector'
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

function answerOf({ outcome, prediction, trace }: Result): string {
  if (trace?.selection?.chosen.length) return `${capitalised(chooserOf(trace))} chose ${named(trace.selection.chosen)}`
  const isDrawn = trace?.masks?.length && !trace.calls.some(({ stage }) => stage === 'segment')
  if (isDrawn && prediction.length === 1) return 'The model gave a mask, in a box'
  const [one, several] = prediction[0]?.isPoint ? ['a point', 'points'] : ['a box', 'boxes']
  if (prediction.length > 0) return `The model gave ${prediction.length > 1 ? `${prediction.length} ${several}` : one}`
  if (outcome === 'no-answer') return 'The model gave no answer'
  if (outcome === 'error') return 'The model failed'
  if (outcome === 'unreadable') return 'The reply held no valid answer'
  if (trace?.confidence && outcome === 'rejected' && traitsOf(trace).chooser === 'evidence')
    return 'Nothing in the image looks like what was asked for'
  return outcome === 'rejected' ? 'The model chose no object' : 'No candidate was found'
}

function lossOf(result: Result, truth: readonly Box[], score: Score, blame: Blame): Loss {
  const { trace, prediction } = result
  const answer = answerOf(result)
  const stage = trace && (traitsOf(trace).stages.at(-1) ?? null)
  const lost = trace?.steps?.[lostStepOf(result, truth)]
  if (lost) return { stage, sentence: `Lost at “${lost.name}”: none of its boxes fits the target. ${answer}.` }
  if (blame === 'no-concepts') {
    return { stage: 'concepts', sentence: 'Lost at the concepts: there were none for the detector to search for.' }
  }
  if (truth.length === 0) return { stage, sentence: `${answer}, but the expression means no object.` }
  if (trace && hasCandidates(trace)) return lossInPipeline(trace, truth, blame, result.benchmarkRule)
  if (prediction.length === 0) return { stage, sentence: `${answer}, so there is no box to score.` }
  if (prediction.length !== truth.length) return { stage, sentence: `${answer}, but the label has ${truth.length}.` }
  if (prediction[0]?.isPoint) return { stage, sentence: `${answer} outside the target.` }
  if (prediction[0]?.byCentre) return { stage, sentence: `${answer}, with a centre outside the target.` }
  const fault = truth.length > 1 ? 'and the worst match has an' : 'that overlaps the target by only'
  return { stage, sentence: `${answer} ${fault} IoU ${formatIou(score.iou)}.` }
}

/** The fates of the boxes that were left after the step which each blame names. */
const SURVIVORS: Partial<Record<Blame, RawBox['fate'][]>> = {
  'not-detected': ['too-small', 'suppressed', 'other', 'primary'],
  'loose-box': ['too-small', 'suppressed', 'other', 'primary'],
  'too-small': ['suppressed', 'other', 'primary'],
  suppressed: ['other', 'primary'],
  undescribed: ['primary'],
}

function lossInPipeline(trace: Trace, truth: readonly Box[], blame: Blame, rule: BenchmarkRule | undefined): Loss {
  // Under the point rule many boxes fit alike, and then the overlap decides.
  const closeness = (box: Box, target: Box): number => fitOf(box, target, rule) + iou(box, target)
  const left = trace.detections.filter(({ fate }) => SURVIVORS[blame]?.includes(fate)).map(({ box }) => box)
  const cover = (target: Box): number => left.reduce((best, box) => Math.max(best, closeness(box, target)), 0)
  const target = truth.reduce((worst, box) => (cover(box) < cover(worst) ? box : worst))
  const the = truth.length > 1 ? 'one target' : 'the target'
  const nearest = (...fates: RawBox['fate'][]): { raw: RawBox; index: number } | undefined =>
    trace.detections
      .map((raw, index) => ({ raw, index }))
      .filter(({ raw }) => fates.includes(raw.fate))
      .sort((a, b) => closeness(b.raw.box, target) - closeness(a.raw.box, target))[0]
  const numberOf = (index: number | undefined): number | undefined =>
    trace.candidates.find(({ detection }) => detection === index)?.number

  if (blame === 'not-detected' || blame === 'loose-box') {
    const best = nearest('too-small', 'suppressed', 'other', 'primary')
    const weak = nearest('low-score')
    if (weak && passes(fitOf(weak.raw.box, target, rule), STANDARD_RULE)) {
      const sentence = `Lost in detection: a box fitted ${the}, but scored ${weak.raw.score.toFixed(3)}, under the threshold of ${trace.threshold}.`
      return { stage: 'detect', dropped: weak.index, sentence }
    }
    if (!best || blame === 'not-detected') {
      return { stage: 'detect', sentence: `Lost in detection: no box for any concept came near ${the}.` }
    }
    const number = numberOf(best.index)
    const fault =
      rule === 'point'
        ? `has its centre outside ${the}`
        : `overlaps ${the} by only IoU ${formatIou(iou(best.raw.box, target))}`
    const sentence = `Lost in detection: the nearest box${number === undefined ? '' : `, candidate ${number},`} ${fault}.`
    return { stage: 'detect', dropped: number === undefined ? best.index : null, sentence }
  }

  const lost = blame === 'too-small' || blame === 'suppressed' ? nearest(blame) : undefined
  if (lost) {
    const share = trace.image ? (100 * areaFraction(lost.raw.box, trace.image)).toFixed(1) : '?'
    const reason =
      blame === 'too-small'
        ? `was too small, at ${share}% of the image`
        : `was suppressed by candidate ${numberOf(lost.raw.suppressedBy)}, which scored higher`
    return { stage: 'filter', dropped: lost.index, sentence: `Lost in the filter: a box fitted ${the}, but ${reason}.` }
  }

  const chosen = trace.selection?.chosen ?? []
  const chose = `${chooserOf(trace)} chose ${chosen.length > 0 ? named(chosen) : 'none'}`
  const byEvidence = traitsOf(trace).chooser === 'evidence'
  if (blame === 'undescribed') {
    const right = `candidate ${numberOf(nearest('other')?.index)} is ${the}`
    if (trace.calls.some(({ view }) => view?.kind === 'tagged'))
      return { stage: 'rank', sentence: `Lost in ranking: ${right}, but ranked too low to be marked, and ${chose}.` }
    return byEvidence
      ? { stage: 'rank', sentence: `Lost in ranking: ${right}, but ranked too low to be checked, and ${chose}.` }
      : { stage: 'describe', sentence: `Lost before description: ${right}, but got no description, and ${chose}.` }
  }
  const offered = trace.candidates.filter(({ primary }) => primary || blame !== 'wrong-pick')
  const fitting = truth.map(
    (box) => offered.toSorted((a, b) => closeness(b.box, box) - closeness(a.box, box))[0]?.number ?? 0,
  )
  const right = `${named([...new Set(fitting)].sort((a, b) => a - b))} ${truth.length > 1 ? 'are the targets' : 'is the target'}`
  const fault = blame === 'unreadable' ? "the selector's reply held no valid answer" : chose
  return { stage: 'select', sentence: `Lost at the choice: ${right}, but ${fault}.` }
}

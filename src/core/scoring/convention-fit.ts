import { BOX_CONVENTIONS, type BoxConvention, CONVENTIONS, isForPoints } from '../answers/conventions.ts'
import { type AnswerRules, namedConvention, type Reply, readAnswer } from '../answers/read-answer.ts'
import type { Failure, Fit } from '../errors.ts'
import { formatPercent, plural } from '../format.ts'
import { type Box, isClick, type Size, square, toXyxy } from '../geometry/box.ts'
import { deviationOf, meanOf } from '../statistics/statistics.ts'
import { matchedOverlaps, scorePrediction } from './score.ts'

export type ConventionFit = Fit & { box: BoxConvention }

export interface LabelledReply {
  reply: Reply
  imageId: number
  file?: string | undefined
  expression: string
  size: Size | null
  truth: Box[]
}

/** So many replies settle it. */
export const REPLIES_TRIED = 300
const FITS_SHOWN = 3
const EXAMPLES = 3
/** In mean IoU, as between dividing by 999 and by 1000. Of such conventions the first listed stands for all. */
const TOO_CLOSE_TO_TELL = 0.005

/** All the replies, read under one convention. */
interface Tried {
  box: BoxConvention
  predictions: Box[][]
  overlaps: number[]
  overlap: number
  accuracy: number
  /** The share of the replies that hold a box. */
  read: number
}

const mean = (values: number[]): number => meanOf(values) ?? 0

function accuracyOf(predictions: readonly Box[][], truths: readonly Box[][]): number {
  return mean(predictions.map((boxes, row) => Number(scorePrediction('chosen', boxes, truths[row] ?? []).correct)))
}

function tryOn(replies: readonly LabelledReply[], rules: AnswerRules, box: BoxConvention): Tried {
  const predictions = replies.map(({ reply, size }) => readAnswer(reply, rules, size ?? square(1)).boxes ?? [])
  const truths = replies.map(({ truth }) => truth)
  const overlaps = predictions.map((boxes, row) => matchedOverlaps(boxes, truths[row] ?? [])[0] ?? 0)
  const read = mean(predictions.map(({ length }) => Number(length > 0)))
  return { box, predictions, overlaps, overlap: mean(overlaps), accuracy: accuracyOf(predictions, truths), read }
}

/** The best first. */
function rankConventions(replies: readonly LabelledReply[], rules: AnswerRules): Tried[] {
  const hasSizes = replies.every(({ size }) => size)
  const all = BOX_CONVENTIONS.filter((box) => hasSizes || CONVENTIONS[box].range === null).map((box) =>
    tryOn(replies, { ...rules, box }, box),
  )
  // A box's corners read as points too, which are far easier to get right.
  const holdsBoxes = all.some(
    ({ predictions }) => mean(predictions.map(([one]) => Number(!!one && !one.isPoint))) >= 0.5,
  )
  const ranked = all
    .filter(({ box, read }) => read > 0 && isForPoints(box) !== holdsBoxes)
    .sort((a, b) => b.overlap - a.overlap)
  const distinct: Tried[] = []
  for (let left = ranked; left[0] && distinct.length < FITS_SHOWN; ) {
    const least = left[0].overlap - TOO_CLOSE_TO_TELL
    const alike = left.filter(({ overlap }) => overlap >= least)
    distinct.push(all.find((fit) => alike.includes(fit)) ?? left[0])
    left = left.slice(alike.length)
  }
  return distinct
}

/** The examples are those of `shown`, so that two conventions can be seen on the same replies. */
function fitOf(replies: readonly LabelledReply[], tried: Tried, shown = tried): ConventionFit {
  const boxed = replies.flatMap(({ reply, ...sample }, row) =>
    shown.predictions[row]?.length ? [{ ...sample, prediction: tried.predictions[row] ?? [] }] : [],
  )
  const examples = [...new Map(boxed.map((one) => [one.imageId, one])).values()].slice(0, EXAMPLES)
  return { box: tried.box, accuracy: tried.accuracy, rows: replies.length, examples }
}

/** The conventions under which the replies fit their labels best. It is advice on them all, never a choice by reply. */
export function likelyConventions(replies: readonly LabelledReply[], rules: AnswerRules): ConventionFit[] {
  return rankConventions(replies, rules).map((tried) => fitOf(replies, tried))
}

/** In accuracy, over the convention in use and over chance. */
const FAR_BETTER = 0.15
/** In standard errors. It is high because many conventions are tried, and a run is looked at many times. */
const BEYOND_LUCK = 4
const FEWEST_TARGETS = 8
/** Luck gives no such mean IoU, even on this many targets. */
const NEARLY_EXACT = { overlap: 0.85, targets: 3 }
const SHIFTS = [1 / 4, 1 / 2, 3 / 4]

function isFarBetter(replies: readonly LabelledReply[], other: Tried, own: Tried): boolean {
  if (other.accuracy - own.accuracy < FAR_BETTER) return false
  // The expressions of one object mostly get one box, so they count once.
  const targets = Map.groupBy(replies.keys(), (row) => `${replies[row]?.imageId} ${replies[row]?.truth.map(toXyxy)}`)
  const gains = [...targets.values()].map((rows) =>
    mean(rows.map((row) => (other.overlaps[row] as number) - (own.overlaps[row] as number))),
  )
  const isPoint = other.predictions.some(([first]) => isClick(first))
  if (!isPoint && other.overlap >= NEARLY_EXACT.overlap) return gains.length >= NEARLY_EXACT.targets
  if (gains.length < FEWEST_TARGETS) return false
  // A convention that only makes a blind model's boxes larger, or more central, fits other samples' labels as well.
  const chance = mean(SHIFTS.map((shift) => accuracyOf(other.predictions, truthsOfOthers(replies, shift))))
  const error = deviationOf(gains) / Math.sqrt(gains.length)
  return other.accuracy - chance >= FAR_BETTER && mean(gains) >= BEYOND_LUCK * error
}

function truthsOfOthers(replies: readonly LabelledReply[], shift: number): Box[][] {
  return replies.map((_, row) => replies[(row + Math.ceil(shift * replies.length)) % replies.length]?.truth ?? [])
}

/** Null unless another convention fits the labels far better than the one in use. `section` names its place in a config. */
export function misreadingOf(
  replies: readonly LabelledReply[],
  rules: AnswerRules,
  section?: 'direct' | 'agent',
): Failure | null {
  const [best] = rules.keepBox ? [] : rankConventions(replies, rules)
  if (!best) return null
  const named = namedConvention(replies.find(({ reply }) => reply.boxes?.length)?.reply ?? {})
  const own = tryOn(replies, rules, rules.box ?? named)
  if (!isFarBetter(replies, best, own)) return null
  return {
    message: `The answers seem to be in another box convention: of ${plural(replies.length, 'answer')}, ${formatPercent(own.accuracy, 0)} are right as ${own.box}, and ${formatPercent(best.accuracy, 0)} as ${best.box}.`,
    problem: { code: 'misread', section, own: fitOf(replies, own, best), better: fitOf(replies, best) },
  }
}

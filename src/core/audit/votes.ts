import { answerOverlap, type Box, iou, isClick } from '../geometry/box.ts'
import { matchedOverlaps } from '../scoring/score.ts'

// Runs vote on a label: a right answer for it, and a wrong one for the object that it found instead.

export interface Answer {
  boxes: Box[]
  isRight: boolean
}

/** For each run its answer, or null where it gave none that could be scored. */
export type Answers = readonly (Answer | null)[]

/** In pixels. Two clicks have no overlap to compare. */
const NEAR_CLICKS = 25
/** The share of a run's mistakes that land on the one most likely wrong object. */
const ON_ONE_RIVAL = 0.5
const LEAST_WEIGHT = 0.3

function sameness(a: Box, b: Box): number {
  if (!a.isPoint && !b.isPoint) return iou(a, b)
  if (a.isPoint && b.isPoint) return Number(Math.hypot(a.x1 - b.x1, a.y1 - b.y1) <= NEAR_CLICKS)
  return a.isPoint ? answerOverlap(a, b) : answerOverlap(b, a)
}

function agree(a: readonly Box[], b: readonly Box[]): boolean {
  return matchedOverlaps(a, b, sameness).every((overlap) => overlap > 0.5)
}

const isRival = (answer: Answer | null | undefined): answer is Answer =>
  !!answer && !answer.isRight && answer.boxes.length > 0

/** Runs that gave one wrong answer. */
export interface Coalition {
  runs: number[]
  boxes: Box[]
  weight: number
}

/** How much each run's answer tells: more the better the run is, and less the more another's repeats it. */
export class Voters {
  readonly #weights: number[]
  readonly #likeness: number[][]

  constructor(runs: number, samples: readonly Answers[]) {
    const places = Array.from({ length: runs }, (_, run) => run)
    this.#weights = places.map((run) => {
      const given = samples.flatMap((answers) => answers[run] ?? [])
      const accuracy = (given.filter(({ isRight }) => isRight).length + 1) / (given.length + 2)
      // The odds of its answer, if that is the true object, against if it is a mistake.
      return Math.max(LEAST_WEIGHT, Math.log(accuracy / ((1 - accuracy) * ON_ONE_RIVAL)))
    })
    const disputed = samples.filter((answers) => answers.some(isRival))
    this.#likeness = places.map((a) => places.map((b) => (a === b ? 1 : sharedMistakes(disputed, a, b))))
  }

  /** Two copies of one run weigh what it does alone. */
  weightOf(runs: readonly number[]): number {
    const copiesOf = (run: number): number => runs.reduce((sum, other) => sum + (this.#likeness[run]?.[other] ?? 0), 0)
    return runs.reduce((sum, run) => sum + (this.#weights[run] as number) / copiesOf(run), 0)
  }

  forLabel(answers: Answers): number {
    return this.weightOf(answers.flatMap((answer, run) => (answer?.isRight ? run : [])))
  }

  /** The weightiest. Null where no run gave a wrong box. */
  against(answers: Answers): Coalition | null {
    return answers.filter(isRival).reduce<Coalition | null>((best, { boxes }) => {
      const runs = answers.flatMap((other, run) => (isRival(other) && agree(other.boxes, boxes) ? run : []))
      const weight = this.weightOf(runs)
      return weight > (best?.weight ?? 0) ? { runs, boxes, weight } : best
    }, null)
  }
}

/**
 * Of the mistakes of either, the share that both make alike. It is squared, since wrong labels make even unrelated runs
 * share some, while copies share nearly all.
 */
function sharedMistakes(samples: readonly Answers[], a: number, b: number): number {
  let [either, both] = [0, 0]
  for (const { [a]: first, [b]: second } of samples) {
    if (!first || !second || !(isRival(first) || isRival(second))) continue
    either++
    if (isRival(first) && isRival(second) && agree(first.boxes, second.boxes)) both++
  }
  return either > 0 ? (both / either) ** 2 : 0
}

/** How far an answer overlaps the label, for telling a loose box from another object. */
export function overlapWith(boxes: readonly Box[], truth: readonly Box[]): number {
  return boxes.some(isClick) ? 0 : Math.min(1, ...matchedOverlaps(boxes, truth))
}

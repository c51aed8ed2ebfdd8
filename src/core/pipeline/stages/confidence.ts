import { answerOverlap, type Box } from '../../geometry/box.ts'
import { type Candidate, type Confidence, valueIn } from '../trace.ts'
import { logSumOf, probabilityOf } from './terms.ts'
import { totalOf } from './weigh.ts'

/** Logistic fits on the development images: that such a thing is there, and what the ranking's support adds to a model's log-odds. */
const UNCHECKED = { present: { bias: 5.3, noun: 1.6 }, support: 0.5 }
/** The ranking is never surer of a box, or against it, than this allows. */
const DOUBT = 0.02
const SURE = 0.6

/** Its value ranks answers even where it is no calibrated chance. */
export type Rated = Confidence & { value: number }

export const NOT_FOUND: Rated = { value: 0, reading: 'not-found' }

export const nounOf = (candidate: Candidate): number => valueIn(candidate, 'noun', 'person') ?? 0
/** An expression that names no kind of thing is taken to mean something that is there. */
export const namesKind = (candidates: Candidate[]): boolean =>
  candidates.some((one) => valueIn(one, 'kind') !== undefined)

export function confidenceOf(present: number, picked: number): Rated {
  const value = present * picked
  return { value, reading: present < 0.5 ? 'not-found' : value < SURE ? 'unsure' : 'sure' }
}

/** The ranking's own chance that the target is where this box is. */
export function supportFor(box: Box, ranked: Candidate[]): number {
  const agreeing = ranked.filter((candidate) => answerOverlap(box, candidate.box) > 0.5)
  return agreeing.length > 0 ? Math.exp(logSumOf(agreeing.map(totalOf)) - logSumOf(ranked.map(totalOf))) : 0
}

export interface Chooser {
  /** How often it is right in general. */
  accuracy: number
  /** What it does about a target that is not there. `never` where all are taken to be there. */
  absence: 'never' | 'answers' | 'may-refuse'
}

/** Of a box that a model or an agent gave. */
export function confidenceInChoice(support: number, ranked: Candidate[], { accuracy, absence }: Chooser): Rated {
  const { present } = UNCHECKED
  // That it gave a box, when it could have refused, speaks for the thing being there.
  const unrefused = absence === 'may-refuse' ? -Math.log(1 - accuracy) : 0
  const isThere = present.bias + present.noun * Math.max(...ranked.map(nounOf)) + unrefused
  const agreement = Math.log((support + DOUBT) / (1 - support + DOUBT))
  const isTheOne = Math.log(accuracy / (1 - accuracy)) + UNCHECKED.support * agreement
  return confidenceOf(absence !== 'never' && namesKind(ranked) ? probabilityOf(isThere) : 1, probabilityOf(isTheOne))
}

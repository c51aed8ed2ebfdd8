import { answerOverlap, type Box } from '../../geometry/box.ts'
import { type Candidate, type Confidence, valueIn } from '../trace.ts'
import { logSumOf, probabilityOf } from './terms.ts'
import { totalOf } from './weigh.ts'

/** Logistic fits on the development pictures: that such a thing is there at all, and that the leader is then the one. */
const FITS = {
  2: { present: { bias: 7, noun: 1.35, crop: 0.3, scene: 0 }, picked: { bias: 0.15, lead: 0.73, noun: 0.26 } },
  3: { present: { bias: 8.9, noun: 1.12, crop: 0.45, scene: 0.23 }, picked: { bias: -0.15, lead: 0.85, noun: 0.17 } },
}
/** The same with no check, and what the ranking's support adds to the log-odds that a model is right. */
const UNCHECKED = { present: { bias: 5.3, noun: 1.6 }, support: 0.5 }
/** The ranking is never surer of a box, or against it, than this allows. */
const DOUBT = 0.02
/** A wider lead tells no more. */
const CLEAR_LEAD = 4
const SURE = 0.6

/** Its value ranks answers even where it is no calibrated chance. */
export type Rated = Confidence & { value: number }

export const NOT_FOUND: Rated = { value: 0, reading: 'not-found' }

const nounOf = (candidate: Candidate): number => valueIn(candidate, 'noun', 'person') ?? 0
/** A query that names no kind of thing is taken to mean something that is there. */
const namesKind = (candidates: Candidate[]): boolean => candidates.some((one) => valueIn(one, 'kind') !== undefined)

function confidenceOf(present: number, picked: number): Rated {
  const value = present * picked
  return { value, reading: present < 0.5 ? 'not-found' : value < SURE ? 'unsure' : 'sure' }
}

/** Of the evidence method's own answer. Undefined where no crop was matched. */
export function confidenceIn(
  winner: Candidate,
  lead: number,
  candidates: Candidate[],
  edition: keyof typeof FITS,
): Rated | undefined {
  const checked = candidates.filter((candidate) => valueIn(candidate, 'crop') !== undefined)
  if (checked.length === 0) return undefined
  const { present, picked } = FITS[edition]
  const best = (name: 'crop' | 'scene'): number => Math.max(...checked.map((one) => valueIn(one, name) ?? 0))
  const noun = Math.max(...candidates.map(nounOf))
  const isThere = present.bias + present.noun * noun + present.crop * best('crop') + present.scene * best('scene')
  const isTheOne = picked.bias + picked.lead * Math.min(lead, CLEAR_LEAD) + picked.noun * nounOf(winner)
  return confidenceOf(namesKind(candidates) ? probabilityOf(isThere) : 1, probabilityOf(isTheOne))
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

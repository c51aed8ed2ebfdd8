import { type Candidate, type Confidence, valueIn } from '../trace.ts'
import { probabilityOf } from './terms.ts'

/** Two logistic fits on the development pictures: that such a thing is there at all, and that the leader is then the one. */
const PRESENT = { bias: 7, noun: 1.35, crop: 0.3 }
const PICKED = { bias: 0.15, lead: 0.73, noun: 0.26 }
/** A wider lead tells no more. */
const CLEAR_LEAD = 4
const SURE = 0.6

export const NOT_FOUND: Confidence = { value: 0, reading: 'not-found' }

/** Undefined where no crop was matched. A query that names no kind of thing is taken to mean something that is there. */
export function confidenceIn(winner: Candidate, lead: number, candidates: Candidate[]): Confidence | undefined {
  if (valueIn(winner, 'crop') === undefined) return undefined
  const nounOf = (candidate: Candidate): number => valueIn(candidate, 'noun', 'person') ?? 0
  const noun = Math.max(...candidates.map(nounOf))
  const crop = Math.max(...candidates.flatMap((candidate) => valueIn(candidate, 'crop') ?? []))
  const namesKind = valueIn(winner, 'kind') !== undefined
  const present = namesKind ? probabilityOf(PRESENT.bias + PRESENT.noun * noun + PRESENT.crop * crop) : 1
  const picked = probabilityOf(PICKED.bias + PICKED.lead * Math.min(lead, CLEAR_LEAD) + PICKED.noun * nounOf(winner))
  const value = present * picked
  return { value, reading: present < 0.5 ? 'not-found' : value < SURE ? 'unsure' : 'sure' }
}

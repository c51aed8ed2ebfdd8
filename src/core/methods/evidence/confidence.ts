import { confidenceOf, namesKind, nounOf, type Rated } from '../../pipeline/stages/confidence.ts'
import { probabilityOf } from '../../pipeline/stages/terms.ts'
import { type Candidate, valueIn } from '../../pipeline/trace.ts'

/** Logistic fits on the development images: that such a thing is there at all, and that the leader is then the one. */
const FITS = {
  present: { bias: 8.9, noun: 1.12, crop: 0.45, scene: 0.23, person: 1.5 },
  picked: { bias: 0, lead: 0.84, noun: 0.24 },
}
/** A wider lead tells no more. */
const CLEAR_LEAD = 4

/** Undefined where no crop was matched. */
export function confidenceIn(winner: Candidate, lead: number, candidates: Candidate[]): Rated | undefined {
  const checked = candidates.filter((candidate) => valueIn(candidate, 'crop') !== undefined)
  if (checked.length === 0) return undefined
  const { present, picked } = FITS
  const best = (name: 'crop' | 'scene'): number => Math.max(...checked.map((one) => valueIn(one, name) ?? 0))
  const noun = Math.max(...candidates.map(nounOf))
  // Both models give a person lower logits than a thing that is as plainly there.
  const bias = present.bias + (valueIn(winner, 'person') === undefined ? 0 : present.person)
  const isThere = bias + present.noun * noun + present.crop * best('crop') + present.scene * best('scene')
  const isTheOne = picked.bias + picked.lead * Math.min(lead, CLEAR_LEAD) + picked.noun * nounOf(winner)
  return confidenceOf(namesKind(candidates) ? probabilityOf(isThere) : 1, probabilityOf(isTheOne))
}

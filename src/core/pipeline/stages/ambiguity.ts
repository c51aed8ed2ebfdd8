import { area, type Box, sharedArea } from '../../geometry/box.ts'
import { descriptionIn } from '../../language/description.ts'
import { parseExpression } from '../../language/expression.ts'
import { ANYONE, HUES } from '../../language/lexicon.ts'
import { isPerson } from '../../language/subject.ts'
import { hueOf } from '../../language/words.ts'
import type { Attempt } from '../attempt.ts'
import { type Candidate, isFromCheck, type Rival, sumOfTerms } from '../trace.ts'
import { nounOf, type Rated } from './confidence.ts'
import { hintsFor, type Lookalike } from './hints.ts'
import { match } from './match.ts'
import { logSumOf, scoreCandidates } from './terms.ts'

// The bounds were chosen on the development images.

/** The detector's logit for the noun: one of its kind is above `clear`, or above `least` and within `gap` of the leader. */
const KIND = { clear: -1.5, least: -3, gap: 1.5 }
/**
 * The points by which a rival may trail in its looks. The models see colours well, so a tie on other words is more often
 * their own blindness. "Woman" and "boy" describe too, and "person" does not.
 */
const LOOKS = { colour: 1, otherWords: 0.25, somePerson: 1.5, thing: 3.5 }
/** The models cannot weigh more words than this, and more words seldom fit two objects. */
const MOST_DESCRIBING = 2
/** A box with more of it in another is a part of that object, or a group that holds it. */
const SHARED = 0.65
/** Of the leader's area. Nobody means something so much smaller without saying so. */
const LEAST_AREA = 1 / 12
const MOST_FITTING = 10
const SURE_OF_HUE = 0.55

const isChecked = ({ terms = [] }: Candidate): boolean => terms.some(isFromCheck)
const pointsOf = ({ terms = [] }: Candidate, areFromCheck: boolean): number =>
  sumOfTerms(terms.filter((term) => isFromCheck(term) === areFromCheck))
const areApart = (a: Box, b: Box): boolean => sharedArea(a, b) <= SHARED * Math.min(area(a), area(b))

export function isOfKind(other: Candidate, leader: Candidate): boolean {
  const least = Math.min(KIND.clear, Math.max(KIND.least, nounOf(leader) - KIND.gap))
  return nounOf(other) >= least && area(other.box) >= LEAST_AREA * area(leader.box)
}

/** The check's points, and the detector's for what the expression says beyond its noun. */
function looksOf(candidate: Candidate, isDescribed: boolean): number {
  const query = isDescribed && candidate.terms?.find(({ name }) => name === 'query')
  return pointsOf(candidate, true) + (query ? query.weight * (query.value - nounOf(candidate)) : 0)
}

/** The separate objects that the words fit about as well as the leader, which comes first. */
function fittingAlike(leader: Candidate, candidates: Candidate[], noun: string, description: string[]): Candidate[] {
  const isDescribed = description.length > 0
  const allowed =
    LOOKS[isDescribed ? (description.some(hueOf) ? 'colour' : 'otherWords') : isPerson(noun) ? 'somePerson' : 'thing']
  function looksAlike(other: Candidate): boolean {
    if (!isDescribed && (ANYONE.has(noun) || !isChecked(other))) return true
    return (
      isChecked(other) === isChecked(leader) && looksOf(leader, isDescribed) - looksOf(other, isDescribed) < allowed
    )
  }
  const fitting = [leader]
  for (const other of candidates.toSorted((a, b) => pointsOf(b, false) - pointsOf(a, false)))
    if (isOfKind(other, leader) && fitting.every(({ box }) => areApart(box, other.box)) && looksAlike(other))
      fitting.push(other)
  return fitting.slice(0, MOST_FITTING)
}

/** By the matcher where it has checked the leader, and otherwise by the detector. */
async function withHues(attempt: Attempt, fitting: Candidate[], noun: string): Promise<Lookalike[]> {
  let logits: number[][]
  if (fitting.some(isChecked))
    logits = await match(attempt, fitting, HUES, { windows: fitting.map(() => attempt.picture), focused: false })
  else {
    const byHue = await scoreCandidates(
      attempt,
      HUES.map((hue) => `${hue} ${noun}`),
      fitting,
    )
    logits = fitting.map((_, at) => byHue.map((row) => row[at] as number))
  }
  return fitting.map(({ box }, at) => {
    const own = logits[at] as number[]
    const likeliest = HUES[own.indexOf(Math.max(...own))] as string
    return { box, likeliest, hue: Math.exp(Math.max(...own) - logSumOf(own)) >= SURE_OF_HUE ? likeliest : undefined }
  })
}

/**
 * The objects that the words fit alike, the leader first; none unless there are several. Only the words count: a large
 * object wins over a small one, but the expression has not picked it.
 */
export async function findLookalikes(attempt: Attempt, leader: Candidate): Promise<Rival[]> {
  const description = descriptionIn(attempt.query)
  if (!description || description.length > MOST_DESCRIBING) return []
  // By itself the detector can judge a colour, and no more.
  if (!isChecked(leader) && !description.every(hueOf)) return []
  const { subject } = parseExpression(attempt.query)
  if (subject === null && description.length === 0) return []
  const noun = subject ?? 'person'
  const fitting = fittingAlike(leader, attempt.trace.candidates, noun, description)
  if (fitting.length < 2) return []

  const named = description.map(hueOf).find(Boolean)
  const seen = await withHues(attempt, fitting, noun)
  // A check has weighed the colour already, and closer up.
  const alike = named && !isChecked(leader) ? seen.filter(({ likeliest }) => likeliest === named) : seen
  if (alike.length < 2 || alike[0] !== seen[0]) return []
  return alike.map((own) => {
    const others = alike.filter((other) => other !== own)
    return { box: own.box, hints: hintsFor(named ? { ...own, hue: undefined } : own, others, attempt.picture) }
  })
}

/** Where the answer is one of several that fit alike, it has no better chance than any of them. */
export function amongLookalikes(rated: Rated, [own, ...rivals]: Rival[]): Rated {
  if (!own || rated.reading === 'not-found') return rated
  return { value: Math.min(rated.value, 1 / (1 + rivals.length)), reading: 'ambiguous', rivals, hints: own.hints }
}

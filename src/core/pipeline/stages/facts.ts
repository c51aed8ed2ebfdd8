import type { Attempt } from '../attempt.ts'
import { type Candidate, valueIn } from '../trace.ts'
import { placeOf } from './placement.ts'
import { probabilityOf } from './terms.ts'
import { bestFirst } from './weigh.ts'

const third = (fraction: number, names: string[]): string => names[Math.min(2, Math.floor(fraction * 3))] as string

/** What the ranking and the checks found of a candidate, in words for the selector. */
export function factsOf(attempt: Attempt, candidate: Candidate): string {
  const { candidates } = attempt.trace
  const across = ({ box }: Candidate): number => placeOf(box, attempt.picture).x
  const { x, y } = placeOf(candidate.box, attempt.picture)
  const kind = candidates.filter(({ concept }) => concept === candidate.concept)
  const fromLeft = 1 + kind.filter((other) => across(other) < x).length
  const crop = valueIn(candidate, 'crop')
  const facts = [
    `at the ${third(y, ['top', 'middle', 'bottom'])} ${third(x, ['left', 'centre', 'right'])}`,
    kind.length > 1 && `${candidate.concept} ${fromLeft} of ${kind.length} from the left`,
    `detector ${probabilityOf(valueIn(candidate, 'query') ?? 0).toFixed(2)}`,
    crop !== undefined && `check ${probabilityOf(crop).toFixed(2)}`,
  ]
  return `Evidence: ${facts.filter(Boolean).join(', ')}.`
}

/** The candidate that the evidence method would choose. */
export function leaderOf({ trace }: Attempt): Candidate {
  const checked = trace.candidates.filter((candidate) => valueIn(candidate, 'crop') !== undefined)
  return bestFirst(checked.length > 0 ? checked : trace.candidates)[0] as Candidate
}

import type { Attempt } from '../attempt.ts'
import { type Candidate, sumOfTerms } from '../trace.ts'

export const totalOf = (candidate: Candidate): number => sumOfTerms(candidate.terms ?? [])

export const bestFirst = (candidates: Candidate[]): Candidate[] =>
  candidates.toSorted((a, b) => totalOf(b) - totalOf(a))

/** Of ranked candidates. A check costs far more than all the rest, and seldom overturns a clear lead. */
export function finalistsOf({ config, trace }: Attempt): Candidate[] {
  const ranked = bestFirst(trace.candidates)
  const lead = totalOf(ranked[0] as Candidate)
  return ranked
    .slice(0, Math.max(1, config.evidence.checked))
    .filter((candidate) => lead - totalOf(candidate) <= config.evidence.margin)
}

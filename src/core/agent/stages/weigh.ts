import type { Attempt } from '../attempt.ts'
import type { Config } from '../config.ts'
import type { Course, Step } from '../method.ts'
import { type Candidate, sumOfTerms } from '../trace.ts'
import { checkFinalists } from './check.ts'
import { rankCandidates } from './rank.ts'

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

export function planWeighing({ evidence }: Config): Step[] {
  const check: Step = { stage: 'check', models: ['checker'], prompts: ['checkDescribe', 'checkQuestion'] }
  return [{ stage: 'rank', models: ['detector'], settings: ['evidence'] }, ...(evidence.checked > 1 ? [check] : [])]
}

/** For a model that is told what the evidence method finds. */
export async function gatherEvidence(attempt: Attempt, { enter }: Course): Promise<void> {
  enter('rank')
  await rankCandidates(attempt)
  enter('check')
  await checkFinalists(attempt, finalistsOf(attempt))
}

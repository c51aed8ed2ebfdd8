import type { Config } from '../../config/config.ts'
import type { Attempt } from '../attempt.ts'
import type { Course, Step } from '../method.ts'
import { type Candidate, sumOfTerms } from '../trace.ts'
import { matchInContext } from './match.ts'
import { rank } from './rank.ts'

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

export const RANKING_STEP: Step = { stage: 'rank', models: ['detector'], settings: ['evidence'], of: 'evidence' }

export function planWeighing({ evidence }: Config): Step[] {
  return evidence.checked > 0 ? [RANKING_STEP, { stage: 'check', models: ['matcher'] }] : [RANKING_STEP]
}

/** A lone finalist is checked too, since the confidence needs it. */
export async function check(attempt: Attempt, finalists: Candidate[]): Promise<void> {
  if (attempt.config.evidence.checked > 0) await matchInContext(attempt, finalists)
}

/** For a model that is told what the evidence method finds. */
export async function gatherEvidence(attempt: Attempt, { enter }: Course): Promise<void> {
  enter('rank')
  await rank(attempt)
  enter('check')
  await check(attempt, finalistsOf(attempt))
}

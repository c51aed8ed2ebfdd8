import type { Config } from '../../config/config.ts'
import type { Attempt } from '../attempt.ts'
import type { Course, Step } from '../method.ts'
import { type Candidate, sumOfTerms } from '../trace.ts'
import { checkFinalists } from './check.ts'
import { matchCrops, matchInContext } from './match.ts'
import { rankCandidates } from './rank.ts'
import { rankAsInEdition1 } from './rank-edition-1.ts'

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

export const RANKING_STEP: Step = { stage: 'rank', models: ['detector'], settings: ['evidence'] }

export function planWeighing({ evidence }: Config): Step[] {
  const check: Step | false =
    evidence.edition === 1
      ? evidence.checked > 1 && { stage: 'check', models: ['checker'], prompts: ['checkDescribe', 'checkQuestion'] }
      : evidence.checked > 0 && { stage: 'check', models: ['matcher'] }
  return check ? [RANKING_STEP, check] : [RANKING_STEP]
}

export function rank(attempt: Attempt): Promise<void> {
  return attempt.config.evidence.edition === 1 ? rankAsInEdition1(attempt) : rankCandidates(attempt)
}

/** Later editions check a lone finalist too, since the confidence needs it. */
export async function check(attempt: Attempt, finalists: Candidate[]): Promise<void> {
  const { edition, checked } = attempt.config.evidence
  if (edition === 1) await checkFinalists(attempt, finalists)
  else if (checked > 0) await (edition === 2 ? matchCrops : matchInContext)(attempt, finalists)
}

/** For a model that is told what the evidence method finds. */
export async function gatherEvidence(attempt: Attempt, { enter }: Course): Promise<void> {
  enter('rank')
  await rank(attempt)
  enter('check')
  await check(attempt, finalistsOf(attempt))
}

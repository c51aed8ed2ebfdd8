import { BLAME_TEXT } from '../scoring/failure-text.ts'
import { BLAMES, type Blame } from '../scoring/score.ts'
import type { Diagnosis } from './diagnosis.ts'

export interface FunnelStep {
  label: string
  /** The samples left before and after the step. */
  from: number
  to: number
  kind: 'level' | 'loss' | 'part'
  /** Not for a level, or for a step of another system's. */
  blame?: Blame
  /** For a part of the wrong picks: whether the oracle got them right. */
  isMended?: boolean
}

interface Losses {
  scored: number
  correct: number
  blame: Partial<Record<Blame, number>>
  lostAt: Record<string, number>
}

/** From all samples down to the correct ones, by blame or by a system's own steps. */
export function funnelOf(losses: Losses, byOwnSteps: boolean, diagnosis: Diagnosis | null | undefined): FunnelStep[] {
  const steps: FunnelStep[] = [{ label: 'All samples', from: losses.scored, to: 0, kind: 'level' }]
  const counts: { label: string; count: number; blame?: Blame }[] = byOwnSteps
    ? Object.entries(losses.lostAt).map(([label, count]) => ({ label, count }))
    : BLAMES.map((blame) => ({ label: BLAME_TEXT[blame].label, count: losses.blame[blame] ?? 0, blame }))
  let from = losses.scored
  for (const { count, ...named } of counts.filter(({ count }) => count > 0)) {
    steps.push({ ...named, from, to: from - count, kind: 'loss' })
    if (named.blame === 'wrong-pick' && diagnosis) {
      const between = from - diagnosis.badDescription
      const part = { ...named, kind: 'part' } as const
      steps.push(
        { ...part, label: 'Bad description', from, to: between, isMended: true },
        { ...part, label: 'Bad reasoning', from: between, to: between - diagnosis.badReasoning, isMended: false },
      )
    }
    from -= count
  }
  return [...steps, { label: 'Correct', from: losses.correct, to: 0, kind: 'level' }]
}

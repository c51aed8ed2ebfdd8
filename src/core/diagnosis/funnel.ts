import { BLAME_TEXT, MISS_TEXT } from '../scoring/failure-text.ts'
import { MISSES, type Miss } from '../scoring/miss.ts'
import { BLAMES, type Blame } from '../scoring/score.ts'
import type { Diagnosis } from './diagnosis.ts'

export interface FunnelStep {
  label: string
  /** The samples left before and after the step. */
  from: number
  to: number
  kind: 'level' | 'loss' | 'part'
  /** A loss has one of these two, unless it is at a step of another system's. */
  blame?: Blame
  miss?: Miss
  /** For a part of the wrong picks: whether the oracle got them right. */
  isMended?: boolean
}

interface Losses {
  scored: number
  correct: number
  blame: Partial<Record<Blame, number>>
  miss: Partial<Record<Miss, number>>
  lostAt: Record<string, number>
}

type LostBy = 'blame' | 'lostAt' | 'miss'

function countsOf(losses: Losses, by: LostBy): (Pick<FunnelStep, 'label' | 'blame' | 'miss'> & { count: number })[] {
  if (by === 'lostAt') return Object.entries(losses.lostAt).map(([label, count]) => ({ label, count }))
  if (by === 'miss')
    return MISSES.map((miss) => ({ label: MISS_TEXT[miss].label, count: losses.miss[miss] ?? 0, miss }))
  return BLAMES.map((blame) => ({ label: BLAME_TEXT[blame].label, count: losses.blame[blame] ?? 0, blame }))
}

/** From all samples down to the correct ones, by blame, by a system's own steps, or by the kinds of miss. */
export function funnelOf(losses: Losses, by: LostBy, diagnosis: Diagnosis | null | undefined): FunnelStep[] {
  const steps: FunnelStep[] = [{ label: 'All samples', from: losses.scored, to: 0, kind: 'level' }]
  let from = losses.scored
  for (const { count, ...named } of countsOf(losses, by).filter(({ count }) => count > 0)) {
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

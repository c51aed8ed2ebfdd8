import { Check, Clock, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { BLAME_TEXT, isBlameless, MISS_TEXT } from '../../core/scoring/failure-text.ts'
import type { Miss } from '../../core/scoring/miss.ts'
import type { Blame, Outcome } from '../../core/scoring/score.ts'
import { Badge } from './Badge.tsx'

export { BLAME_TEXT, MISS_TEXT }

interface VerdictProps {
  result: { outcome: Outcome; correct: boolean | null; blame: Blame | null; miss?: Miss | null }
}

/** Correct, the blame, pending or unscored: in words and an icon as well as in colour. */
export function Verdict({ result: { outcome, correct, blame, miss } }: VerdictProps): ReactNode {
  if (outcome === 'pending') return <Badge icon={Clock}>Pending</Badge>
  if (correct === null && outcome !== 'error')
    return <Badge title="There is no ground-truth box to score against">Unscored</Badge>
  if (correct) {
    return (
      <Badge tone="good" icon={Check}>
        Correct
      </Badge>
    )
  }
  const { label, meaning } = isBlameless(blame) && miss ? MISS_TEXT[miss] : BLAME_TEXT[blame ?? 'error']
  return (
    <Badge tone="bad" icon={X} title={meaning}>
      {label}
    </Badge>
  )
}

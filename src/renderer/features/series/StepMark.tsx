import { Check, Minus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatCount } from '../../ui/index.ts'

export function StepMark({ step, correct }: { step: number; correct: boolean | null | undefined }): ReactNode {
  const [Icon, tone, verdict] =
    correct == null ? [Minus, 'neutral', 'unscored'] : correct ? [Check, 'good', 'correct'] : [X, 'bad', 'wrong']
  const label = `Step ${formatCount(step)}: ${verdict}`
  return (
    <span className={`step-mark tone-${tone}`} role="img" aria-label={label} title={label}>
      <Icon aria-hidden />
    </span>
  )
}

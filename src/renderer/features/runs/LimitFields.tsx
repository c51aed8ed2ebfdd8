import type { ReactNode } from 'react'
import type { Settings } from '../../../core/config/settings.ts'
import { NumberField } from '../../ui/index.ts'
import '../settings/settings.css'

type Limits = Settings['limits']

interface Props {
  value: Limits
  /** An agent has no price. */
  isForAgent: boolean
  description?: string
  onChange(value: Limits): void
}

export function LimitFields({ value, isForAgent, description, onChange }: Props): ReactNode {
  const field = (label: string, key: keyof Limits): ReactNode => (
    <NumberField
      label={label}
      placeholder="None"
      description={description}
      isWhole={key === 'tokens'}
      above={0}
      value={value[key] ?? undefined}
      onChange={(cap) => onChange({ ...value, [key]: cap ?? null })}
    />
  )
  return (
    <div className="field-pair">
      {field('Token cap', 'tokens')}
      {!isForAgent && field('Cost cap', 'cost')}
    </div>
  )
}

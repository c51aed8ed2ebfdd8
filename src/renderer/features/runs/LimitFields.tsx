import type { ReactNode } from 'react'
import type { Settings } from '../../../core/agent/settings.ts'
import { NumberField } from '../../ui/index.ts'

type Limits = Settings['limits']

export function LimitFields({ value, onChange }: { value: Limits; onChange(value: Limits): void }): ReactNode {
  const field = (label: string, key: keyof Limits, maximumFractionDigits: number): ReactNode => (
    <NumberField
      label={label}
      placeholder="None"
      minValue={10 ** -maximumFractionDigits}
      formatOptions={{ maximumFractionDigits }}
      value={value[key] ?? Number.NaN}
      onChange={(cap) => onChange({ ...value, [key]: Number.isNaN(cap) ? null : cap })}
    />
  )
  return (
    <div className="field-pair">
      {field('Token cap', 'tokens', 0)}
      {field('Cost cap', 'cost', 4)}
    </div>
  )
}

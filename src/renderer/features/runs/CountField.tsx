import type { ReactNode } from 'react'
import { TextField } from '../../ui/index.ts'

interface Props {
  label: string
  placeholder?: string
  description?: ReactNode
  /** Undefined while it is empty. */
  value: number | undefined
  onChange(value: number | undefined): void
}

const MOST_DIGITS = 9

/** A whole number that counts at each key, where a number field would leave an estimate stale until it is left. */
export function CountField({ value, onChange, ...rest }: Props): ReactNode {
  const change = (text: string): void => {
    const digits = text.replace(/\D/g, '').slice(0, MOST_DIGITS)
    onChange(digits ? Number(digits) : undefined)
  }
  return <TextField {...rest} inputMode="numeric" value={value?.toString() ?? ''} onChange={change} />
}

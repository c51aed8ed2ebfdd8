import { type KeyboardEvent, type ReactNode, useState } from 'react'
import { type NumberRules, readTypedNumber } from '../../core/typed-number.ts'
import type { FieldProps } from './Field.tsx'
import { TextField } from './TextField.tsx'

interface Props extends FieldProps, NumberRules {
  placeholder?: string
  isRequired?: boolean
  /** Undefined while it is empty. */
  value: number | undefined
  onChange(value: number | undefined): void
  /** It counts once the field is left or Enter is pressed, and not at each key. */
  waitsForEnd?: boolean
}

const STEPS: Record<string, number> = { ArrowUp: 1, ArrowDown: -1 }

/** What is no number, or is out of range, stays as it was typed and keeps its form from being sent. It is never adjusted. */
export function NumberField({
  value,
  onChange,
  isWhole,
  min,
  above,
  max,
  waitsForEnd,
  error,
  ...field
}: Props): ReactNode {
  const [typed, setTyped] = useState<{ text: string; over: number | undefined }>()
  const read = (text: string): number | string | undefined =>
    text.trim() ? readTypedNumber(text, { isWhole, min, above, max }) : undefined
  // A value from outside replaces what was typed.
  const own = typed && [typed.over, read(typed.text)].includes(value) ? typed.text : undefined
  const text = own ?? value?.toString() ?? ''
  const meant = read(text)

  function change(next: string, counts = !waitsForEnd): void {
    const number = read(next)
    const isTaken = counts && typeof number !== 'string'
    setTyped({ text: next, over: isTaken ? number : value })
    if (isTaken && number !== value) onChange(number)
  }
  function finish(): void {
    if (own === undefined || typeof meant === 'string') return
    if (meant !== value) onChange(meant)
    setTyped(undefined)
  }
  function onKeyDown(event: KeyboardEvent & { continuePropagation(): void }): void {
    const step = STEPS[event.key]
    if (step && typeof meant === 'number' && typeof read(`${meant + step}`) === 'number') {
      event.preventDefault()
      change(`${Number((meant + step).toPrecision(12))}`, true)
      return
    }
    if (event.key === 'Enter') finish()
    event.continuePropagation()
  }
  return (
    <TextField
      {...field}
      inputMode={isWhole ? 'numeric' : 'decimal'}
      autoComplete="off"
      value={text}
      error={typeof meant === 'string' ? meant : error}
      onChange={change}
      onBlur={finish}
      onKeyDown={onKeyDown}
    />
  )
}

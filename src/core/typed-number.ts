import { formatCount } from './format.ts'

export interface NumberRules {
  isWhole?: boolean | undefined
  min?: number | undefined
  /** It must exceed this. */
  above?: number | undefined
  max?: number | undefined
}

const GROUPED = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/
const PLAIN = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i

/** A number as people type it, with a decimal comma or with groups of thousands. A text is why it is refused. */
export function readTypedNumber(typed: string, { isWhole, min, above, max }: NumberRules = {}): number | string {
  const text = typed.trim().replace(/(?<=\d)[\s'](?=\d{3}(\D|$))/g, '')
  const isGrouped = GROUPED.test(text)
  if (isGrouped && !isWhole && /^[^,.]*,\d{3}$/.test(text))
    return `Write ${text.replace(',', '')} or ${text.replace(',', '.')}`
  const plain = isGrouped ? text.replaceAll(',', '') : text.replace(',', '.')
  const value = PLAIN.test(plain) ? Number(plain) : Number.NaN
  if (!Number.isFinite(value)) return 'Enter a number'
  // "1.000" is a thousand in much of the world.
  if (isWhole && (!Number.isSafeInteger(value) || /\.\d{3}$/.test(plain))) return 'Enter a whole number'
  if (min !== undefined && value < min) return `Enter ${formatCount(min)} or more`
  if (above !== undefined && value <= above) return `Enter more than ${formatCount(above)}`
  return max !== undefined && value > max ? `Enter ${formatCount(max)} or less` : value
}

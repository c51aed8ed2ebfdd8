import { z } from 'zod'

/** What a user's row holds beyond the fields that Groundscope knows. */
export const fieldsSchema = z.record(z.string(), z.unknown())
export type Fields = z.infer<typeof fieldsSchema>

/** "Bbox XYWH " names the field `bbox_xywh`. */
export function fieldName(written: string): string {
  return written
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_')
}

export function knownIn({ shape }: z.ZodObject, ...more: string[]): ReadonlySet<string> {
  return new Set([...Object.keys(shape), ...more])
}

/** Under their names as written. Undefined when there is none. */
export function furtherFields(row: object, known: ReadonlySet<string>): Fields | undefined {
  const names = Object.keys(row).filter((name) => !known.has(name) && !known.has(fieldName(name)))
  return names.length > 0 ? Object.fromEntries(names.map((name) => [name, (row as Fields)[name]])) : undefined
}

const LONGEST_VALUE = 200
const MOST_FIELDS = 50

/** The fields that can be filtered and grouped by: numbers, flags and short texts, each as text. */
export function plainFields(fields: Fields | null | undefined): [name: string, value: string][] {
  return Object.entries(fields ?? {})
    .filter(([name, value]) => typeof value !== 'object' && !name.includes('=') && `${value}`.length <= LONGEST_VALUE)
    .slice(0, MOST_FIELDS)
    .map(([name, value]) => [name, `${value}`])
}

const STEPS = [1, 2, 5, 10]

/** A number's range on the scale 1, 2, 5, 10, such as "0.2..0.5", which holds its lower end. Null for other text. */
export function rangeOf(text: string): string | null {
  const value = text.trim() === '' ? Number.NaN : Number(text)
  if (!Number.isFinite(value)) return null
  if (value <= 0) return value === 0 ? '0..0' : '..0'
  const [digits, power] = value.toExponential().split('e')
  const upper = STEPS.findIndex((step) => step > Number(digits))
  return [STEPS[upper - 1], STEPS[upper]].map((step) => Number(`${step}e${power}`)).join('..')
}

export function isRange(value: string): boolean {
  return /^[\d.e+-]*\.\.[\d.e+-]+$/.test(value)
}

/** How a field with so many values is offered: by each of them, by ranges, or not at all, as an id is. */
export function groupingOf(distinctValues: number, isNumeric: boolean): 'value' | 'range' | null {
  if (isNumeric) return distinctValues > 20 ? 'range' : 'value'
  return distinctValues > 500 ? null : 'value'
}

/** A filter names a field's value as "name=value". */
export function splitCondition(condition: string): [name: string, value: string] {
  const [name = '', ...value] = condition.split('=')
  return [name, value.join('=')]
}

export function valueInWords(value: string): string {
  if (!isRange(value)) return value || 'Empty'
  return { '0..0': '0', '..0': 'Below 0' }[value] ?? value.replace('..', ' to ')
}

/** Of numbers or their ranges. Other texts are all equal. */
export function inNumberOrder(a: string, b: string): number {
  const start = (value: string): number => (value === '..0' ? -1 : Number(value.split('..')[0]))
  return start(a) - start(b) || 0
}

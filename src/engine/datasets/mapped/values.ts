import { MAX_BOXES, MAX_TARGETS } from '../../../core/answers/answer.ts'
import { writtenIn } from '../../../core/answers/box-text.ts'
import type { Written } from '../../../core/answers/conventions.ts'
import { readSegmentation } from '../../../core/answers/segmentation.ts'
import { InputError, messageOf } from '../../../core/errors.ts'
import { isBranch, unpacked, valueInBrief } from '../../../core/mapping/paths.ts'
import { isPackedImage } from '../../../core/mapping/propose.ts'
import type { Segmentation } from '../../../core/sample.ts'
import { MAX_TEXT_LENGTH } from '../files/read.ts'
import type { Row } from '../files/rows.ts'
import { MAYBE_THOUSANDS } from '../files/table.ts'

// A value of a user's row, as the type that its field needs. Null is no value.

/** A value, and where it was found. */
export interface Cell {
  value: unknown
  row: Row
  path: string
}

export function wrong({ value, row, path }: Cell, expected: string): InputError {
  return new InputError(
    `${row.where}: "${path}" is ${value === null && row.table ? 'empty' : valueInBrief(value)}, but ${expected}.`,
  )
}

/** What spreadsheets, pandas and R write for no value. */
const NO_VALUE = /^(#?n\/?a|nan|null|none|-|)$/i
const isNothing = (value: unknown): boolean =>
  value == null || (typeof value === 'string' && NO_VALUE.test(value.trim()))

/** A list of one stands for its item. */
const single = (value: unknown): unknown => (Array.isArray(value) && value.length === 1 ? value[0] : value)

export function textIn(cell: Cell, value = single(cell.value)): string | null {
  if (value == null) return null
  if (typeof value !== 'string' && !Number.isSafeInteger(value)) throw wrong(cell, 'expected a text')
  const text = String(value).trim()
  if (text.length > MAX_TEXT_LENGTH) throw wrong(cell, `the limit is ${MAX_TEXT_LENGTH} characters`)
  return text || null
}

/** With three decimals, the point might part thousands. */
const PLAIN_NUMBER = /^\d{1,9}(\.\d\d?)?$/

export function numberIn(cell: Cell, value = cell.value): number | null {
  if (typeof value === 'number') return Number.isFinite(value) ? value : null
  if (typeof value === 'string' && PLAIN_NUMBER.test(value)) return Number(value)
  if (isNothing(value)) return null
  const written = typeof value === 'string' ? value.trim().replace('\u2212', '-') : ''
  if (MAYBE_THOUSANDS.test(written) && !written.includes((cell.row.table ? cell.row.table.decimalMark() : '.') ?? '?'))
    throw wrong(cell, `${written} may be a decimal or thousands. Write numbers without separators`)
  const plain = written.replace(',', '.')
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) || !Number.isFinite(Number(plain)))
    throw wrong(cell, 'that is not a number')
  return Number(plain)
}

export function sideIn(cell: Cell): number | null {
  const side = numberIn(cell)
  if (side !== null && side <= 0) throw wrong(cell, "an image's side is above zero")
  return side
}

/** The value is something else altogether, such as an error's text. */
export class NoBoxError extends InputError {}

export type BoxRole = 'truth' | 'answer'

/**
 * The boxes (`count` 4) or points (2) of a value: numbers, two corners, named numbers, a text that holds such, or a list
 * of those. An answer with a number missing is no answer, and such a ground-truth box is refused.
 */
export function writtenOf(cell: Cell, count: 2 | 4, role: BoxRole): Written[] | null {
  // By far the most usual, and worth sparing the rest.
  if (Array.isArray(cell.value) && cell.value.length === count && cell.value.every(Number.isFinite))
    return [{ numbers: cell.value }]
  const most = role === 'truth' ? MAX_TARGETS : MAX_BOXES
  const refuse = (): never => {
    const error = wrong(cell, `expected ${count === 4 ? 'four' : 'two'} numbers, or a list of at most ${most} such`)
    const isMalformed = typeof cell.value === 'object' || /\d\D+\d+\D+\d+\D+\d/.test(`${cell.value}`)
    throw isMalformed ? error : new NoBoxError(error.message)
  }
  const read = (written: unknown, depth: number): (Written | null)[] => {
    const value = unpacked(written)
    if (isNothing(value)) return [null]
    if (!Array.isArray(value)) {
      const text = typeof value === 'string' ? value : isBranch(value) ? JSON.stringify(value) : ''
      return (
        writtenIn(text, count === 4 ? 'pixels:xyxy' : 'pixels:xy') ??
        (/\b(nan|None|null)\b/.test(text) ? [null] : refuse())
      )
    }
    const isCorners = count === 4 && value.length === 2 && value.every((one) => Array.isArray(one) && one.length === 2)
    const flat: unknown[] = isCorners ? value.flat() : value
    if (
      flat.length === count &&
      flat.every((one) => one === null || typeof one !== 'object') &&
      !flat.some(holdsSeveral)
    ) {
      const numbers = flat.map((one) => numberIn(cell, one))
      if (role === 'truth' && numbers.includes(null) && numbers.some((number) => number !== null))
        throw wrong(cell, 'a ground-truth box needs all four of its numbers')
      return [numbers.includes(null) ? null : { numbers: numbers as number[] }]
    }
    if (depth > 1 || value.length > most || value.some((one) => typeof one === 'number')) refuse()
    return value.flatMap((one) => read(one, depth + 1))
  }
  const found = read(cell.value, 0)
  if (found.length > most) refuse()
  if (role === 'truth' && found.includes(null) && found.some(Boolean)) refuse()
  return found.includes(null) ? null : (found as Written[])
}

const holdsSeveral = (value: unknown): boolean => typeof value === 'string' && /^\s*[[({<]/.test(value)

export function outlineIn(cell: Cell): Segmentation | null {
  const value = unpacked(cell.value)
  if (isNothing(value)) return null
  try {
    const outline = readSegmentation(value)
    if (outline !== undefined) return outline
  } catch (error) {
    throw new InputError(`${cell.row.where}: ${messageOf(error)}`)
  }
  throw wrong(cell, 'expected COCO polygons or RLE')
}

/** The bytes of an image that a row holds itself. */
export function packedImageIn({ value: written }: Cell): Uint8Array | null {
  const value = single(written)
  const data = isBranch(value) ? value.bytes : value
  if (data instanceof Uint8Array) return data
  return typeof data === 'string' && isPackedImage(data)
    ? Buffer.from(data.slice(data.indexOf(',') + 1), 'base64')
    : null
}

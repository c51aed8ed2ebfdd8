import { z } from 'zod'
import { fieldName } from '../../../core/answers/fields.ts'
import { InputError } from '../../../core/errors.ts'
import { isRecord } from '../../../core/is-record.ts'
import type { Nested } from '../../../core/mapping/paths.ts'

export interface TableFacts {
  /** Null where the table does not show it. */
  decimalMark(): string | null
}

/** One record of a user's file. */
export interface Row extends Nested {
  /** Set where its values are cells, and so all text. */
  table?: TableFacts | undefined
  /** The file and the place in it, to begin a message with. */
  where: string
}

export const quadSchema = z.tuple([z.number(), z.number(), z.number(), z.number()], { error: 'expected four numbers' })

/** XML has a list only where an element comes twice. */
export function listSchema<Item extends z.ZodType>(item: Item) {
  return z.preprocess((value) => [value ?? []].flat(), z.array(item)).default([])
}

export function hasFields(value: unknown, ...fields: string[]): boolean {
  return isRecord(value) && fields.every((field) => field in value)
}

export function rowsOf(list: unknown, path: string): Row[] {
  if (!Array.isArray(list)) throw new InputError(`${path} should hold a list of rows.`)
  return list.map((value, index) => ({ value, where: `${path}, row ${index + 1}` }))
}

export function parseRow<Schema extends z.ZodType>(schema: Schema, { value, where }: Row): z.output<Schema> {
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  const { path, message } = parsed.error.issues[0] as z.core.$ZodIssue
  const found = path.reduce<unknown>((parent, key) => (parent as Record<PropertyKey, unknown> | null)?.[key], value)
  const field = path.length > 0 ? `"${path.join('.')}"` : 'the row'
  const reason = message.replace('Invalid input: ', '')
  throw new InputError(`${where}: ${field} ${found === undefined ? 'is missing' : `is wrong (${reason})`}.`)
}

export function withPlainFieldNames({ value, where }: Row): Row {
  if (!isRecord(value)) return { value, where }
  return { value: Object.fromEntries(Object.entries(value).map(([key, field]) => [fieldName(key), field])), where }
}

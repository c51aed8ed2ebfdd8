import { z } from 'zod'
import { type Prompt, placeholdersOf, SHARED_PROMPTS } from '../config/prompts.ts'
import { requireNoRetiredKey } from '../config/retired.ts'
import { type PromptName, type Settings, SHARED_SECTIONS } from '../config/settings.ts'
import { InputError } from '../errors.ts'
import { isRecord } from '../is-record.ts'
import { findMethod, METHODS } from './index.ts'

export const PROMPTS: Record<PromptName, Prompt> = Object.assign(
  {},
  ...METHODS.map(({ prompts }) => prompts),
  SHARED_PROMPTS,
)

function promptSchema({ text }: Prompt): z.ZodDefault<z.ZodString> {
  const known = placeholdersOf(text)
  return z
    .string()
    .min(1)
    .refine(
      (template) => placeholdersOf(template).every((placeholder) => known.includes(placeholder)),
      `unknown placeholder; this prompt takes ${known.map((placeholder) => `{${placeholder}}`).join(', ') || 'none'}`,
    )
    .default(text)
}

const promptSchemas = Object.entries(PROMPTS).map(([name, prompt]) => [name, promptSchema(prompt)])

/** The shared sections with those of every method, as `Settings` has their types. */
const settingsSchema = z.strictObject(
  Object.assign({}, SHARED_SECTIONS, ...METHODS.map(({ settings }) => settings), {
    prompts: z.strictObject(Object.fromEntries(promptSchemas)).prefault({}),
  }),
) as unknown as z.ZodType<Settings>

/** For what a user gives: an unknown key or a value out of range is refused by name. */
export function parseSettings(value: unknown): Settings {
  requireNoRetiredKey(value)
  const parsed = settingsSchema.safeParse(value)
  if (parsed.success) return parsed.data
  const faults = parsed.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '))
  throw new InputError(`The config is not valid. ${faults.join('; ')}`)
}

export const DEFAULT_SETTINGS: Readonly<Settings> = parseSettings({})

/** Deletes as much of the path as there is. */
function drop(value: Record<string, unknown>, [name, ...rest]: PropertyKey[]): void {
  const inner = value[String(name)]
  if (isRecord(inner) && rest.length > 0 && Object.hasOwn(inner, String(rest[0]))) drop(inner, rest)
  else delete value[String(name)]
}

/** What a new run takes over from stored settings. Whatever this version does not take gives way to the default. */
export function carriedOver(stored: object): Settings {
  const kept: Record<string, unknown> = JSON.parse(JSON.stringify({ ...stored }))
  if (!findMethod(String(kept.method))) delete kept.method
  for (;;) {
    const { data, error } = settingsSchema.safeParse(kept)
    if (data) return data
    const [issue] = error.issues as [z.core.$ZodIssue]
    if (issue.code === 'unrecognized_keys') for (const key of issue.keys) drop(kept, [...issue.path, key])
    else drop(kept, issue.path)
  }
}

import { InputError } from '../errors.ts'
import { valueAt } from './overlay.ts'

/** Documented keys that are gone. */
const KEYS = [
  'evidence.edition',
  'marks.edition',
  'evidence.weights.yes',
  'evidence.weights.likelihood',
  'prompts.checkQuestion',
  'prompts.checkDescribe',
  'prompts.selectMarks',
]

export function retired(cause: string): InputError {
  return new InputError(`${cause} See "Upgrade steps" in CHANGELOG.md.`)
}

export function requireNoRetiredKey(settings: unknown): void {
  const named = KEYS.filter((key) => valueAt(settings, key) !== undefined)
  if (named.length > 0) throw retired(`Only today's methods run, so take this out of the config: ${named.join(', ')}.`)
  if (valueAt(settings, 'select.form') === 'marks')
    throw retired('select.form=marks is gone. Set method=marks instead.')
}

import { InputError } from '../errors.ts'
import { valueAt } from './overlay.ts'

const ONLY_TODAYS = "Only today's methods run, so take it out."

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

export function retired(name: string, advice: string): InputError {
  return new InputError(`${name} is gone. ${advice} See "Upgrade steps" in CHANGELOG.md.`)
}

export function requireNoRetiredKey(settings: unknown): void {
  const named = KEYS.filter((key) => valueAt(settings, key) !== undefined)
  if (named.length > 0) throw retired(named.length > 1 ? `Each of ${named.join(', ')}` : `${named}`, ONLY_TODAYS)
  if (valueAt(settings, 'select.form') === 'marks') throw retired('select.form=marks', 'Set method=marks instead.')
}

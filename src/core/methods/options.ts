import type { Config } from '../config/config.ts'
import { overlay, patchAt, valueAt } from '../config/overlay.ts'
import type { PinnedSettings, Settings } from '../config/settings.ts'
import { InputError } from '../errors.ts'
import { METHODS, methodOf } from './index.ts'
import { DEFAULT_SETTINGS } from './schema.ts'

function foreignTo(method: string): string[] {
  const own = methodOf({ method }).options
  return METHODS.flatMap(({ options = [] }) => options).filter((option) => !own?.includes(option))
}

export function requireOwnOptions(config: Config): void {
  const option = foreignTo(config.method).find((key) => valueAt(config, key) !== valueAt(DEFAULT_SETTINGS, key))
  if (!option) return
  const owners = METHODS.filter(({ options }) => options?.includes(option)).map(({ name }) => name)
  throw new InputError(`${option} needs method=${owners.join(' or ')}, and the method is ${config.method}.`)
}

/** With another method, and without what that does not take. Nothing is checked, since a form may be half filled. */
export function switchTo(settings: Settings, method: string): PinnedSettings {
  const defaults = [...foreignTo(method), 'select.form'].map((key) => patchAt(key, valueAt(DEFAULT_SETTINGS, key)))
  return defaults.reduce(overlay, { ...settings, method }) as PinnedSettings
}

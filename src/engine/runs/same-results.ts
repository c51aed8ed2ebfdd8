import { isDeepStrictEqual } from 'node:util'
import { decisiveConfig, resolveConfig } from '../../core/agent/config.ts'
import type { Settings } from '../../core/agent/settings.ts'

/** The sections of two configs that differ in something that decides results. Null stands for imported predictions. */
export function decisiveDifferences(...both: [Settings | null, Settings | null]): string[] {
  const [a = {}, b = {}] = both.map((settings) => (settings ? decisiveConfig(resolveConfig(settings)) : {}))
  return Object.keys({ ...a, ...b }).filter((key) => !isDeepStrictEqual(a[key], b[key]))
}

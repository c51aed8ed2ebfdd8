import type { Config } from '../config/config.ts'
import { isAddress } from '../config/patch-settings.ts'
import type { Settings } from '../config/settings.ts'
import { CHAT_ROLES } from '../config/settings.ts'
import type { ServerFact } from '../pipeline/server-facts.ts'
import { methodOf } from './index.ts'
import { planOf } from './plan.ts'
import { resolveConfig } from './resolve-config.ts'

export interface ConfigDifference {
  key: string
  /** One for each run; null where the run has no such setting. */
  values: (string | null)[]
}

/** How a model is reached, checked and paid for. */
const NOT_DECISIVE = /^\w+\.(apiKeyEnv|concurrency|timeoutSeconds|retries|checkTokens|keepBox|price\.\w+)$/
const REFUSED = "refused, so the server's own"
const ALWAYS_COMPARED = /^(method|oracle|\w+\.(model|url))$/
const ADDRESSES = [
  ...CHAT_ROLES.map((role) => [role, 'baseUrl'] as const),
  ['detector', 'url'],
  ['agent', 'url'],
] as const

function flatten(key: string, value: unknown): [string, string][] {
  if (value === null || value === undefined) return []
  if (typeof value !== 'object' || Array.isArray(value))
    return [[key, typeof value === 'string' ? value : JSON.stringify(value)]]
  return Object.entries(value).flatMap(([name, inner]) => flatten(`${key}.${name}`, inner))
}

interface Decisive {
  /** By their `--set` keys. */
  values: Map<string, string>
  /** Whether the key could be among them. */
  reads(key: string): boolean
}

function decisiveSettings(config: Config | null, facts: readonly ServerFact[] = []): Decisive {
  if (!config) return { values: new Map([['method', 'imported predictions']]), reads: () => false }
  const { sections, prompts } = planOf(config)
  const method = methodOf(config)
  const values = new Map(
    [
      ...sections.flatMap((section) => flatten(section, config[section])),
      ...prompts.flatMap((name) => flatten(`prompts.${name}`, config.prompts[name])),
    ].filter(([key]) => !NOT_DECISIVE.test(key)),
  ).set('method', method.name)
  for (const { role, kind, value } of facts) if (kind === 'refused') values.set(`${role}.${value}`, REFUSED)
  // That is a spelling of the method.
  if (config.select.form === 'marks') values.set('select.form', 'single')
  if (config.detector.url) values.delete('detector.model')
  // An identity stands for an address.
  for (const [part, field] of ADDRESSES) {
    const { identity } = config[part]
    if (!identity || !values.delete(`${part}.${field}`)) continue
    // A server that has moved goes by its first address.
    if (isAddress(identity) && values.delete(`${part}.identity`)) values.set(`${part}.${field}`, identity)
  }
  return { values, reads: (key) => values.has(key) || sections.some((section) => key.startsWith(`${section}.`)) }
}

/**
 * The one comparison of configs: what differs among the settings that decide results. Null stands for another
 * system's predictions. Of a section that a method does not read, only the models are listed. `facts` are each run's.
 */
export function configDifferences(
  configs: readonly (Config | null)[],
  facts: readonly ServerFact[][] = [],
): ConfigDifference[] {
  const all = configs.map((config, run) => decisiveSettings(config, facts[run]))
  const keys = new Set(['method', ...all.flatMap(({ values }) => [...values.keys()])])
  return [...keys].flatMap((key) => {
    const values = all.map((settings) => settings.values.get(key) ?? null)
    const among = values.filter((_, run) => ALWAYS_COMPARED.test(key) || all[run]?.reads(key))
    return new Set(among).size > 1 ? [{ key, values }] : []
  })
}

/** The keys in which two runs' settings decide results differently. */
export function differingKeys(...both: [Settings | null, Settings | null]): string[] {
  return configDifferences(both.map((settings) => settings && resolveConfig(settings))).map(({ key }) => key)
}

/** Whether two configs decide results alike, apart from the keys that match. */
export function sameExcept(a: Config, b: Config, ignored?: RegExp): boolean {
  return configDifferences([a, b]).every(({ key }) => ignored?.test(key))
}

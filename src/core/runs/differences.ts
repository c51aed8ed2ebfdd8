import { valueAt } from '../config/overlay.ts'
import { isAddress } from '../config/roles.ts'
import { CHAT_ROLES } from '../config/settings.ts'
import type { ServerFact } from '../pipeline/server-facts.ts'
import type { RunRecord } from './record.ts'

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

function decisiveSettings(record: RunRecord | null, facts: readonly ServerFact[] = []): Decisive {
  if (!record) return { values: new Map([['method', 'imported predictions']]), reads: () => false }
  const { config, plan } = record
  const { revisions, sections, prompts } = plan
  const values = new Map(
    [
      ...Object.entries(revisions).flatMap(([method, revision]) => flatten(`${method}.revision`, revision)),
      ...[...sections, ...prompts.map((name) => `prompts.${name}`)].flatMap((key) =>
        flatten(key, valueAt(config, key)),
      ),
    ].filter(([key]) => !NOT_DECISIVE.test(key)),
  )
  for (const { role, kind, value } of facts) if (kind === 'refused') values.set(`${role}.${value}`, REFUSED)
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
  records: readonly (RunRecord | null)[],
  facts: readonly ServerFact[][] = [],
): ConfigDifference[] {
  const all = records.map((record, run) => decisiveSettings(record, facts[run]))
  const keys = new Set(['method', ...all.flatMap(({ values }) => [...values.keys()])])
  return [...keys].flatMap((key) => {
    const values = all.map((settings) => settings.values.get(key) ?? null)
    const among = values.filter((_, run) => ALWAYS_COMPARED.test(key) || all[run]?.reads(key))
    return new Set(among).size > 1 ? [{ key, values }] : []
  })
}

/** The keys in which two runs' settings decide results differently. */
export function differingKeys(...both: [RunRecord | null, RunRecord | null]): string[] {
  return configDifferences(both).map(({ key }) => key)
}

/** Whether two configs decide results alike, apart from the keys that match. */
export function sameExcept(a: RunRecord, b: RunRecord, ignored?: RegExp): boolean {
  return configDifferences([a, b]).every(({ key }) => ignored?.test(key))
}

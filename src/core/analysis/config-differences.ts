import { type Config, decisiveConfig, rolesInUse } from '../agent/config.ts'
import { CHAT_ROLES } from '../agent/settings.ts'

export interface ConfigDifference {
  key: string
  /** One for each run; null where the run has no such setting. */
  values: (string | null)[]
}

const UNUSED_BY: Record<Config['method'], string[]> = {
  paper: ['evidence', 'direct'],
  evidence: ['concepts', 'describe', 'select', 'direct'],
  direct: ['detector', 'concepts', 'filter', 'describe', 'select', 'evidence'],
}

function flatten(key: string, value: unknown): [string, string][] {
  if (value === null || value === undefined) return []
  if (typeof value !== 'object' || Array.isArray(value))
    return [[key, typeof value === 'string' ? value : JSON.stringify(value)]]
  return Object.entries(value).flatMap(([name, inner]) => flatten(`${key}.${name}`, inner))
}

function uses(config: Config, section: string): boolean {
  const idleRoles: string[] = CHAT_ROLES.filter((role) => !rolesInUse(config).includes(role))
  return !UNUSED_BY[config.method].includes(section) && !idleRoles.includes(section)
}

/** The settings that decide this method's results, by their `--set` keys. */
function settingsInUse(config: Config): Map<string, string> {
  const sections = Object.entries(decisiveConfig(config)).filter(([name]) => uses(config, name))
  const settings = new Map(sections.flatMap(([name, value]) => flatten(name, value)))
  if (config.detector.url) settings.delete('detector.model')
  return settings
}

/** Null stands for another system's predictions. Of a section that a method lacks, only the models are listed. */
export function configDifferences(configs: readonly (Config | null)[]): ConfigDifference[] {
  const all = configs.map((config) => (config ? settingsInUse(config) : new Map([['method', 'imported predictions']])))
  const keys = new Set(['method', ...all.flatMap((settings) => [...settings.keys()])])
  return [...keys].flatMap((key) => {
    const values = all.map((settings) => settings.get(key) ?? null)
    const [section = ''] = key.split('.')
    const isAlwaysCompared = /^(method|oracle|\w+\.(model|url))$/.test(key)
    const among = values.filter((_, run) => isAlwaysCompared || (configs[run] && uses(configs[run], section)))
    return new Set(among).size > 1 ? [{ key, values }] : []
  })
}

/** Whether two configs decide results alike, apart from the keys that match. */
export function sameExcept(a: Config, b: Config, ignored?: RegExp): boolean {
  return configDifferences([a, b]).every(({ key }) => ignored?.test(key))
}

import catalogue from '../../../models/catalogue.json' with { type: 'json' }
import type { Config, RecordedConfig } from '../config/config.ts'
import { EMBEDDED_CHAT_MODEL, MATCHER, SEGMENTER } from '../config/settings.ts'
import { findMethod } from '../methods/index.ts'
import { type Plan, planOf } from '../methods/plan.ts'

/** An embedded model, as the catalogue described it at the time. */
type RecordedModel = Record<'id' | 'role' | 'title' | 'trainingData' | 'seenCoco' | 'seenRefcoco', string>

/** What a run stores of how it was made. Reports, comparisons and exports read this, and ask no method or catalogue. */
export interface RunRecord {
  config: RecordedConfig
  plan: Plan
  embedded: RecordedModel[]
}

export function recordOf(config: Config): RunRecord {
  const plan = planOf(config)
  const { models, roles, servedRoles } = plan
  const ids = [
    models.includes('detector') && !config.detector.url && config.detector.model,
    models.includes('matcher') && MATCHER,
    roles.length > servedRoles.length && EMBEDDED_CHAT_MODEL,
    models.includes('segmenter') && SEGMENTER,
  ]
  const embedded = ids
    .flatMap((wanted) => catalogue.filter(({ id }) => id === wanted))
    .map(({ id, role, title, trainingData, seenCoco, seenRefcoco }) => ({
      id,
      role,
      title,
      trainingData,
      seenCoco,
      seenRefcoco,
    }))
  return { config, plan, embedded }
}

/** The servers that it calls. */
export function addressesOf({ config, plan: { servedRoles, models } }: RunRecord): string[] {
  const own = (['detector', 'agent'] as const).filter((part) => models.includes(part)).map((part) => config[part].url)
  return [...new Set([...servedRoles.map((role) => config[role].baseUrl), ...own])].filter((url) => url != null)
}

/** What made it, where this version no longer runs that: "revision 1 of the evidence method". Otherwise null. */
export function retiredMethodOf({ plan }: RunRecord): string | null {
  const gone = Object.entries(plan.revisions).filter(([name, revision]) => findMethod(name)?.revision !== revision)
  return gone.map(([name, revision]) => `revision ${revision} of the ${name} method`).join(' and ') || null
}

/** For whatever is made from a run, which today's method makes. */
export function retiredNotes(source: { name: string; record: RunRecord | null } | undefined): string[] {
  const retired = source?.record && retiredMethodOf(source.record)
  if (!retired) return []
  return [
    `"${source.name}" was made by ${retired}, which no longer runs. What is made from it uses today's method, so results may differ for that reason too.`,
  ]
}

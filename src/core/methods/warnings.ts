import type { Config } from '../config/config.ts'
import { hasDefaultDetector } from '../config/settings.ts'
import { hasCandidates } from './index.ts'
import { planOf } from './plan.ts'

/** What a reader must know before trusting a result made with this config. */
export function warningsOf(config: Config): string[] {
  const { roles, servedRoles, stages } = planOf(config)
  const embedded = roles.filter((role) => !servedRoles.includes(role))
  const warnings: string[] = []
  if (config.oracle)
    warnings.push(`Oracle (${config.oracle}): this uses the true box, so it is a diagnosis and not a result.`)
  if (stages.includes('rank') && !hasDefaultDetector(config)) {
    warnings.push(
      "The evidence method's default weights suit OWL-ViT's scores. Another detector needs its own evidence.weights.",
    )
  }
  if (embedded.length > 0) {
    const task = hasCandidates(config) ? "the paper's method" : 'giving boxes directly'
    warnings.push(
      `The embedded model (here the ${embedded.join(', ')}) is too small for ${task}, so expect poor results. It needs a real LLM on a server.`,
    )
  }
  return warnings
}

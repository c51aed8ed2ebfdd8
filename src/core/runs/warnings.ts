import { hasDefaultDetector } from '../config/settings.ts'
import type { RunRecord } from './record.ts'

/** What a reader must know before trusting a result that was made so. */
export function warningsOf({ config, plan: { roles, servedRoles, stages } }: RunRecord): string[] {
  const embedded = roles.filter((role) => !servedRoles.includes(role))
  const warnings: string[] = []
  if (config.oracle)
    warnings.push(`Oracle (${config.oracle}): this uses the ground-truth box, so it is a diagnosis and not a result.`)
  if (stages.includes('rank') && !hasDefaultDetector(config)) {
    warnings.push(
      "The evidence method's default weights suit OWL-ViT's scores. Another detector needs its own evidence.weights.",
    )
  }
  if (embedded.length > 0) {
    const task = stages.includes('filter') ? "the paper's method" : 'giving boxes directly'
    warnings.push(
      `The embedded model (here the ${embedded.join(', ')}) is too small for ${task}, so expect poor results. It needs a real LLM on a server.`,
    )
  }
  return warnings
}

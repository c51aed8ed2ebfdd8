import type { Config } from '../../core/agent/config.ts'
import { costOf, sumTallies, tokensOf, type Usage } from '../../core/analysis/usage.ts'
import type { Failure } from '../../core/errors.ts'
import { planOf } from '../../core/methods/plan.ts'

export function capReached(spent: Usage, config: Config): Failure | null {
  const { tokens, cost } = config.limits
  const onServers = sumTallies([...planOf(config).servedRoles.map((role) => spent[role]), spent.agent])
  if (tokens !== null && tokensOf(onServers) >= tokens)
    return { message: `The cap of ${tokens} tokens is reached.`, problem: { code: 'cap-reached', limit: 'tokens' } }
  if (cost !== null && (costOf(spent, config) ?? 0) >= cost)
    return { message: `The cost cap of ${cost} is reached.`, problem: { code: 'cap-reached', limit: 'cost' } }
  return null
}

/** What an agent does behind its address cannot be estimated. */
export function idleCapWarnings({ agent }: Usage, { limits }: Config): string[] {
  if (!agent) return []
  return [
    limits.cost !== null && 'An agent has no price, so the cost cap does not hold it.',
    limits.tokens !== null &&
      tokensOf(agent) === 0 &&
      'The agent sends no prompt_tokens or completion_tokens, so the token cap does not hold it.',
  ].filter((warning) => warning !== false)
}

import { formatCompact, formatCost, plural } from '../format.ts'
import { type Bill, tokensOf } from './usage.ts'

const roughly = (value: number): number => Number(value.toPrecision(2))

/** "about 1,200 model calls and 1.3M tokens, costing about 0.40" */
export function estimateInWords(estimate: Bill): string {
  const { calls, cost } = estimate
  if (calls === 0) return 'no new model calls expected: the cache answers a rehearsal of it'
  const tokens = roughly(tokensOf(estimate))
  const price =
    cost === null ? '; cost unknown without prices' : cost > 0 ? `, costing about ${formatCost(roughly(cost))}` : ''
  return `about ${plural(roughly(calls), 'model call')}${tokens > 0 ? ` and ${formatCompact(tokens)} tokens` : ''}${price}`
}

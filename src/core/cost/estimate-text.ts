import { formatCompact, formatCost, formatCount, plural } from '../format.ts'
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

type Reuse = { run: string; calls: number }

/** Of a run, or with `isExpected` of its estimate. Empty where it calls no server. */
export function reuseInWords(reused: readonly Reuse[] | null, { isExpected = false } = {}): string {
  if (!reused) return ''
  if (reused.length === 0) return 'It reuses no reply of an earlier run.'
  const [nearest] = reused as [Reuse]
  const used = reused.filter(({ calls }) => calls > 0)
  if (used.length === 0)
    return `It may reuse the replies of ${nearest.run}${isExpected ? ' where a call is the same' : ', and has reused none'}.`
  const parts = used.map(({ run, calls }) => `${run} for ${isExpected ? 'about ' : ''}${plural(calls, 'call')}`)
  return `It ${isExpected ? 'reuses' : 'has reused'} the replies of ${parts.join(', and of ')}.`
}

export function unansweredInWords(calls: number): string {
  const subject = calls === 1 ? '1 call was' : `${formatCount(calls)} calls were`
  return `${subject} sent and never answered. A server may bill that on top of what is counted here.`
}

/** Null without a cap. */
export function capsInWords({ tokens, cost }: { tokens: number | null; cost: number | null }): string | null {
  const caps = [tokens !== null && plural(tokens, 'token'), cost !== null && `a cost of ${cost}`].filter(Boolean)
  return caps.length > 0 ? caps.join(' or ') : null
}

import type { Call } from '../pipeline/trace.ts'
import type { RunRecord } from '../runs/record.ts'

export interface Tally {
  calls: number
  promptTokens: number
  completionTokens: number
}

export type Usage = Partial<Record<Call['role'], Tally>>

export function sumTallies(tallies: readonly (Tally | undefined)[]): Tally {
  const sum = (field: keyof Tally): number => tallies.reduce((total, tally) => total + (tally?.[field] ?? 0), 0)
  return { calls: sum('calls'), promptTokens: sum('promptTokens'), completionTokens: sum('completionTokens') }
}

export function tallyOf(call: Partial<Pick<Call, 'promptTokens' | 'completionTokens'>>): Tally {
  return { calls: 1, promptTokens: call.promptTokens ?? 0, completionTokens: call.completionTokens ?? 0 }
}

export function withTally(usage: Usage, role: Call['role'], tally: Tally): Usage {
  return { ...usage, [role]: sumTallies([usage[role], tally]) }
}

/** What a tally holds beyond a part of it. */
export function beyond(whole: Tally, part: Tally | undefined): Tally {
  const rest = (field: keyof Tally): number => Math.max(0, whole[field] - (part?.[field] ?? 0))
  return { calls: rest('calls'), promptTokens: rest('promptTokens'), completionTokens: rest('completionTokens') }
}

export function usageOf(calls: readonly Call[]): Usage {
  return calls.reduce<Usage>((usage, call) => withTally(usage, call.role, tallyOf(call)), {})
}

export function tokensOf(tally: Tally): number {
  return tally.promptTokens + tally.completionTokens
}

/** In the currency of the config's prices. Embedded models are free; null when a server that was used has no price. */
function costOf(usage: Usage, { config, plan }: RunRecord): number | null {
  if (usage.agent) return null
  let cost = 0
  for (const role of plan.servedRoles) {
    const { price } = config[role]
    const tally = usage[role]
    if (!tally) continue
    if (!price) return null
    cost += (tally.promptTokens * price.input + tally.completionTokens * price.output) / 1e6
  }
  return cost
}

/** What the caps count. */
export interface Amount {
  tokens: number
  cost: number
}

export function amountOf(usage: Usage, record: RunRecord): Amount {
  const onServers = sumTallies([...record.plan.servedRoles.map((role) => usage[role]), usage.agent])
  return { tokens: tokensOf(onServers), cost: costOf(usage, record) ?? 0 }
}

export interface Bill extends Tally {
  /** Null without prices. */
  cost: number | null
  byRole: Usage
}

export function billOf(usage: Usage, record: RunRecord | null): Bill {
  return { ...sumTallies(Object.values(usage)), cost: record && costOf(usage, record), byRole: usage }
}

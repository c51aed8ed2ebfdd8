import type { Config } from '../../core/config/config.ts'
import { type Amount, amountOf, tokensOf, type Usage } from '../../core/cost/usage.ts'
import type { Failure } from '../../core/errors.ts'
import type { RunRecord } from '../../core/runs/record.ts'
import { withSavedTerms } from '../../core/runs/server-terms.ts'
import type { Database } from '../store/database.ts'
import { type Run, runsOfOwner } from '../store/runs.ts'
import { storedServers } from '../store/servers.ts'
import { spendingOf } from '../store/spending.ts'

/** A run's record for its bill: a price that was saved later fills in for one that it lacks. */
export function pricedRecordOf(db: Database, { record }: Run): RunRecord | null {
  return record && { ...record, config: withSavedTerms(record.config, storedServers(db)) }
}

export function sumAmounts(amounts: readonly Amount[]): Amount {
  const sum = (field: keyof Amount): number => amounts.reduce((total, amount) => total + amount[field], 0)
  return { tokens: sum('tokens'), cost: sum('cost') }
}

/** Reads what counts against a run's caps: its own spending, and that of the other runs of its experiment. */
export function cappedSpendingOf(db: Database, { owner }: Run): () => Amount {
  const group = runsOfOwner(db, owner).map((run) => ({ id: run.id, record: pricedRecordOf(db, run) }))
  return () => sumAmounts(group.flatMap(({ id, record }) => (record ? amountOf(spendingOf(db, id).spent, record) : [])))
}

export function capReached(spent: Amount, { tokens, cost }: Config['limits']): Failure | null {
  if (tokens !== null && spent.tokens >= tokens)
    return { message: `The cap of ${tokens} tokens is reached.`, problem: { code: 'cap-reached', limit: 'tokens' } }
  if (cost !== null && spent.cost >= cost)
    return { message: `The cost cap of ${cost} is reached.`, problem: { code: 'cap-reached', limit: 'cost' } }
  return null
}

/** What an agent does behind its address cannot be estimated. */
export function idleCapWarnings({ agent }: Usage, { config: { limits } }: RunRecord): string[] {
  if (!agent || limits.tokens === null || tokensOf(agent) > 0) return []
  return ['The agent sends no prompt_tokens or completion_tokens, so the token cap does not hold it.']
}

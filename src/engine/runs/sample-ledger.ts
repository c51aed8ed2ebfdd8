import { beyond, type Tally, type Usage, withTally } from '../../core/cost/usage.ts'
import type { Call } from '../../core/pipeline/trace.ts'
import type { Database } from '../store/database.ts'
import { countReuse, type ReplySource } from '../store/reply-sources.ts'
import { addSpending, countedCalls, setCountedCalls } from '../store/spending.ts'

/**
 * One sample's part in its run's spending. The cache saved what the sample used beyond what was paid for it, in however
 * many attempts, so a pause or a retry changes neither figure. Call `pay` and `settle` inside a write.
 */
export class SampleLedger {
  readonly #db: Database
  readonly #runId: number
  readonly #sampleId: number
  #used: Usage = {}
  /** By their owner. */
  readonly #reused = new Map<string, number>()

  constructor(db: Database, runId: number, sampleId: number) {
    this.#db = db
    this.#runId = runId
    this.#sampleId = sampleId
  }

  use(role: Call['role'], tally: Tally, source: ReplySource | undefined): void {
    if (source) this.#reused.set(source.owner, (this.#reused.get(source.owner) ?? 0) + 1)
    this.#used = withTally(this.#used, role, tally)
  }

  /** A server's call is in the run's spending already, from the moment that its reply came. */
  pay(role: Call['role'], tally: Tally, isServed: boolean): void {
    if (!isServed) addSpending(this.#db, this.#runId, role, false, tally)
    this.#count(withTally(this.#counted, role, tally))
  }

  settle({ willRetry }: { willRetry: boolean }): void {
    let counted = this.#counted
    for (const [role, used] of Object.entries(this.#used) as [Call['role'], Tally][]) {
      const saved = beyond(used, counted[role])
      if (saved.calls > 0) addSpending(this.#db, this.#runId, role, true, saved)
      counted = withTally(counted, role, saved)
    }
    this.#count(willRetry ? counted : null)
    if (!willRetry) for (const [owner, calls] of this.#reused) countReuse(this.#db, this.#runId, owner, calls)
  }

  get #counted(): Usage {
    return countedCalls(this.#db, this.#runId, this.#sampleId)
  }

  #count(usage: Usage | null): void {
    setCountedCalls(this.#db, this.#runId, this.#sampleId, usage)
  }
}

import { hash } from 'node:crypto'
import { Interruption } from '../../core/pipeline/ports.ts'
import { noteUse, storeCall, storedCall } from '../store/calls.ts'
import type { Database } from '../store/database.ts'
import { writeProgress } from './write-progress.ts'

/** The key of a call: everything that decides its reply, and nothing else. */
export function callKey(content: unknown): string {
  const sorted = (_name: string, value: unknown): unknown =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value
  return hash('sha256', JSON.stringify(content, sorted), 'base64url')
}

/** A call is made once for its key, and stored. `Replies` says which keys a piece of work may use. */
export class CallCache {
  readonly #db: Database
  readonly #inFlight = new Map<string, Promise<unknown>>()

  constructor(db: Database) {
    this.#db = db
  }

  stored<Reply>(key: string): Reply | undefined {
    return storedCall(this.#db, key)
  }

  /** So that compacting keeps the call. */
  noteUse(owner: string, key: string): Promise<void> {
    return writeProgress(this.#db, () => noteUse(this.#db, owner, key))
  }

  async once<Reply>(key: string, make: () => Promise<Reply>): Promise<Reply & { cached: boolean }> {
    while (this.#inFlight.has(key)) {
      // The caller that went first may belong to a run that was paused; this one then takes over.
      await this.#inFlight.get(key)?.catch((error) => {
        if (!(error instanceof Interruption)) throw error
      })
    }
    const stored = this.stored<Reply>(key)
    if (stored) return { ...stored, cached: true }
    const call = make()
      .then((reply) => writeProgress(this.#db, () => storeCall(this.#db, key, reply)))
      .finally(() => this.#inFlight.delete(key))
    this.#inFlight.set(key, call)
    return { ...(await call), cached: false }
  }
}

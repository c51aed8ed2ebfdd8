import type { ServerFault } from './faults.ts'

/** Tells an outage of one model from a request that it cannot answer, by how its other calls fare. */
export class Outages {
  #attempts = 0
  /** The number of the latest attempt that was answered. */
  #latestAnswered = 0
  /** The calls that have failed since an answer last came. */
  readonly #failing = new Set<object>()
  /** For each call, how many attempts had begun when it first failed. */
  readonly #firstFailures = new WeakMap<object, number>()

  async watch<Reply>(call: object, attempt: () => Promise<Reply>): Promise<Reply> {
    const number = ++this.#attempts
    try {
      const reply = await attempt()
      this.#latestAnswered = Math.max(this.#latestAnswered, number)
      this.#failing.clear()
      return reply
    } catch (error) {
      if (!this.#firstFailures.has(call)) this.#firstFailures.set(call, this.#attempts)
      // Two are enough to know that it is not one alone.
      if (this.#failing.size < 2) this.#failing.add(call)
      throw error
    }
  }

  /**
   * For a call that is given up. It is at fault where a later call was answered. With no other call to go by, a
   * gateway's timeout is the request's doing.
   */
  blamesRequest(call: object, { kind }: ServerFault, isSecondTry = false): boolean {
    if (kind !== 'unavailable' && kind !== 'timed out') return kind === 'flaky' || kind === 'request'
    if (this.#latestAnswered > (this.#firstFailures.get(call) ?? Number.POSITIVE_INFINITY)) return true
    return kind === 'timed out' && (isSecondTry || this.#failing.size <= 1)
  }
}

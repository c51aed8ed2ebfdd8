import { setTimeout as sleep } from 'node:timers/promises'
import type { Wait } from '../../core/pipeline/wait.ts'

/** The pauses that one piece of work is sitting out, so that it can say why nothing moves. */
export class Waits {
  readonly #current = new Set<Omit<Wait, 'remainingMs'> & { until: number }>()

  async sitOut({ remainingMs, ...why }: Wait, signal: AbortSignal): Promise<void> {
    const wait = { ...why, until: performance.now() + remainingMs }
    this.#current.add(wait)
    await sleep(remainingMs, undefined, { signal })
      .catch(() => signal.throwIfAborted())
      .finally(() => this.#current.delete(wait))
  }

  get longest(): Wait | null {
    const [wait] = [...this.#current].sort((a, b) => b.until - a.until)
    if (!wait) return null
    return { server: wait.server, cause: wait.cause, remainingMs: Math.max(0, wait.until - performance.now()) }
  }
}

import type { DownloadState } from '../../contract/models.ts'
import { messageOf } from '../../core/errors.ts'

/** The downloads that the user started by hand. A run fetches its own weights. */
export class Downloads {
  readonly #active = new Map<string, { cancel: AbortController; ended: Promise<unknown> }>()
  readonly #errors = new Map<string, string>()

  get isBusy(): boolean {
    return this.#active.size > 0
  }

  stateOf(id: string): DownloadState {
    return { downloading: this.#active.has(id), error: this.#errors.get(id) ?? null }
  }

  start(id: string, fetch: (signal: AbortSignal) => Promise<unknown>): void {
    if (this.#active.has(id)) return
    this.#errors.delete(id)
    const cancel = new AbortController()
    const ended = fetch(cancel.signal)
      .catch((error) => {
        if (!cancel.signal.aborted) this.#errors.set(id, messageOf(error))
      })
      .finally(() => this.#active.delete(id))
    this.#active.set(id, { cancel, ended })
  }

  async cancel(id: string): Promise<void> {
    const download = this.#active.get(id)
    download?.cancel.abort()
    await download?.ended
  }

  stop(): void {
    for (const { cancel } of this.#active.values()) cancel.abort()
  }
}

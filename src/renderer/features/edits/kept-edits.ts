import type { Action } from './actions.ts'

export interface KeptEdit {
  slot: string
  action: Action
  label: string
  merges?: string | undefined
  about?: string | undefined
  /** When it was first asked for. */
  at?: number | undefined
}

/** Unsaved edits in the browser's storage, which a reload and the workspace's other windows can read. */
export class KeptEdits {
  readonly #prefix: string
  readonly #keptHere = new Set<string>()

  constructor(prefix: string) {
    this.#prefix = prefix
  }

  keep(edit: KeptEdit): void {
    try {
      localStorage.setItem(this.#prefix + edit.slot, JSON.stringify(edit))
      this.#keptHere.add(edit.slot)
    } catch {
      // A selection too large for the storage is still sent.
      this.drop(edit.slot)
    }
  }

  drop(slot: string): void {
    localStorage.removeItem(this.#prefix + slot)
    this.#keptHere.delete(slot)
  }

  /** A window that opened since has saved it or given it up. */
  isDoneElsewhere(slot: string): boolean {
    return this.#keptHere.has(slot) && localStorage.getItem(this.#prefix + slot) === null
  }

  inOrder(): KeptEdit[] {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(this.#prefix))
      .map((key): KeptEdit => JSON.parse(localStorage.getItem(key) as string))
      .sort((a, b) => (a.at ?? 0) - (b.at ?? 0))
  }
}

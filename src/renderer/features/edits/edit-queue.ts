import { ORPCError } from '@orpc/client'
import { type Action, perform } from './actions.ts'

export interface Edit {
  action: Action
  /** Such as `Excluded “the left cup”`. A function of the reversing action, for a toggle. */
  label: string | ((reverse: Action | null) => string)
  /**
   * Names the value that the edit sets, such as one sample's note. A later edit of the slot takes its place, and it is
   * safe to send twice, so it is kept through a reload.
   */
  slot?: string
  /** Edits of the slot in a row are undone as one. */
  merges?: boolean
  /** Shows the label, with a way to undo just this. */
  announces?: boolean
}

export interface Unsaved extends Edit {
  state: 'draft' | 'saving' | 'failed'
  error?: unknown
}

interface Step {
  label: string
  /** Null for an edit that failed, whose undo only gives it up. */
  reverse: Action | null
  edit: Edit
}

export interface EditState {
  unsaved: readonly Unsaved[]
  canUndo: boolean
}

interface Surroundings {
  /** Begins the names of what is kept in the browser's storage. */
  prefix: string
  /** Resolves once the screen shows what the action has stored. */
  refresh(action: Action): Promise<unknown>
  say(message: string, undo?: () => void): void
  complain(what: string, error: unknown): void
}

const STEPS_KEPT = 200

export function labelOf({ label }: Edit, reverse: Action | null = null): string {
  return typeof label === 'string' ? label : label(reverse)
}

/** All edits of tags, notes and labels: sent one at a time in the order of asking, with one history. */
export class EditQueue {
  readonly #around: Surroundings
  readonly #listeners = new Set<() => void>()
  readonly #done: Step[] = []
  readonly #undone: Step[] = []
  #last: Promise<unknown> = Promise.resolve()
  #state: EditState = { unsaved: [], canUndo: false }

  constructor(around: Surroundings) {
    this.#around = around
  }

  readonly state = (): EditState => this.#state

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  unsaved(slot: string): Unsaved | undefined {
    return this.#state.unsaved.find((one) => one.slot === slot)
  }

  /** Keeps what is being typed, without sending it yet. */
  draft(edit: Edit & { slot: string }): void {
    this.#put({ ...edit, state: 'draft' })
  }

  /** Sends a slot's draft, or its edit that failed. */
  commit(slot: string): void {
    const unsaved = this.unsaved(slot)
    if (unsaved && unsaved.state !== 'saving') this.save(unsaved)
  }

  save(edit: Edit): void {
    this.#put({ ...edit, state: 'saving' })
    this.#inTurn(async () => {
      const { action } = edit
      try {
        this.#record(edit, await perform(action))
        void this.#around.refresh(action).finally(() => this.discard(edit))
      } catch (error) {
        if (this.#state.unsaved.some((one) => one.action === action)) this.#put({ ...edit, state: 'failed', error })
        this.#record(edit, null)
      }
    })
  }

  /** A later edit of the same slot stays. */
  discard({ action, slot }: Edit): void {
    const unsaved = this.#state.unsaved.filter((one) => one.action !== action)
    if (slot && unsaved.length < this.#state.unsaved.length) localStorage.removeItem(this.#around.prefix + slot)
    this.#publish(unsaved)
  }

  /** Sends what an earlier page had not saved. */
  resume(): void {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(this.#around.prefix))) {
      const edit: Edit = JSON.parse(localStorage.getItem(key) as string)
      if (!this.#state.unsaved.some(({ slot }) => slot === edit.slot)) this.save(edit)
    }
  }

  readonly undo = (): void => this.#inTurn(() => this.#travel(this.#done, this.#undone, 'undo', this.#done.at(-1)))

  readonly redo = (): void => this.#inTurn(() => this.#travel(this.#undone, this.#done, 'redo', this.#undone.at(-1)))

  #record(edit: Edit, reverse: Action | null): void {
    // An earlier try of the same edit, or of the value that it replaces.
    const tried = this.#done.findIndex(
      (step) => !step.reverse && (step.edit.action === edit.action || (edit.slot && step.edit.slot === edit.slot)),
    )
    if (tried >= 0) this.#done.splice(tried, 1)
    const step = { label: labelOf(edit, reverse), reverse, edit }
    const last = this.#done.at(-1)
    if (reverse?.kind === 'review' && last?.reverse?.kind === 'review' && edit.merges && last.edit.slot === edit.slot)
      last.reverse.change.edits.unshift(...reverse.change.edits)
    else this.#done.push(step)
    this.#done.splice(0, this.#done.length - STEPS_KEPT)
    this.#undone.length = 0
    if (reverse && edit.announces)
      this.#around.say(step.label, () => this.#inTurn(() => this.#travel(this.#done, this.#undone, 'undo', step)))
  }

  /** A step stays where it is until it has been reversed, unless the engine refuses that for good. */
  async #travel(from: Step[], to: Step[], verb: 'undo' | 'redo', step: Step | undefined): Promise<void> {
    if (!step || !from.includes(step)) return this.#around.say(`Nothing to ${verb}.`)
    try {
      if (step.reverse) {
        to.push({ ...step, reverse: await perform(step.reverse) })
        void this.#around.refresh(step.reverse)
      }
      this.discard(step.edit)
      this.#around.say(`${verb === 'undo' ? 'Undone' : 'Redone'}: ${step.label}`)
    } catch (error) {
      this.#around.complain(`Could not ${verb}: ${step.label}.`, error)
      if (!(error instanceof ORPCError && error.code === 'BAD_REQUEST')) return
    }
    from.splice(from.indexOf(step), 1)
  }

  #inTurn(work: () => Promise<void>): void {
    this.#last = this.#last.then(work).finally(() => this.#publish(this.#state.unsaved))
  }

  #put(edit: Unsaved): void {
    const { slot, action, merges } = edit
    if (slot)
      localStorage.setItem(this.#around.prefix + slot, JSON.stringify({ slot, action, merges, label: labelOf(edit) }))
    this.#publish([...this.#state.unsaved.filter((one) => one.action !== action && (!slot || one.slot !== slot)), edit])
  }

  #publish(unsaved: readonly Unsaved[]): void {
    this.#state = { unsaved, canUndo: this.#done.length > 0 }
    for (const listener of this.#listeners) listener()
  }
}

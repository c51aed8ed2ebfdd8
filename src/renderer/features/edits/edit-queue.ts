import { ORPCError } from '@orpc/client'
import { type Action, perform, resolved } from './actions.ts'
import { KeptEdits } from './kept-edits.ts'

export interface Edit {
  action: Action
  /** Such as `Excluded “the left cup”`. A function of the action for a toggle, whose value is known later. */
  label: string | ((action: Action) => string)
  /**
   * Names the value that the edit sets, such as one sample's note. A later edit of the slot takes its place, and it is
   * safe to send twice, so it is kept through a reload.
   */
  slot?: string
  /**
   * Names the value of a toggle. Each press counts, so each has a slot of its own, and a later one only takes the place
   * of one that failed.
   */
  about?: string | undefined
  /** Edits in a row that carry the same word here are undone as one. */
  merges?: string | undefined
  /** When it was first asked for, which orders the edits after a reload. */
  at?: number | undefined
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

interface History {
  done: Step[]
  undone: Step[]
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

export function labelOf({ label, action }: Edit): string {
  return typeof label === 'string' ? label : label(action)
}

/** All edits of tags, notes and labels: sent one at a time in the order of asking, with a history for each reviewer. */
export class EditQueue {
  readonly #around: Surroundings
  readonly #listeners = new Set<() => void>()
  readonly #kept: KeptEdits
  readonly #histories = new Map<number, History>()
  #history: History = { done: [], undone: [] }
  #lastAt = 0
  #last: Promise<unknown> = Promise.resolve()
  #state: EditState = { unsaved: [], canUndo: false }

  constructor(around: Surroundings) {
    this.#around = around
    this.#kept = new KeptEdits(around.prefix)
  }

  /** Whose history the next edits join, and undo walks. */
  setReviewer(id: number): void {
    this.#history = this.#histories.get(id) ?? { done: [], undone: [] }
    this.#histories.set(id, this.#history)
    this.#publish(this.#state.unsaved)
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

  save(asked: Edit): void {
    const history = this.#history
    this.#lastAt = Math.max(Date.now(), this.#lastAt + 1)
    const at = asked.at ?? this.#lastAt
    let edit: Edit = { ...asked, at, ...(asked.about && !asked.slot && { slot: `${asked.about} ${at}` }) }
    this.#put({ ...edit, state: 'saving' })
    this.#inTurn(async () => {
      this.#dropFailedBefore(edit, history)
      try {
        const action = await resolved(edit.action)
        if (action !== edit.action) {
          edit = { ...edit, action }
          this.#put({ ...edit, state: 'saving' })
        }
        this.#record(history, edit, await perform(action))
        if (edit.slot && this.#isUnsaved(edit)) this.#kept.drop(edit.slot)
        void this.#around.refresh(action).finally(() => this.discard(edit))
      } catch (error) {
        if (this.#isUnsaved(edit)) this.#put({ ...edit, state: 'failed', error })
        this.#record(history, edit, null)
        // Perhaps only the reply was lost, and the next toggle starts from what the screen shows.
        if (edit.about) void this.#around.refresh(edit.action)
      }
    })
  }

  /** Sends an edit that failed. */
  retry(edit: Edit): void {
    if (edit.about && edit.slot && this.#kept.isDoneElsewhere(edit.slot)) {
      void this.#around.refresh(edit.action)
      this.discard(edit)
    } else this.save(edit)
  }

  /** A later edit of the same slot stays. */
  discard({ action, slot }: Edit): void {
    const unsaved = this.#state.unsaved.filter((one) => one.action !== action)
    if (slot && unsaved.length < this.#state.unsaved.length) this.#kept.drop(slot)
    this.#publish(unsaved)
  }

  /** Sends what an earlier page had not saved. */
  resume(): void {
    for (const edit of this.#kept.inOrder()) if (!this.unsaved(edit.slot)) this.save(edit)
  }

  readonly undo = (): void => void this.walk('undo')

  readonly redo = (): void => void this.walk('redo')

  /** One step through the history. Resolves to the action that was first asked for there. */
  async walk(verb: 'undo' | 'redo'): Promise<Action | undefined> {
    const { done, undone } = this.#history
    const [from, to] = verb === 'undo' ? [done, undone] : [undone, done]
    let step: Step | undefined
    this.#inTurn(() => {
      step = from.at(-1)
      return this.#travel(from, to, verb, step)
    })
    await this.#last
    return step?.edit.action
  }

  #isUnsaved({ action }: Edit): boolean {
    return this.#state.unsaved.some((one) => one.action === action)
  }

  #dropFailedBefore({ about }: Edit, history: History): void {
    for (const failed of this.#state.unsaved.filter((one) => about && one.about === about && one.state === 'failed')) {
      this.discard(failed)
      const step = history.done.findIndex(({ edit }) => edit.action === failed.action)
      if (step >= 0) history.done.splice(step, 1)
    }
  }

  #record({ done, undone }: History, edit: Edit, reverse: Action | null): void {
    // An earlier try of the same edit, or of the value that it replaces.
    const tried = done.findIndex(
      (step) => !step.reverse && (step.edit.action === edit.action || (edit.slot && step.edit.slot === edit.slot)),
    )
    if (tried >= 0) done.splice(tried, 1)
    const step = { label: labelOf(edit), reverse, edit }
    const last = done.at(-1)
    if (
      reverse?.kind === 'review' &&
      last?.reverse?.kind === 'review' &&
      edit.merges &&
      last.edit.merges === edit.merges
    )
      last.reverse.change.edits.unshift(...reverse.change.edits)
    else done.push(step)
    done.splice(0, done.length - STEPS_KEPT)
    undone.length = 0
    if (reverse && edit.announces)
      this.#around.say(step.label, () => this.#inTurn(() => this.#travel(done, undone, 'undo', step)))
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
    const { slot, action, merges, about, at } = edit
    if (slot) this.#kept.keep({ slot, action, merges, about, at, label: labelOf(edit) })
    this.#publish([...this.#state.unsaved.filter((one) => one.action !== action && (!slot || one.slot !== slot)), edit])
  }

  #publish(unsaved: readonly Unsaved[]): void {
    this.#state = { unsaved, canUndo: this.#history.done.length > 0 }
    for (const listener of this.#listeners) listener()
  }
}

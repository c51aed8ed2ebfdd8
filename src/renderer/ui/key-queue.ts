import { flushSync } from 'react-dom'

export const TEXT_ENTRY = 'textarea, select, [contenteditable], input:not([type=checkbox], [type=radio], [type=range])'

/** A key from longer ago would act on a screen that the user no longer has in mind. */
const LONGEST_WAIT_MS = 10_000

/** A made-up event types nothing by itself. */
function typeInto(field: HTMLElement, { key, ctrlKey, metaKey }: KeyboardEvent): void {
  if (ctrlKey || metaKey) return
  if (key === 'Backspace') document.execCommand('delete')
  else if (key === 'Enter' && field instanceof HTMLInputElement) field.form?.requestSubmit()
  else if (key === 'Enter' || key.length === 1) document.execCommand('insertText', false, key === 'Enter' ? '\n' : key)
}

/** Keeps keys that are pressed while the screen is between two states, and plays them in order once it has arrived. */
export class KeyQueue {
  readonly #holds = new Set<object>()
  readonly #onDropped: (keys: number) => void
  #waiting: KeyboardEvent[] = []
  #timer: ReturnType<typeof setTimeout> | undefined

  constructor(onDropped: (keys: number) => void) {
    this.#onDropped = onDropped
  }

  get isHeld(): boolean {
    return this.#holds.size > 0
  }

  get hasWaiting(): boolean {
    return this.#waiting.length > 0
  }

  add(event: KeyboardEvent): void {
    // A key that is held down would run on long after it is let go.
    if (event.repeat) return
    this.#waiting.push(event)
    this.#schedule()
  }

  /** Until the function returned is called. */
  hold(): () => void {
    const token = {}
    this.#holds.add(token)
    return () => {
      this.#holds.delete(token)
      this.#schedule()
    }
  }

  /** If the work fails or answers false, the keys that waited for it are dropped. */
  holdDuring(work: Promise<unknown>): void {
    const release = this.hold()
    // One task later, what the work has set is on the screen, with any hold of its own.
    void work
      .catch(() => false)
      .then((result) => {
        if (result === false) this.drop()
        setTimeout(release)
      })
  }

  drop(): void {
    if (this.hasWaiting) this.#onDropped(this.#waiting.length)
    this.#waiting = []
  }

  #schedule(): void {
    clearTimeout(this.#timer)
    if (!this.hasWaiting) return
    this.#timer = this.isHeld ? setTimeout(() => this.drop(), LONGEST_WAIT_MS) : setTimeout(() => this.#playNext())
  }

  #playNext(): void {
    const pressed = this.isHeld ? undefined : this.#waiting.shift()
    if (pressed) {
      const { key, code, ctrlKey, metaKey, shiftKey } = pressed
      const target = (document.activeElement ?? document.body) as HTMLElement
      const send = (type: string): boolean =>
        flushSync(() =>
          target.dispatchEvent(
            new KeyboardEvent(type, { key, code, ctrlKey, metaKey, shiftKey, bubbles: true, cancelable: true }),
          ),
        )
      if (send('keydown') && target.matches(TEXT_ENTRY)) typeInto(target, pressed)
      send('keyup')
    }
    this.#schedule()
  }
}

const FOCUS_POLL_MS = 15

/** Gives the focus to an element as soon as it is on the screen. A shortcut returns this, so that the next keys go there. */
export async function focusSoon(selector: string): Promise<void> {
  for (const deadline = performance.now() + LONGEST_WAIT_MS; performance.now() < deadline; ) {
    await new Promise((resolve) => setTimeout(resolve, FOCUS_POLL_MS))
    const element = document.querySelector<HTMLElement>(selector)
    element?.focus()
    if (element instanceof HTMLTextAreaElement) element.selectionStart = element.value.length
    if (element) return
  }
  throw new Error('The field did not open.')
}

import { createContext, type ReactNode, type RefObject, use, useEffect, useLayoutEffect, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { plural } from '../../core/format.ts'
import { KeyQueue, TEXT_ENTRY } from './key-queue.ts'
import { type Shortcut, type ShortcutGroup, ShortcutList } from './ShortcutList.tsx'
import { useToast } from './Toasts.tsx'

const Registry = createContext<{ groups: Set<RefObject<ShortcutGroup>>; queue: KeyQueue; showList(): void } | null>(
  null,
)

const OVERLAY = '[role=dialog], [role=menu], .popover'
/** Controls that use some keys themselves. */
const OWN_KEYS: readonly [selector: string, keys: RegExp][] = [
  ['button, a, summary, input, [role=button], [role=tab]', /^(Enter| )$/],
  ['[data-arrow-keys]', /^Arrow/],
  ['[type=range], [type=radio], [role=radio], [role=tab]', /^(Arrow|Home|End|Page)/],
  // Not left and right, which would change the run just chosen when the user means to move on.
  ['[aria-haspopup]', /^Arrow(Up|Down)/],
]

/** What a waiting key can do in a field or to a selection. The browser's own keys never wait. */
const CAN_WAIT = /^(Shift\+)?(.|Enter|Escape|Backspace|Delete|Arrow\w+)$/u

/** Binds keys while the component is mounted, and lists them under `?`. They rest in text fields and dialogs. */
export function useShortcuts(title: string, shortcuts: readonly Shortcut[]): void {
  const groups = use(Registry)?.groups
  const group = useRef({ title, shortcuts })
  group.current = { title, shortcuts }
  useLayoutEffect(() => {
    groups?.add(group)
    return () => void groups?.delete(group)
  }, [groups])
}

/** While what the keys would act on is still loading, they wait for it. If it fails to load, they are dropped. */
export function useHeldKeys(isLoading: boolean, hasFailed = false): void {
  const queue = use(Registry)?.queue
  useLayoutEffect(
    () => (hasFailed ? queue?.drop() : isLoading ? queue?.hold() : undefined),
    [queue, isLoading, hasFailed],
  )
}

/** The same for one piece of work, such as a move that a click has started. */
export function useKeysAfter(): (work: Promise<unknown>) => void {
  const queue = use(Registry)?.queue
  return (work) => queue?.holdDuring(work)
}

export function useShowShortcuts(): (() => void) | undefined {
  return use(Registry)?.showList
}

function nameOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  // Some keyboards need Shift for a digit or a sign, so there it is no modifier.
  const isSign = key.length === 1 && key.toLowerCase() === key.toUpperCase()
  const modifiers = `${ctrlKey || metaKey ? 'Mod+' : ''}${shiftKey && !isSign ? 'Shift+' : ''}`
  return modifiers + (key.length === 1 ? key.toLowerCase() : key)
}

function isForShortcuts({ target, key, altKey, defaultPrevented }: KeyboardEvent): boolean {
  if (altKey || defaultPrevented || !(target instanceof Element)) return false
  if (target.matches(TEXT_ENTRY) || target.closest(OVERLAY)) return false
  return !OWN_KEYS.some(([selector, keys]) => keys.test(key) && target.matches(selector))
}

export function Shortcuts({ children }: { children: ReactNode }): ReactNode {
  const toast = useToast()
  const [isListed, setListed] = useState(false)
  const [registry] = useState(() => ({
    groups: new Set<RefObject<ShortcutGroup>>(),
    queue: new KeyQueue((keys) => toast(`Ignored ${plural(keys, 'key')}, since the sample did not open.`)),
    showList: () => setListed(true),
  }))
  useEffect(() => {
    const { groups, queue } = registry
    const onKeyDown = (event: KeyboardEvent): void => {
      const name = nameOf(event)
      const isFree = isForShortcuts(event)
      const shortcut = [...groups]
        .flatMap((group) => group.current.shortcuts)
        .findLast(({ keys, isDisabled }) => isFree && !isDisabled && [keys].flat().includes(name))
      const isBehind = event.isTrusted && (queue.hasWaiting || (queue.isHeld && isFree))
      const waits = isBehind && (shortcut !== undefined || CAN_WAIT.test(name))
      if (waits || shortcut) {
        event.preventDefault()
        event.stopPropagation()
      }
      if (waits) queue.add(event)
      else if (shortcut) {
        if (event.repeat && shortcut.isOnce) return
        // At once, so that the very next key finds what this one has changed.
        const work = flushSync(() => shortcut.run(name))
        if (work instanceof Promise) queue.holdDuring(work)
      } else leaveField(event)
    }
    const listening = new AbortController()
    // In the capture phase, since react-aria's controls stop the keys that reach them.
    const options = { capture: true, signal: listening.signal }
    window.addEventListener('keydown', onKeyDown, options)
    window.addEventListener('pointerdown', () => queue.drop(), options)
    return () => listening.abort()
  }, [registry])
  return (
    <Registry value={registry}>
      {children}
      {isListed && (
        <ShortcutList groups={[...registry.groups].map(({ current }) => current)} onClose={() => setListed(false)} />
      )}
    </Registry>
  )
}

function leaveField({ key, target }: KeyboardEvent): void {
  if (key !== 'Escape' || !(target instanceof HTMLElement) || target.ariaExpanded === 'true') return
  if (target.matches(TEXT_ENTRY) && !target.closest(OVERLAY)) target.blur()
}

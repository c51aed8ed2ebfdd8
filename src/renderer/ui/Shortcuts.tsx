import { createContext, type ReactNode, type RefObject, use, useEffect, useRef, useState } from 'react'
import { Dialog } from './Dialog.tsx'
import './Shortcuts.css'

export interface Shortcut {
  /** `KeyboardEvent.key` values, letters in lower case, after any of `Mod+` (Ctrl or ⌘) and `Shift+`. */
  keys: string | readonly string[]
  label: string
  run(key: string): void
  /** Stands for the keys in the list, such as "1 … 9". */
  display?: string
  isDisabled?: boolean
}

type Group = RefObject<{ title: string; shortcuts: readonly Shortcut[] }>

const Registry = createContext<{ groups: Set<Group>; showList(): void } | null>(null)

const TEXT_ENTRY = 'textarea, select, [contenteditable], input:not([type=checkbox], [type=radio], [type=range])'
const OVERLAY = '[role=dialog], [role=menu], .popover'
/** Controls that use some keys themselves. */
const OWN_KEYS: readonly [selector: string, keys: RegExp][] = [
  ['button, a, summary, input, [role=button], [role=tab]', /^(Enter| )$/],
  ['[data-arrow-keys]', /^Arrow/],
  ['[type=range], [type=radio], [role=radio], [role=tab]', /^(Arrow|Home|End|Page)/],
  // Not left and right, which would change the run just chosen when the user means to move on.
  ['[aria-haspopup]', /^Arrow(Up|Down)/],
]

const KEY_NAMES: Record<string, string> = {
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Escape: 'Esc',
  ' ': 'Space',
  Mod: navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl',
}

/** Binds keys while the component is mounted, and lists them under `?`. They rest in text fields and dialogs. */
export function useShortcuts(title: string, shortcuts: readonly Shortcut[]): void {
  const groups = use(Registry)?.groups
  const group = useRef({ title, shortcuts })
  group.current = { title, shortcuts }
  useEffect(() => {
    groups?.add(group)
    return () => void groups?.delete(group)
  }, [groups])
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
  const [isListed, setListed] = useState(false)
  const [registry] = useState(() => ({ groups: new Set<Group>(), showList: () => setListed(true) }))
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (!isForShortcuts(event)) return
      const name = nameOf(event)
      const shortcut = [...registry.groups]
        .flatMap((group) => group.current.shortcuts)
        .findLast(({ keys, isDisabled }) => !isDisabled && [keys].flat().includes(name))
      if (!shortcut) return
      event.preventDefault()
      event.stopPropagation()
      shortcut.run(name)
    }
    const leaveField = ({ key, target }: KeyboardEvent): void => {
      if (key !== 'Escape' || !(target instanceof HTMLElement) || target.ariaExpanded === 'true') return
      if (target.matches(TEXT_ENTRY) && !target.closest(OVERLAY)) target.blur()
    }
    const listening = new AbortController()
    // In the capture phase, since react-aria's controls stop the keys that reach them.
    for (const listener of [onKeyDown, leaveField]) {
      window.addEventListener('keydown', listener, { capture: true, signal: listening.signal })
    }
    return () => listening.abort()
  }, [registry])
  return (
    <Registry value={registry}>
      {children}
      {isListed && <ShortcutList groups={[...registry.groups]} onClose={() => setListed(false)} />}
    </Registry>
  )
}

function keysInWords({ keys, display }: Shortcut): string[] {
  const inWords = (key: string): string =>
    key
      .split(/\+(?=.)/)
      .map((part) => KEY_NAMES[part] ?? (part.length === 1 ? part.toUpperCase() : part))
      .join(' ')
  return display ? [display] : [keys].flat().map(inWords)
}

function ShortcutList({ groups, onClose }: { groups: Group[]; onClose(): void }): ReactNode {
  const byTitle = Map.groupBy(
    groups.filter((group) => group.current.shortcuts.length > 0),
    (group) => group.current.title,
  )
  return (
    <Dialog title="Keyboard shortcuts" size="large" onClose={onClose}>
      <div className="shortcut-groups">
        {[...byTitle].map(([title, members]) => (
          <section key={title}>
            <h3 className="eyebrow">{title}</h3>
            <dl>
              {[...new Map(members.flatMap((group) => group.current.shortcuts).map((one) => [one.label, one]))].map(
                ([label, shortcut]) => (
                  <div key={label} className="row">
                    <dt className="grow">{label}</dt>
                    <dd className="row">
                      {keysInWords(shortcut).map((key) => (
                        <kbd key={key}>{key}</kbd>
                      ))}
                    </dd>
                  </div>
                ),
              )}
            </dl>
          </section>
        ))}
      </div>
      <p className="muted small">Keys rest while you type in a field. Esc leaves the field.</p>
    </Dialog>
  )
}

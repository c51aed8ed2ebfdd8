import type { ReactNode } from 'react'
import { Dialog } from './Dialog.tsx'
import './Shortcuts.css'

export interface Shortcut {
  /** `KeyboardEvent.key` values, letters in lower case, after any of `Mod+` (Ctrl or ⌘) and `Shift+`. */
  keys: string | readonly string[]
  label: string
  /** Further keys wait for a promise that it returns. */
  run(key: string): unknown
  /** Stands for the keys in the list, such as "1 … 9". */
  display?: string
  isDisabled?: boolean
  /** A key that is held down counts once. */
  isOnce?: boolean
}

export interface ShortcutGroup {
  title: string
  shortcuts: readonly Shortcut[]
}

const KEY_NAMES: Record<string, string> = {
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Escape: 'Esc',
  ' ': 'Space',
  Mod: navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl',
}

function keysInWords({ keys, display }: Shortcut): string[] {
  const inWords = (key: string): string =>
    key
      .split(/\+(?=.)/)
      .map((part) => KEY_NAMES[part] ?? (part.length === 1 ? part.toUpperCase() : part))
      .join(' ')
  return display ? [display] : [keys].flat().map(inWords)
}

export function ShortcutList({ groups, onClose }: { groups: ShortcutGroup[]; onClose(): void }): ReactNode {
  const byTitle = Map.groupBy(
    groups.filter((group) => group.shortcuts.length > 0),
    (group) => group.title,
  )
  return (
    <Dialog title="Keyboard shortcuts" size="large" onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="shortcut-groups" tabIndex={0}>
        {[...byTitle].map(([title, members]) => (
          <section key={title}>
            <h3 className="eyebrow">{title}</h3>
            <dl>
              {[...new Map(members.flatMap((group) => group.shortcuts).map((one) => [one.label, one]))].map(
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

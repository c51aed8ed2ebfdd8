import { useState } from 'react'
import { useShortcuts } from '../../ui/index.ts'
import { useUndoKeys } from '../edits/Edits.tsx'

/** Undo takes back the steps of what is not yet accepted first, and only then what was saved before it. */
export function useDraftSteps<Value>(
  value: Value,
  show: (value: Value) => void,
): { take(next: Value): void; forget(): void } {
  const [{ done, undone }, setSteps] = useState<Record<'done' | 'undone', Value[]>>({ done: [], undone: [] })
  useUndoKeys()
  useShortcuts('Edit', [
    {
      keys: 'Mod+z',
      label: 'Undo a change to the new box or its mask',
      isDisabled: done.length === 0,
      run() {
        setSteps({ done: done.slice(0, -1), undone: [...undone, value] })
        show(done.at(-1) as Value)
      },
    },
    {
      keys: 'Mod+Shift+z',
      label: 'Redo that',
      isDisabled: undone.length === 0,
      run() {
        setSteps({ done: [...done, value], undone: undone.slice(0, -1) })
        show(undone.at(-1) as Value)
      },
    },
  ])
  return {
    take(next) {
      if (next !== value) setSteps({ done: [...done, value], undone: [] })
      show(next)
    },
    forget: () => setSteps({ done: [], undone: [] }),
  }
}

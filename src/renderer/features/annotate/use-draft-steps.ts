import { useState } from 'react'
import { useShortcuts } from '../../ui/index.ts'
import { useUndoKeys } from '../edits/Edits.tsx'

interface DraftSteps<Value> {
  take(next: Value): void
  /** Undefined with no step to take back. */
  undo: (() => void) | undefined
  forget(): void
}

/** Undo takes back the steps of what is not yet accepted first, and only then what was saved before it. */
export function useDraftSteps<Value>(value: Value, show: (value: Value) => void): DraftSteps<Value> {
  const [{ done, undone }, setSteps] = useState<Record<'done' | 'undone', Value[]>>({ done: [], undone: [] })

  function undo(): void {
    setSteps({ done: done.slice(0, -1), undone: [...undone, value] })
    show(done.at(-1) as Value)
  }
  function redo(): void {
    setSteps({ done: [...done, value], undone: undone.slice(0, -1) })
    show(undone.at(-1) as Value)
  }

  useUndoKeys()
  useShortcuts('Edit', [
    { keys: 'Mod+z', label: 'Undo a change to the new box or its mask', isDisabled: done.length === 0, run: undo },
    { keys: 'Mod+Shift+z', label: 'Redo that change', isDisabled: undone.length === 0, run: redo },
  ])
  return {
    take(next) {
      if (next !== value) setSteps({ done: [...done, value], undone: [] })
      show(next)
    },
    undo: done.length > 0 ? undo : undefined,
    forget: () => setSteps({ done: [], undone: [] }),
  }
}

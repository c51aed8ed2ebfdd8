import { useMutation, useQueryClient } from '@tanstack/react-query'
import { useState } from 'react'
import type { Label, LabelledSample } from '../../../contract/annotate.ts'
import { api } from '../../api.ts'
import type { Editing } from '../../viewer/BoxEditor.tsx'

export interface Labelling {
  /** With the changes that are still on their way to the database. */
  label: Label
  source: LabelledSample['source']
  /** `saved` only once the database has answered. */
  state: 'untouched' | 'saving' | 'saved' | 'failed'
  change(change: Partial<Label>): void
  /** Undefined with nothing to undo. */
  undo: (() => void) | undefined
  editing: Editing
}

export function isSameTruth(a: Label['truth'], b: Label['truth']): boolean {
  return JSON.stringify(a) === JSON.stringify(b)
}

/** Each change is saved at once, in order, and can be undone while the sample is on screen. */
export function useLabel({ id: sampleId, label: stored, source }: LabelledSample): Labelling {
  const queries = useQueryClient()
  const [unsaved, setUnsaved] = useState<Partial<Label>[]>([])
  const [history, setHistory] = useState<Label[]>([])
  const label: Label = Object.assign({ ...stored }, ...unsaved)
  const save = useMutation({
    mutationFn: (change: Partial<Label>) => api.annotate.change({ sampleId, change }),
    scope: { id: 'label' },
    meta: { keepsQueries: true },
    async onSettled(_result, _error, change) {
      await queries.invalidateQueries()
      setUnsaved((changes) => changes.filter((one) => one !== change))
    },
  })

  function send(change: Partial<Label>): void {
    setUnsaved((changes) => [...changes, change])
    save.mutate(change)
  }

  function change(next: Partial<Label>): void {
    setHistory([...history, label])
    send(next)
  }

  const previous = history.at(-1)
  const settled = save.isError ? 'failed' : save.isIdle ? 'untouched' : 'saved'
  return {
    label,
    source,
    state: unsaved.length > 0 ? 'saving' : settled,
    change,
    undo:
      previous &&
      (() => {
        setHistory(history.slice(0, -1))
        send(previous)
      }),
    editing: { boxes: label.truth ?? [], onChange: (truth) => change({ truth, origin: 'drawn' }) },
  }
}

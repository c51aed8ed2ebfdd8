import { useState } from 'react'
import type { Label, LabelledSample } from '../../../contract/annotate.ts'
import type { Editing } from '../../viewer/BoxEditor.tsx'
import { useEdits, useUndoKeys, useUnsaved } from '../edits/Edits.tsx'
import type { Edit, Unsaved } from '../edits/edit-queue.ts'

export interface Labelling {
  sampleId: number
  /** With the changes that are still on their way to the database. */
  label: Label
  source: LabelledSample['source']
  /** `saved` only once the database has answered. */
  state: 'untouched' | 'saving' | 'saved' | 'failed'
  change(change: Partial<Label>): void
  editing: Editing
}

export function isSameTruth(a: Label['truth'], b: Label['truth']): boolean {
  return JSON.stringify(a) === JSON.stringify(b)
}

export const labelSlot = (sampleId: number): string => `label ${sampleId}`

export function changeIn(unsaved: Unsaved | undefined): Partial<Label> {
  return unsaved?.action.kind === 'label' ? unsaved.action.change : {}
}

/** `waiting` is what the slot still holds, which this edit replaces and so must carry too. */
export function labelEdit(
  { id: sampleId, expression }: { id: number; expression: string },
  change: Partial<Label>,
  waiting?: Unsaved,
): Edit {
  const verb = change.excluded === undefined ? 'Changed the label of' : change.excluded ? 'Excluded' : 'Took back'
  return {
    slot: labelSlot(sampleId),
    action: { kind: 'label', sampleId, change: { ...changeIn(waiting), ...change } },
    label: `${verb} “${expression}”`,
  }
}

/** Each change is saved at once. */
export function useLabel({ id, label: stored, source }: LabelledSample): Labelling {
  const edits = useEdits()
  const unsaved = useUnsaved(labelSlot(id))
  const [isTouched, setTouched] = useState(false)
  const label = { ...stored, ...changeIn(unsaved) }
  useUndoKeys()

  function change(next: Partial<Label>): void {
    setTouched(true)
    edits.save(labelEdit({ id, expression: label.expression }, next, edits.unsaved(labelSlot(id))))
  }
  return {
    sampleId: id,
    label,
    source,
    state: unsaved ? (unsaved.state === 'failed' ? 'failed' : 'saving') : isTouched ? 'saved' : 'untouched',
    change,
    editing: { boxes: label.truth ?? [], onChange: (truth) => change({ truth, origin: 'drawn' }) },
  }
}

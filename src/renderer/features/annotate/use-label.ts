import { useState } from 'react'
import type { Label, LabelledSample } from '../../../contract/annotate.ts'
import type { Image } from '../../../contract/traces.ts'
import type { Editing } from '../../viewer/BoxEditor.tsx'
import { useEdits, useUndoKeys, useUnsaved } from '../edits/Edits.tsx'
import type { Edit, Unsaved } from '../edits/edit-queue.ts'
import { type Masking, useMasking } from './use-masking.ts'

export interface Labelling {
  sampleId: number
  /** With the changes that are still on their way to the database. */
  label: Label
  source: LabelledSample['source']
  /** `saved` only once the database has answered. */
  state: 'untouched' | 'saving' | 'saved' | 'failed'
  change(change: Partial<Label>): void
  editing: Editing
  masking: Masking
  hasImportedMask: boolean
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
  masksBoxes = false,
): Edit {
  const what = change.mask === undefined || change.truth !== undefined ? 'label' : 'mask'
  const verb = change.excluded === undefined ? `Changed the ${what} of` : change.excluded ? 'Excluded' : 'Took back'
  // A mask that still waits was for the boxes that it waits with.
  const { mask, ...carried } = changeIn(waiting)
  const whole = { ...carried, ...(change.truth === undefined && mask !== undefined && { mask }), ...change }
  return {
    slot: labelSlot(sampleId),
    action: { kind: 'label', sampleId, change: whole, wantsMask: masksBoxes && whole.truth != null },
    label: `${verb} “${expression}”`,
  }
}

/** Each change is saved at once. `maskedImage` is the sample's image, while its editor is on show. */
export function useLabel(sample: LabelledSample, maskedImage: Image | null = null): Labelling {
  const { id, label: stored, source, hasImportedMask } = sample
  const edits = useEdits()
  const unsaved = useUnsaved(labelSlot(id))
  const [isTouched, setTouched] = useState(false)
  const label = { ...stored, ...changeIn(unsaved) }
  useUndoKeys()
  const boxes = label.truth ?? []
  const masking = useMasking({ image: maskedImage, boxes, mask: label.mask, onMask: (mask) => change({ mask }) })

  function change(next: Partial<Label>): void {
    setTouched(true)
    const masksBoxes = masking.reading !== null && next.origin !== null
    edits.save(labelEdit({ id, expression: label.expression }, next, edits.unsaved(labelSlot(id)), masksBoxes))
  }
  return {
    sampleId: id,
    label,
    source,
    state: unsaved ? (unsaved.state === 'failed' ? 'failed' : 'saving') : isTouched ? 'saved' : 'untouched',
    change,
    masking,
    hasImportedMask,
    editing: { ...masking.editing, boxes, onChange: (truth) => change({ truth, origin: 'drawn' }) },
  }
}

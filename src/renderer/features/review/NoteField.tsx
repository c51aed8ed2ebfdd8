import { type ReactNode, useEffect } from 'react'
import { NOTE_LIMIT } from '../../../contract/review.ts'
import { focusSoon, TextField } from '../../ui/index.ts'
import { useEdits, useUnsaved } from '../edits/Edits.tsx'

interface Props {
  sampleId: number
  runId: number | null
  reviewerId: number
  /** Undefined while it loads. */
  saved: string | undefined
}

const PAUSE_MS = 400

export function focusNote(): Promise<void> {
  return focusSoon('.note textarea:not([readonly])')
}

/** Saves after a pause in typing, on leaving the field and on leaving the sample. */
export function NoteField({ sampleId, runId, reviewerId, saved }: Props): ReactNode {
  const edits = useEdits()
  const slot = `note ${sampleId} ${runId} ${reviewerId}`
  const unsaved = useUnsaved(slot)
  const [typed] = unsaved?.action.kind === 'review' ? unsaved.action.change.edits : []

  useEffect(() => {
    if (unsaved?.state !== 'draft') return
    const timer = setTimeout(() => edits.commit(slot), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [edits, slot, unsaved])
  useEffect(() => () => edits.commit(slot), [edits, slot])

  return (
    <div className="note">
      <TextField
        label="Note"
        hideLabel
        placeholder="Add a note (A)"
        rows={1}
        maxLength={NOTE_LIMIT}
        isReadOnly={saved === undefined}
        value={typed?.kind === 'note' ? typed.text : (saved ?? '')}
        onChange={(text) =>
          edits.draft({
            slot,
            action: { kind: 'review', change: { runId, reviewerId, edits: [{ kind: 'note', sampleId, text }] } },
            label: 'Edited a note',
            merges: true,
          })
        }
        onBlur={() => edits.commit(slot)}
      />
      <span className="note-state" role="status">
        {unsaved ? (unsaved.state === 'failed' ? 'Not saved' : 'Saving…') : saved && 'Saved'}
      </span>
    </div>
  )
}

import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react'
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
  // What is typed between entering the field and leaving it is one step of the history.
  const visit = useRef<string>(undefined)

  function endVisit(): void {
    edits.commit(slot)
    visit.current = undefined
  }

  /** The browser's own undo knows only single letters of a controlled field, and each would be saved as a new edit. */
  function travel(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.key.toLowerCase() !== 'z') return
    event.preventDefault()
    endVisit()
    if (event.shiftKey) edits.redo()
    else edits.undo()
  }

  function type(text: string): void {
    visit.current ??= `${slot} ${performance.now()}`
    // A draft was never sent, so no stored note can be it.
    const sent = typed?.kind === 'note' && unsaved?.state !== 'draft' ? [typed.text] : []
    const over = typed?.kind === 'note' ? [...(typed.over ?? []), ...sent] : [saved ?? '']
    edits.draft({
      slot,
      action: { kind: 'review', change: { runId, reviewerId, edits: [{ kind: 'note', sampleId, text, over }] } },
      label: 'Edited a note',
      merges: visit.current,
    })
  }

  useEffect(() => {
    if (unsaved?.state !== 'draft') return
    const timer = setTimeout(() => edits.commit(slot), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [edits, slot, unsaved])
  useEffect(() => () => edits.commit(slot), [edits, slot])

  return (
    <div className="note" onKeyDownCapture={travel}>
      <TextField
        label="Note"
        hideLabel
        placeholder="Add a note (A)"
        rows={1}
        maxLength={NOTE_LIMIT}
        isReadOnly={saved === undefined}
        value={typed?.kind === 'note' ? typed.text : (saved ?? '')}
        onChange={type}
        onBlur={endVisit}
      />
      <span className="note-state" role="status">
        {unsaved ? (unsaved.state === 'failed' ? 'Not saved' : 'Saving…') : saved && 'Saved'}
      </span>
    </div>
  )
}

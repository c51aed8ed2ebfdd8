import { useQueryClient } from '@tanstack/react-query'
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import { NOTE_LIMIT } from '../../../contract/review.ts'
import { orpc } from '../../api.ts'
import { TextField, useShortcuts } from '../../ui/index.ts'
import { useReviewHistory } from './ReviewHistory.tsx'

interface Props {
  sampleId: number
  runId: number | null
  /** Undefined while it loads. */
  saved: string | undefined
  hasKeys: boolean
}

const PAUSE_MS = 400

/** Saves after a pause in typing, on leaving the field and on leaving the sample. */
export function NoteField({ sampleId, runId, saved, hasKeys }: Props): ReactNode {
  const history = useReviewHistory()
  const queries = useQueryClient()
  const frame = useRef<HTMLDivElement>(null)
  const unsent = useRef<string | null>(null)
  const [draft, setDraft] = useState<string | null>(null)
  const [hasFailed, setFailed] = useState(false)

  const save = async (): Promise<void> => {
    const text = unsent.current
    if (text === null) return
    unsent.current = null
    const isSaved = await history.apply({
      runId,
      edit: { kind: 'note', sampleId, text },
      describe: () => 'Edited a note',
      mergeKey: `note ${sampleId} ${runId}`,
    })
    setFailed(!isSaved)
    if (!isSaved) {
      unsent.current ??= text
      return
    }
    const key = orpc.review.get.queryKey({ input: { sampleId, runId } })
    queries.setQueryData(key, (review) => review && { ...review, note: text })
    setDraft((current) => (current === text ? null : current))
  }
  const saveLatest = useEffectEvent(() => void save())

  useEffect(() => {
    if (draft === null) return
    const timer = setTimeout(saveLatest, PAUSE_MS)
    return () => clearTimeout(timer)
  }, [draft])
  useEffect(() => () => saveLatest(), [])

  const focus = (): void => frame.current?.querySelector('textarea')?.focus()
  useShortcuts('Review', hasKeys ? [{ keys: 'a', label: 'Add a note', run: focus }] : [])

  return (
    <div className="note" ref={frame}>
      <TextField
        label="Note"
        hideLabel
        placeholder={hasKeys ? 'Add a note (A)' : 'Add a note'}
        rows={1}
        maxLength={NOTE_LIMIT}
        isReadOnly={saved === undefined}
        value={draft ?? saved ?? ''}
        onChange={(text) => {
          unsent.current = text
          setDraft(text)
        }}
        onBlur={save}
      />
      <span className="note-state" role="status">
        {hasFailed ? 'Not saved' : draft === null ? saved && 'Saved' : 'Saving…'}
      </span>
    </div>
  )
}

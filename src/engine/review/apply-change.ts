import type { Change, Edit } from '../../contract/review.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from '../store/database.ts'
import {
  firstStranger,
  markReviewed,
  readReview,
  reviewedAmong,
  saveNote,
  setTagged,
  taggedAmong,
} from '../store/reviews.ts'
import { findTag } from '../store/tags.ts'

type EditOf<Kind> = Extract<Edit, { kind: Kind }>

/** Makes all the edits or none. Returns their undo, which covers only what really changed. */
export function applyChange(db: Database, { runId, edits, exact }: Change): Change {
  return db
    .transaction(() => {
      const undo: Edit[] = []
      for (const edit of edits) {
        const sampleIds = edit.kind === 'note' ? [edit.sampleId] : edit.sampleIds
        checkSamples(db, runId, sampleIds)
        const inverse = applyEdit(db, runId, edit)
        undo.push(inverse)
        const isVerdict = edit.kind === 'note' ? edit.text.trim() !== '' : inverse.kind === 'tag' && !inverse.on
        if (isVerdict && !exact) undo.push(setReviewed(db, runId, { kind: 'reviewed', sampleIds, on: true }))
      }
      return { runId, edits: undo.reverse(), exact: true }
    })
    .immediate()
}

function applyEdit(db: Database, runId: number | null, edit: Edit): Edit {
  if (edit.kind === 'tag') return setTag(db, runId, edit)
  return edit.kind === 'note' ? setNote(db, runId, edit) : setReviewed(db, runId, edit)
}

function checkSamples(db: Database, runId: number | null, sampleIds: readonly number[]): void {
  const stranger = firstStranger(db, runId, sampleIds)
  if (stranger === undefined) return
  throw new InputError(
    `Sample ${stranger} is not in this ${runId === null ? 'workspace' : 'run'}. Nothing was changed.`,
  )
}

/** Settles a toggle, and leaves out the samples that are already as wanted. */
function toChange(edit: EditOf<'tag' | 'reviewed'>, having: readonly number[]): { on: boolean; changed: number[] } {
  const has = new Set(having)
  const on = edit.on ?? edit.sampleIds.some((id) => !has.has(id))
  return { on, changed: [...new Set(edit.sampleIds)].filter((id) => has.has(id) !== on) }
}

function setTag(db: Database, runId: number | null, edit: EditOf<'tag'>): Edit {
  const tag = findTag(db, edit.tagId)
  if (tag.scope === 'result' && runId === null) {
    throw new InputError(`"${tag.name}" is about a prediction. Choose a run first.`)
  }
  const tagging = { tagId: tag.id, runId: tag.scope === 'result' ? runId : null }
  const { on, changed } = toChange(edit, taggedAmong(db, tagging, edit.sampleIds))
  setTagged(db, tagging, changed, on)
  return { ...edit, sampleIds: changed, on: !on }
}

function setReviewed(db: Database, runId: number | null, edit: EditOf<'reviewed'>): Edit {
  const { on, changed } = toChange(edit, reviewedAmong(db, runId, edit.sampleIds))
  markReviewed(db, runId, changed, on)
  return { ...edit, sampleIds: changed, on: !on }
}

function setNote(db: Database, runId: number | null, edit: EditOf<'note'>): Edit {
  const { note } = readReview(db, edit.sampleId, runId)
  saveNote(db, runId, edit.sampleId, edit.text)
  return { ...edit, text: note }
}

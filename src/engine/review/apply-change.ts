import { type Change, DEFAULT_REVIEWER, type Edit } from '../../contract/review.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from '../store/database.ts'
import { findReviewer } from '../store/reviewers.ts'
import {
  type Author,
  firstStranger,
  markReviewed,
  reviewedAmong,
  saveNote,
  setTagged,
  taggedAmong,
} from '../store/reviews.ts'
import { findTag } from '../store/tags.ts'
import { readReview } from './read-review.ts'

type EditOf<Kind> = Extract<Edit, { kind: Kind }>

/** Makes all the edits or none. Returns their undo, which covers only what really changed. */
export function applyChange(db: Database, { runId, reviewerId = DEFAULT_REVIEWER, edits, exact }: Change): Change {
  return db
    .transaction(() => {
      const author = { runId, reviewerId: findReviewer(db, reviewerId).id }
      const undo: Edit[] = []
      for (const edit of edits) {
        const sampleIds = edit.kind === 'note' ? [edit.sampleId] : edit.sampleIds
        checkSamples(db, runId, sampleIds)
        const inverse = applyEdit(db, author, edit)
        undo.push(inverse)
        const isVerdict = edit.kind === 'note' ? edit.text.trim() !== '' : inverse.kind === 'tag' && !inverse.on
        if (isVerdict && !exact) undo.push(setReviewed(db, author, { kind: 'reviewed', sampleIds, on: true }))
      }
      return { ...author, edits: undo.reverse(), exact: true }
    })
    .immediate()
}

function applyEdit(db: Database, author: Author, edit: Edit): Edit {
  if (edit.kind === 'tag') return setTag(db, author, edit)
  return edit.kind === 'note' ? setNote(db, author, edit) : setReviewed(db, author, edit)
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

function setTag(db: Database, author: Author, edit: EditOf<'tag'>): Edit {
  const tag = findTag(db, edit.tagId)
  if (tag.scope === 'result' && author.runId === null) {
    throw new InputError(`"${tag.name}" is about a prediction. Choose a run first.`)
  }
  const tagging = { ...author, tagId: tag.id, runId: tag.scope === 'result' ? author.runId : null }
  const { on, changed } = toChange(edit, taggedAmong(db, tagging, edit.sampleIds))
  setTagged(db, tagging, changed, on)
  return { ...edit, sampleIds: changed, on: !on }
}

function setReviewed(db: Database, author: Author, edit: EditOf<'reviewed'>): Edit {
  const { on, changed } = toChange(edit, reviewedAmong(db, author, edit.sampleIds))
  markReviewed(db, author, changed, on)
  return { ...edit, sampleIds: changed, on: !on }
}

function setNote(db: Database, author: Author, edit: EditOf<'note'>): Edit {
  const { note } = readReview(db, edit.sampleId, author.runId, author.reviewerId)
  saveNote(db, author, edit.sampleId, edit.text)
  return { ...edit, text: note }
}

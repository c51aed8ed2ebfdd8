import { type Change, DEFAULT_REVIEWER, type Edit, NOTE_LIMIT } from '../../contract/review.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from '../store/database.ts'
import { findReviewer } from '../store/reviewers.ts'
import {
  type Author,
  firstStranger,
  judgedAmong,
  markReviewed,
  reviewedAmong,
  saveNote,
  setTagged,
  type Tagging,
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
        if (!exact) undo.push(...followWithMark(db, author, edit, inverse))
      }
      return { ...author, edits: undo.reverse(), exact: true }
    })
    .immediate()
}

/** What each edit would do now: a toggle's value, and the samples that it would change. It stores nothing. */
export function resolveChange(db: Database, change: Change): Change {
  const author = { runId: change.runId, reviewerId: change.reviewerId ?? DEFAULT_REVIEWER }
  const edits = change.edits.map((edit) => (edit.kind === 'note' ? edit : { ...edit, ...effectOf(db, author, edit) }))
  return { ...change, edits }
}

/** A toggle is off if every sample has it, else on. It never takes the mark off a tag or a note, which has set it. */
function effectOf(
  db: Database,
  author: Author,
  edit: EditOf<'tag' | 'reviewed'>,
): { on: boolean; sampleIds: number[] } {
  const { sampleIds } = edit
  const having =
    edit.kind === 'tag' ? taggedAmong(db, taggingOf(db, author, edit), sampleIds) : reviewedAmong(db, author, sampleIds)
  const lacking = except(sampleIds, having)
  const on =
    edit.on ?? (lacking.length > 0 || (edit.kind === 'reviewed' && judgedAmong(db, author, sampleIds).length > 0))
  return { on, sampleIds: on ? lacking : having }
}

/** A tag or a note sets the mark, and the last one takes it along: a slip that was taken back is no verdict. */
function followWithMark(db: Database, author: Author, edit: Edit, inverse: Edit): Edit[] {
  const mark = (sampleIds: number[], on: boolean): Edit[] => [
    setReviewed(db, author, { kind: 'reviewed', sampleIds, on }),
  ]
  const unmark = (sampleIds: number[]): Edit[] => mark(except(sampleIds, judgedAmong(db, author, sampleIds)), false)
  if (edit.kind === 'tag' && inverse.kind === 'tag')
    return inverse.on ? unmark(inverse.sampleIds) : mark(edit.sampleIds, true)
  if (edit.kind !== 'note' || inverse.kind !== 'note') return []
  if (edit.text.trim()) return mark([edit.sampleId], true)
  return inverse.text.trim() ? unmark([edit.sampleId]) : []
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

function except(sampleIds: readonly number[], others: readonly number[]): number[] {
  const excluded = new Set(others)
  return [...new Set(sampleIds)].filter((id) => !excluded.has(id))
}

function taggingOf(db: Database, author: Author, edit: EditOf<'tag'>): Tagging {
  const tag = findTag(db, edit.tagId)
  if (tag.scope === 'result' && author.runId === null) {
    throw new InputError(`"${tag.name}" is about a prediction. Choose a run first.`)
  }
  return { ...author, tagId: tag.id, runId: tag.scope === 'result' ? author.runId : null }
}

function setTag(db: Database, author: Author, edit: EditOf<'tag'>): Edit {
  const { on, sampleIds } = effectOf(db, author, edit)
  setTagged(db, taggingOf(db, author, edit), sampleIds, on)
  return { ...edit, sampleIds, on: !on }
}

function setReviewed(db: Database, author: Author, edit: EditOf<'reviewed'>): Edit {
  const { on, sampleIds } = effectOf(db, author, edit)
  markReviewed(db, author, sampleIds, on)
  return { ...edit, sampleIds, on: !on }
}

function setNote(db: Database, author: Author, edit: EditOf<'note'>): Edit {
  const { note } = readReview(db, edit.sampleId, author.runId, author.reviewerId)
  const text = withUnseen(note, edit)
  if (text.length > NOTE_LIMIT)
    throw new InputError('This note was changed elsewhere meanwhile, and both versions together are too long.')
  saveNote(db, author, edit.sampleId, text)
  return { ...edit, text: note, over: [text] }
}

/** The edit's text, under whatever of the stored note its writer has not seen. */
function withUnseen(stored: string, { text, over }: EditOf<'note'>): string {
  if (!over || stored === text || over.includes(stored)) return text
  const own = [text, ...over].map((seen) => `\n\n${seen}`).find((ending) => stored.endsWith(ending))
  return [own ? stored.slice(0, -own.length) : stored, text].filter(Boolean).join('\n\n')
}

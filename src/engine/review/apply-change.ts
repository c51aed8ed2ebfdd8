import type { Change, Edit } from '../../contract/review.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from '../store/database.ts'
import { readReview } from './reviews.ts'
import { findTag } from './tags.ts'

type EditOf<Kind> = Extract<Edit, { kind: Kind }>

const GIVEN = 'SELECT value FROM json_each(:ids)'
const REVIEW_EXISTS = 'ON CONFLICT (sample_id, ifnull(run_id, 0)) DO UPDATE'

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
  const known = runId === null ? 'samples WHERE id = value' : 'results WHERE run_id = :runId AND sample_id = value'
  const stranger = db
    .prepare(`${GIVEN} WHERE NOT EXISTS (SELECT 1 FROM ${known})`)
    .pluck()
    .get({ ids: JSON.stringify(sampleIds), runId })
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
  const keys = { tag: tag.id, run: tag.scope === 'result' ? runId : null }
  const these = `taggings WHERE sample_id IN (${GIVEN}) AND ifnull(run_id, 0) = ifnull(:run, 0) AND tag_id = :tag`
  const having = db
    .prepare<object, number>(`SELECT sample_id FROM ${these}`)
    .pluck()
    .all({ ...keys, ids: JSON.stringify(edit.sampleIds) })
  const { on, changed } = toChange(edit, having)
  db.prepare(
    on
      ? 'INSERT INTO taggings (sample_id, run_id, tag_id) SELECT value, :run, :tag FROM json_each(:ids)'
      : `DELETE FROM ${these}`,
  ).run({ ...keys, ids: JSON.stringify(changed) })
  return { ...edit, sampleIds: changed, on: !on }
}

function setReviewed(db: Database, runId: number | null, edit: EditOf<'reviewed'>): Edit {
  const having = db
    .prepare<object, number>(
      `SELECT sample_id FROM reviews WHERE sample_id IN (${GIVEN}) AND ifnull(run_id, 0) = :run AND reviewed`,
    )
    .pluck()
    .all({ run: runId ?? 0, ids: JSON.stringify(edit.sampleIds) })
  const { on, changed } = toChange(edit, having)
  db.prepare(
    `INSERT INTO reviews (sample_id, run_id, reviewed) SELECT value, :runId, :on FROM json_each(:ids) WHERE true
     ${REVIEW_EXISTS} SET reviewed = excluded.reviewed`,
  ).run({ runId, on: Number(on), ids: JSON.stringify(changed) })
  return { ...edit, sampleIds: changed, on: !on }
}

function setNote(db: Database, runId: number | null, edit: EditOf<'note'>): Edit {
  const { note } = readReview(db, edit.sampleId, runId)
  db.prepare(
    `INSERT INTO reviews (sample_id, run_id, note) VALUES (?, ?, ?) ${REVIEW_EXISTS} SET note = excluded.note`,
  ).run(edit.sampleId, runId, edit.text)
  return { ...edit, text: note }
}

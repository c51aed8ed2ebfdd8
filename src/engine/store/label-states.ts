import type { LabelChange, LabelState } from '../../contract/annotate.ts'
import { InputError } from '../../core/errors.ts'
import { isSameCorrection, readCorrection, rejectCorrections, rejectionsOf, saveCorrection } from './corrections.ts'
import { type Database, prepared } from './database.ts'
import { loadSample } from './samples.ts'
import { readVerdicts, replaceVerdicts } from './verdicts.ts'

// A verdict or a settlement touches four tables, so its undo puts them back as they were. Call these inside a transaction.

function stateOf(db: Database, sampleId: number): LabelState {
  loadSample(db, sampleId)
  const sql = 'SELECT field, value, origin FROM correction_conflicts WHERE sample_id = ?'
  return {
    correction: readCorrection(db, sampleId),
    verdicts: readVerdicts(db, sampleId),
    conflicts: prepared<[number], LabelState['conflicts'][number]>(db, sql).raw().all(sampleId),
    rejections: rejectionsOf(db, sampleId),
  }
}

/** Does the work, and returns the changes that undo it. */
export function undoably(db: Database, sampleIds: readonly number[], work: () => void): LabelChange[] {
  const before = [...new Set(sampleIds)].map((sampleId) => ({ sampleId, to: stateOf(db, sampleId) }))
  work()
  return before.map((change) => ({ ...change, from: stateOf(db, change.sampleId) }))
}

function isAlike(a: LabelState, b: LabelState): boolean {
  const rest = ({ verdicts, conflicts }: LabelState): string =>
    JSON.stringify([verdicts.map(({ author, changedAt }) => [author, changedAt]), conflicts])
  return isSameCorrection(a.correction, b.correction) && rest(a) === rest(b)
}

/** Refused where somebody has changed a label since. Sent twice, it does no more than once. */
export function applyLabelChanges(db: Database, changes: readonly LabelChange[]): LabelChange[] {
  for (const { sampleId, from, to } of changes) {
    const now = stateOf(db, sampleId)
    if (!isAlike(now, from) && !isAlike(now, to))
      throw new InputError(`The label of the sample ${loadSample(db, sampleId).sourceId} has changed again since.`)
    saveCorrection(db, sampleId, to.correction)
    replaceVerdicts(db, sampleId, to.verdicts)
    for (const table of ['correction_conflicts', 'rejected_corrections'])
      prepared(db, `DELETE FROM ${table} WHERE sample_id = ?`).run(sampleId)
    rejectCorrections(db, sampleId, to.rejections)
    for (const conflict of to.conflicts)
      prepared(db, 'INSERT INTO correction_conflicts VALUES (?, ?, ?, ?)').run(sampleId, ...conflict)
  }
  return changes.map(({ sampleId, from, to }) => ({ sampleId, from: to, to: from }))
}

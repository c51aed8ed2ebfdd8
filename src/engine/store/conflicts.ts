import type { Conflict, Correction, Settlement } from '../../contract/annotate.ts'
import { fromXyxy } from '../../core/geometry/box.ts'
import {
  type CorrectedField,
  FIELDS,
  readCorrection,
  rejectCorrections,
  rejectionsOf,
  saveCorrection,
  textOf,
} from './corrections.ts'
import { type Database, prepared } from './database.ts'
import { labelledSample } from './labels.ts'
import { loadSample } from './samples.ts'

/** Takes the fields that are not corrected here. A value that was rejected here stays out, and any other becomes a conflict. */
export function offerCorrection(
  db: Database,
  sampleId: number,
  offered: Correction,
): Record<'taken' | 'conflicts', CorrectedField[]> {
  const here = readCorrection(db, sampleId)
  const rejected = rejectionsOf(db, sampleId)
  const news = FIELDS.filter((field) => {
    const value = textOf(offered, field)
    const isRejected = rejected.some((entry) => entry[0] === field && entry[1] === value)
    return value !== null && value !== textOf(here, field) && !isRejected
  })
  const taken = news.filter((field) => textOf(here, field) === null)
  const conflicts = news.filter((field) => !taken.includes(field))
  const from = (field: CorrectedField): Correction => (taken.includes(field) ? offered : here)
  if (taken.length > 0) {
    const { truth, origin } = from('truth')
    const [{ expression }, { also }, { excluded }] = [from('expression'), from('also'), from('excluded')]
    saveCorrection(db, sampleId, { truth, origin, expression, also, excluded })
  }
  const add = prepared(db, 'INSERT OR IGNORE INTO correction_conflicts VALUES (?, ?, ?, ?)')
  for (const field of conflicts) add.run(sampleId, field, textOf(offered, field), offered.origin)
  return { taken, conflicts }
}

function changeOf({
  field,
  value,
}: Pick<Conflict, 'field' | 'value'>): Pick<Conflict['theirs'], 'truth'> | Pick<Conflict['theirs'], 'expression'> {
  return field === 'truth' ? { truth: JSON.parse(value).map(fromXyxy) } : { expression: JSON.parse(value) }
}

export function listConflicts(db: Database, datasetId: number): Conflict[] {
  const sql = `SELECT sample_id AS sampleId, field, value FROM correction_conflicts CROSS JOIN samples ON id = sample_id
    WHERE dataset_id = ? ORDER BY sample_id`
  return db
    .prepare<[number], Pick<Conflict, 'sampleId' | 'field' | 'value'>>(sql)
    .all(datasetId)
    .map((key) => {
      const { sourceId, imageId, width, height } = loadSample(db, key.sampleId)
      const { expression, truth } = labelledSample(db, key.sampleId).label
      const [mine, size] = [{ expression, truth }, width && height ? { width, height } : null]
      return { ...key, sourceId, imageId, size, mine, theirs: { ...mine, ...changeOf(key) } }
    })
}

/** The value that loses counts as rejected, so that it does not come back with the next file. Call it inside a transaction. */
export function settleConflict(db: Database, settlement: Settlement): void {
  const { sampleId, field, value, keep } = settlement
  const sql = 'DELETE FROM correction_conflicts WHERE sample_id = ? AND field = ? AND value = ? RETURNING origin'
  const conflict = prepared<unknown[], Pick<Correction, 'origin'>>(db, sql).get(sampleId, field, value)
  if (!conflict) return
  const change = { ...changeOf(settlement), ...(field === 'truth' && conflict) }
  if (keep === 'mine') rejectCorrections(db, sampleId, [[field, value]])
  else saveCorrection(db, sampleId, { ...readCorrection(db, sampleId), ...change })
}

import type { Correction } from '../../contract/annotate.ts'
import { toXyxy } from '../../core/geometry/box.ts'
import { GIVEN_HERE, WITH_CORRECTIONS } from './corrected-label.ts'
import { rejudgeImage } from './corrected-scores.ts'
import { type Database, prepared } from './database.ts'
import { targetOf } from './samples.ts'
import { rescoreLabel } from './stale-scores.ts'

export const FIELDS = ['truth', 'expression', 'also', 'excluded'] as const
export type CorrectedField = (typeof FIELDS)[number]

/** A value, as JSON, that somebody has replaced or turned down. Its field is one of these, or `verdict` for a whole correction. */
export type Rejection = [field: string, value: string]

/** As JSON, or null where the correction leaves the field alone. */
export function textOf(correction: Correction, field: CorrectedField): string | null {
  const value = field === 'truth' || field === 'also' ? (correction[field]?.map(toXyxy) ?? null) : correction[field]
  return value === null || value === false ? null : JSON.stringify(value)
}

/** Whether the second makes every change that the first does. */
export function isPartOf(part: Correction, whole: Correction): boolean {
  return FIELDS.every((field) => [null, textOf(whole, field)].includes(textOf(part, field)))
}

export function isSameCorrection(a: Correction, b: Correction): boolean {
  return isPartOf(a, b) && isPartOf(b, a)
}

/** With the box that was given here to a sample whose file has none, unless it has another: a verdict must not take that away. */
export function overFirstBox(db: Database, sampleId: number, correction: Correction): Correction {
  if (correction.truth || !prepared(db, 'SELECT 1 FROM samples WHERE id = ? AND labelled_here').get(sampleId))
    return correction
  const { truth, origin } = readCorrection(db, sampleId)
  return { ...correction, truth, origin }
}

/** All that people changed of a label. That includes the first box of a sample whose file has none. */
export function readCorrection(db: Database, sampleId: number): Correction {
  type Row = Pick<Correction, 'origin' | 'expression'> & {
    truth: string | null
    also: string | null
    excluded: number | null
  }
  const row = prepared<[number], Row>(
    db,
    `SELECT ${GIVEN_HERE.truth} AS truth, ${GIVEN_HERE.origin} AS origin, corrections.expression, also, excluded
     FROM main.samples ${WITH_CORRECTIONS} WHERE id = ?`,
  ).get(sampleId) as Row
  const [truth, also] = [row.truth, row.also].map((json) => JSON.parse(json ?? 'null'))
  return { ...row, truth, also, excluded: row.excluded === 1 }
}

/** By sample. */
export function correctedWords(db: Database): Map<number, string> {
  const sql = 'SELECT sample_id, expression FROM corrections WHERE expression IS NOT NULL'
  return new Map(db.prepare<[], [number, string]>(sql).raw().all())
}

export function rejectionsOf(db: Database, sampleId: number): Rejection[] {
  const sql = 'SELECT field, value FROM rejected_corrections WHERE sample_id = ?'
  return prepared<[number], Rejection>(db, sql).raw().all(sampleId)
}

export function rejectCorrections(db: Database, sampleId: number, rejections: readonly Rejection[]): void {
  for (const rejection of rejections)
    prepared(db, 'INSERT OR IGNORE INTO rejected_corrections VALUES (?, ?, ?)').run(sampleId, ...rejection)
}

/** In place of the sample's earlier one, whose other values count as rejected from then on. */
export function saveCorrection(db: Database, sampleId: number, correction: Correction): void {
  const before = readCorrection(db, sampleId)
  for (const field of FIELDS) {
    const [old, value] = [textOf(before, field), textOf(correction, field)]
    if (old === value) continue
    if (old !== null) rejectCorrections(db, sampleId, [[field, old]])
    for (const table of ['rejected_corrections', 'correction_conflicts'])
      prepared(db, `DELETE FROM ${table} WHERE sample_id = ? AND field = ? AND value = ?`).run(sampleId, field, value)
  }
  const { origin, expression, also, excluded } = correction
  const given = correction.truth && JSON.stringify(correction.truth)
  const truth = saveFirstBox(db, sampleId, given, given ? origin : null) ? null : given
  prepared(db, 'DELETE FROM corrections WHERE sample_id = ?').run(sampleId)
  if (truth !== null || expression !== null || also || excluded) {
    const sql =
      'INSERT INTO corrections (sample_id, truth, origin, expression, also, excluded) VALUES (?, ?, ?, ?, ?, ?)'
    prepared(db, sql).run(sampleId, truth, truth && origin, expression, also && JSON.stringify(also), Number(excluded))
  }
  rejudgeImage(db, targetOf(db, sampleId).imageId)
}

/** Where the source has no box there is nothing to correct: the box is the label, and runs are scored against it. */
function saveFirstBox(db: Database, id: number, truth: string | null, origin: Correction['origin']): boolean {
  const sql = 'SELECT truth FROM samples WHERE id = ? AND (truth IS NULL OR labelled_here)'
  const held = prepared<[number], string | null>(db, sql).pluck().get(id)
  if (held === undefined) return false
  if (held === truth) return true
  const update =
    'UPDATE samples SET truth = :truth, origin = :origin, labelled_here = :truth IS NOT NULL WHERE id = :id'
  prepared(db, update).run({ id, truth, origin })
  rescoreLabel(db, id)
  return true
}

const ABOUT_LABELS = ['corrections', 'verdicts', 'made_masks']
  .map((table) => `SELECT sample_id FROM ${table}`)
  .join(' UNION ')

/** The samples of a dataset that have a correction, or a review of their own or in this run. */
export function samplesWithWork(db: Database, datasetId: number, runId: number): { id: number; sourceId: string }[] {
  return db
    .prepare<object, { id: number; sourceId: string }>(
      `SELECT id, source_id AS sourceId FROM samples WHERE dataset_id = :datasetId AND (labelled_here OR id IN (
         ${ABOUT_LABELS} UNION SELECT sample_id FROM reviews WHERE ifnull(run_id, 0) IN (0, :runId)))`,
    )
    .all({ datasetId, runId })
}

/** Those of these samples that a run holds, or that people have worked on, by the ids in the dataset's files. */
export function inUseAmong(db: Database, sampleIds: readonly number[]): string[] {
  return db
    .prepare<[string], string>(
      `SELECT source_id FROM json_each(?) CROSS JOIN samples ON samples.id = value
       WHERE labelled_here OR samples.id IN (
         ${ABOUT_LABELS} UNION SELECT sample_id FROM reviews)
       OR EXISTS (SELECT 1 FROM results WHERE sample_id = samples.id)`,
    )
    .pluck()
    .all(JSON.stringify(sampleIds))
}

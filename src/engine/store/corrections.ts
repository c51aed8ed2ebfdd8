import { type Box, toXyxy } from '../../core/geometry/box.ts'
import { type Database, prepared } from './database.ts'
import type { Correction } from './export-rows.ts'

const FIELDS = ['truth', 'expression', 'excluded'] as const
export type CorrectedField = (typeof FIELDS)[number]

const NONE: Correction = { truth: null, origin: null, expression: null, excluded: false }

/** As JSON, or null where the correction leaves the field alone. */
function textOf(correction: Correction, field: CorrectedField): string | null {
  const value = field === 'truth' ? (correction.truth?.map(toXyxy) ?? null) : correction[field]
  return value === null || value === false ? null : JSON.stringify(value)
}

export function readCorrection(db: Database, sampleId: number): Correction {
  const row = prepared<
    [number],
    Pick<Correction, 'origin' | 'expression'> & { truth: string | null; excluded: number }
  >(db, 'SELECT truth, origin, expression, excluded FROM corrections WHERE sample_id = ?').get(sampleId)
  return row ? { ...row, truth: JSON.parse(row.truth ?? 'null') as Box[] | null, excluded: row.excluded === 1 } : NONE
}

/** In place of the sample's earlier one, whose other values count as rejected from then on. */
export function saveCorrection(db: Database, sampleId: number, correction: Correction): void {
  const before = readCorrection(db, sampleId)
  for (const field of FIELDS) {
    const old = textOf(before, field)
    if (old !== null && old !== textOf(correction, field))
      prepared(db, 'INSERT OR IGNORE INTO rejected_corrections VALUES (?, ?, ?)').run(sampleId, field, old)
  }
  prepared(db, 'DELETE FROM corrections WHERE sample_id = ?').run(sampleId)
  if (FIELDS.every((field) => textOf(correction, field) === null)) return
  const { truth, origin, expression, excluded } = correction
  const sql = 'INSERT INTO corrections (sample_id, truth, origin, expression, excluded) VALUES (?, ?, ?, ?, ?)'
  prepared(db, sql).run(sampleId, truth && JSON.stringify(truth), truth && origin, expression, Number(excluded))
}

/** Takes the fields that are not corrected here, but no value that was rejected. In a conflict the value here stays. */
export function offerCorrection(
  db: Database,
  sampleId: number,
  offered: Correction,
): Record<'taken' | 'conflicts', CorrectedField[]> {
  const here = readCorrection(db, sampleId)
  const rejected = prepared(db, 'SELECT 1 FROM rejected_corrections WHERE sample_id = ? AND field = ? AND value = ?')
  const news = FIELDS.filter((field) => {
    const value = textOf(offered, field)
    return value !== null && value !== textOf(here, field) && !rejected.get(sampleId, field, value)
  })
  const taken = news.filter((field) => textOf(here, field) === null)
  const from = (field: CorrectedField): Correction => (taken.includes(field) ? offered : here)
  if (taken.length > 0) {
    const { truth, origin } = from('truth')
    const [{ expression }, { excluded }] = [from('expression'), from('excluded')]
    saveCorrection(db, sampleId, { truth, origin, expression, excluded })
  }
  return { taken, conflicts: news.filter((field) => !taken.includes(field)) }
}

/** The samples of a dataset that have a correction, or a review of their own or in this run. */
export function samplesWithWork(db: Database, datasetId: number, runId: number): { id: number; sourceId: string }[] {
  return db
    .prepare<object, { id: number; sourceId: string }>(
      `SELECT id, source_id AS sourceId FROM samples WHERE dataset_id = :datasetId AND id IN (
         SELECT sample_id FROM corrections UNION SELECT sample_id FROM reviews WHERE ifnull(run_id, 0) IN (0, :runId))`,
    )
    .all({ datasetId, runId })
}

/** Those of these samples that a run holds, or that people have worked on, by the ids in the dataset's files. */
export function inUseAmong(db: Database, sampleIds: readonly number[]): string[] {
  return db
    .prepare<[string], string>(
      `SELECT source_id FROM json_each(?) CROSS JOIN samples ON samples.id = value
       WHERE samples.id IN (SELECT sample_id FROM corrections UNION SELECT sample_id FROM reviews)
       OR EXISTS (SELECT 1 FROM results WHERE sample_id = samples.id)`,
    )
    .pluck()
    .all(JSON.stringify(sampleIds))
}

import type { Correction, SignedVerdict } from '../../contract/annotate.ts'
import type { LabelVerdict } from '../../core/audit/verdicts.ts'
import { LABEL_VERDICT, WITH_CORRECTIONS } from './corrected-label.ts'
import { isSameCorrection } from './corrections.ts'
import { type Database, prepared } from './database.ts'

// What each reviewer said of a source label. The sample's correction is what stands.

/** The latest first. */
export function readVerdicts(db: Database, sampleId: number): SignedVerdict[] {
  const sql = `SELECT author, ifnull((SELECT name FROM reviewers WHERE key = author), name) AS name, verdict, correction,
    reason, changed_at AS changedAt FROM verdicts WHERE sample_id = ? ORDER BY changed_at DESC, author`
  return prepared<[number], Omit<SignedVerdict, 'correction'> & { correction: string }>(db, sql)
    .all(sampleId)
    .map((row) => ({ ...row, correction: JSON.parse(row.correction) }))
}

/** The latest verdict that says just this. */
export function verdictBehind(db: Database, sampleId: number, correction: Correction): SignedVerdict | undefined {
  return readVerdicts(db, sampleId).find((verdict) => isSameCorrection(verdict.correction, correction))
}

/** In place of its author's earlier one. */
export function saveVerdict(db: Database, sampleId: number, verdict: SignedVerdict): void {
  const sql = 'REPLACE INTO verdicts VALUES (:sampleId, :author, :name, :verdict, :correction, :reason, :changedAt)'
  prepared(db, sql).run({ ...verdict, sampleId, correction: JSON.stringify(verdict.correction) })
}

export function replaceVerdicts(db: Database, sampleId: number, verdicts: readonly SignedVerdict[]): void {
  prepared(db, 'DELETE FROM verdicts WHERE sample_id = ?').run(sampleId)
  for (const verdict of verdicts) saveVerdict(db, sampleId, verdict)
}

/** By sample, of a dataset's labels that somebody has judged or changed. */
export function standingVerdicts(db: Database, datasetId: number): Map<number, LabelVerdict> {
  const sql = `SELECT id, ${LABEL_VERDICT} FROM main.samples ${WITH_CORRECTIONS}
    WHERE +dataset_id = ? AND samples.truth IS NOT NULL
    AND id IN (SELECT sample_id FROM corrections UNION SELECT sample_id FROM verdicts)`
  return new Map(prepared<[number], [number, LabelVerdict]>(db, sql).raw().all(datasetId))
}

export function verdictsBy(db: Database, author: string): Map<number, LabelVerdict> {
  const sql = 'SELECT sample_id, verdict FROM verdicts WHERE author = ?'
  return new Map(prepared<[string], [number, LabelVerdict]>(db, sql).raw().all(author))
}

export function countSourceLabels(db: Database, datasetId: number): number {
  const sql = 'SELECT count(truth) FROM main.samples WHERE dataset_id = ?'
  return prepared<[number], number>(db, sql).pluck().get(datasetId) as number
}

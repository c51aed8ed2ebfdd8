import { labelsOf } from './connection.ts'
import type { Database } from './database.ts'

// Which samples a run holds, and how far it is with them.

const WHICH = {
  all: 'true',
  pending: "outcome = 'pending'",
  finished: "outcome <> 'pending'",
  scored: 'correct IS NOT NULL',
  failed: "outcome = 'error'",
  open: "outcome IN ('pending', 'error')",
  answered: "outcome NOT IN ('pending', 'error')",
  'wrong picks': "blame = 'wrong-pick'",
}
type Which = keyof typeof WHICH

/** In rising order. */
export function sampleIdsOf(db: Database, runId: number, which: Which = 'all'): number[] {
  const sql = `SELECT sample_id FROM results WHERE run_id = ? AND ${WHICH[which]} ORDER BY sample_id`
  return db.prepare<[number], number>(sql).pluck().all(runId)
}

/** The first answered samples that have a target. */
export function firstLabelledAnswers(db: Database, runId: number, limit: number): number[] {
  const sql = `SELECT sample_id FROM results JOIN samples ON id = sample_id
    WHERE run_id = ? AND ${WHICH.answered} AND truth <> '[]' ORDER BY sample_id LIMIT ?`
  return db.prepare<number[], number>(sql).pluck().all(runId, limit)
}

/** As `sampleIdsOf`, each with the id that its dataset's files give it. */
export function sourceIdsOf(db: Database, runId: number, which: Which = 'all'): { id: number; sourceId: string }[] {
  return db
    .prepare<[number], { id: number; sourceId: string }>(
      `SELECT id, source_id AS sourceId FROM results JOIN samples ON id = sample_id
       WHERE run_id = ? AND ${WHICH[which]} ORDER BY sample_id`,
    )
    .all(runId)
}

/** Pending samples, then failed ones. By image, so that the models' encodings of one serve all its expressions. */
export function queueOf(db: Database, runId: number): number[] {
  return db
    .prepare<[number], number>(
      `SELECT sample_id FROM results JOIN samples ON samples.id = sample_id
       WHERE run_id = ? AND ${WHICH.open} ORDER BY outcome = 'error', image_id, sample_id`,
    )
    .pluck()
    .all(runId)
}

export interface RunnableSample {
  id: number
  sourceId: string
  split: string | null
  image: string
  hasFile: number
  labelled: number
}

/** Those of a dataset, or only those that a run on it holds. Under corrected labels, a dropped one is none of them. */
export function runnableSamples(db: Database, datasetId: number, runId: number | null): RunnableSample[] {
  return db
    .prepare<object, RunnableSample>(
      `SELECT samples.id, source_id AS sourceId, split, images.name AS image, path IS NOT NULL AS hasFile, truth IS NOT NULL AS labelled
       FROM samples JOIN images ON images.id = image_id WHERE samples.dataset_id = :datasetId
       AND (:runId IS NULL OR samples.id IN (SELECT sample_id FROM results WHERE run_id = :runId))
       ${labelsOf(db) === 'source' ? '' : 'AND samples.id NOT IN (SELECT sample_id FROM corrections WHERE excluded)'} ORDER BY samples.id`,
    )
    .all({ datasetId, runId })
}

/** How many of these samples have a result in any run. */
export function countAnswered(db: Database, sampleIds: readonly number[]): number {
  const sql = `SELECT count(DISTINCT sample_id) FROM results WHERE ${WHICH.finished} AND sample_id IN (SELECT value FROM json_each(?))`
  return db.prepare<[string], number>(sql).pluck().get(JSON.stringify(sampleIds)) as number
}

import type { Review, TagCount } from '../../contract/review.ts'
import type { Database } from './database.ts'

/** The sample's own tags and those of this run's result. */
export function readReview(db: Database, sampleId: number, runId: number | null): Review {
  const tagIds = db
    .prepare<[number, number | null], number>(
      'SELECT tag_id FROM taggings WHERE sample_id = ? AND (run_id IS NULL OR run_id = ?) ORDER BY tag_id',
    )
    .pluck()
    .all(sampleId, runId)
  const review = db
    .prepare<[number, number], { note: string; reviewed: number }>(
      'SELECT note, reviewed FROM reviews WHERE sample_id = ? AND ifnull(run_id, 0) = ?',
    )
    .get(sampleId, runId ?? 0)
  return { tagIds, note: review?.note ?? '', reviewed: review?.reviewed === 1 }
}

export function tagsAgainstBlame(db: Database, runId: number): TagCount[] {
  return db
    .prepare<object, TagCount>(
      `SELECT t.tag_id AS tagId, r.blame, count(*) AS count,
         CASE r.correct WHEN 1 THEN 'correct' WHEN 0 THEN 'wrong' ELSE 'unscored' END AS verdict
       FROM taggings t CROSS JOIN results r ON r.run_id = :runId AND r.sample_id = t.sample_id
       WHERE t.run_id IS NULL OR t.run_id = :runId
       GROUP BY tagId, verdict, r.blame`,
    )
    .all({ runId })
}

const GIVEN = 'SELECT value FROM json_each(:ids)'
const REVIEW_EXISTS = 'ON CONFLICT (sample_id, ifnull(run_id, 0)) DO UPDATE'
const TAGGINGS = `taggings WHERE sample_id IN (${GIVEN}) AND ifnull(run_id, 0) = ifnull(:runId, 0) AND tag_id = :tagId`

/** The run is null for a tag of the sample scope. */
interface Tagging {
  tagId: number
  runId: number | null
}

function idsFrom(db: Database, sql: string, sampleIds: readonly number[], parameters: object): number[] {
  return db
    .prepare<object, number>(sql)
    .pluck()
    .all({ ...parameters, ids: JSON.stringify(sampleIds) })
}

/** One of these samples that the run, or without a run the workspace, does not hold. */
export function firstStranger(db: Database, runId: number | null, sampleIds: readonly number[]): number | undefined {
  const known = runId === null ? 'samples WHERE id = value' : 'results WHERE run_id = :runId AND sample_id = value'
  return idsFrom(db, `${GIVEN} WHERE NOT EXISTS (SELECT 1 FROM ${known}) LIMIT 1`, sampleIds, { runId })[0]
}

export function taggedAmong(db: Database, tagging: Tagging, sampleIds: readonly number[]): number[] {
  return idsFrom(db, `SELECT sample_id FROM ${TAGGINGS}`, sampleIds, tagging)
}

export function setTagged(db: Database, tagging: Tagging, sampleIds: readonly number[], on: boolean): void {
  const add = 'INSERT INTO taggings (sample_id, run_id, tag_id) SELECT value, :runId, :tagId FROM json_each(:ids)'
  db.prepare(on ? add : `DELETE FROM ${TAGGINGS}`).run({ ...tagging, ids: JSON.stringify(sampleIds) })
}

export function reviewedAmong(db: Database, runId: number | null, sampleIds: readonly number[]): number[] {
  const sql = `SELECT sample_id FROM reviews WHERE sample_id IN (${GIVEN}) AND ifnull(run_id, 0) = :run AND reviewed`
  return idsFrom(db, sql, sampleIds, { run: runId ?? 0 })
}

export function markReviewed(db: Database, runId: number | null, sampleIds: readonly number[], on: boolean): void {
  db.prepare(
    `INSERT INTO reviews (sample_id, run_id, reviewed) SELECT value, :runId, :on FROM json_each(:ids) WHERE true
     ${REVIEW_EXISTS} SET reviewed = excluded.reviewed`,
  ).run({ runId, on: Number(on), ids: JSON.stringify(sampleIds) })
}

export function saveNote(db: Database, runId: number | null, sampleId: number, note: string): void {
  const sql = `INSERT INTO reviews (sample_id, run_id, note) VALUES (?, ?, ?) ${REVIEW_EXISTS} SET note = excluded.note`
  db.prepare(sql).run(sampleId, runId, note)
}

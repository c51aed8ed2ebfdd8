import type { TagCount } from '../../contract/review.ts'
import { type Database, prepared } from './database.ts'
import { BY_REVIEWER } from './reviewers.ts'

/** Whose work on what. The run is null for the tags of the sample scope, and for a note made with no run chosen. */
export interface Author {
  runId: number | null
  reviewerId: number
}

/** One reviewer's work on a result, or on the sample itself. */
export interface Layer extends Author {
  tagIds: number[]
  note: string
  reviewed: boolean
  /** In milliseconds since 1970. */
  changedAt: number
}

/** Those of the sample itself and of this run's result. */
export function readLayers(db: Database, sampleId: number, runId: number | null): Layer[] {
  return prepared<[number, number], Omit<Layer, 'tagIds' | 'reviewed'> & { tagIds: string; reviewed: number }>(
    db,
    `SELECT run_id AS runId, reviewer_id AS reviewerId, note, reviewed, changed_at AS changedAt,
       (SELECT json_group_array(tag_id) FROM taggings WHERE sample_id = reviews.sample_id
        AND ifnull(run_id, 0) = ifnull(reviews.run_id, 0) AND reviewer_id = reviews.reviewer_id) AS tagIds
     FROM reviews WHERE sample_id = ? AND ifnull(run_id, 0) IN (0, ?)`,
  )
    .all(sampleId, runId ?? 0)
    .map((row) => ({ ...row, tagIds: JSON.parse(row.tagIds), reviewed: row.reviewed === 1 }))
}

const OF_AUTHOR = 'ifnull(run_id, 0) = ifnull(:runId, 0) AND reviewer_id = :reviewerId'
const REVIEW_EXISTS =
  'ON CONFLICT (sample_id, ifnull(run_id, 0), reviewer_id) DO UPDATE SET changed_at = excluded.changed_at'

export function replaceLayer(db: Database, sampleId: number, layer: Layer): void {
  const values = { ...layer, sampleId, reviewed: Number(layer.reviewed), tagIds: JSON.stringify(layer.tagIds) }
  for (const sql of [
    `INSERT INTO reviews (sample_id, run_id, reviewer_id, reviewed, note, changed_at)
     VALUES (:sampleId, :runId, :reviewerId, :reviewed, :note, :changedAt)
     ${REVIEW_EXISTS}, reviewed = excluded.reviewed, note = excluded.note`,
    `DELETE FROM taggings WHERE sample_id = :sampleId AND ${OF_AUTHOR}`,
    `INSERT INTO taggings (sample_id, run_id, reviewer_id, tag_id)
     SELECT DISTINCT :sampleId, :runId, :reviewerId, value FROM json_each(:tagIds)`,
  ])
    prepared(db, sql).run(values)
}

/** A sample counts once for a tag, however many gave it. */
export function tagsAgainstBlame(db: Database, runId: number, reviewerId?: number): TagCount[] {
  return db
    .prepare<object, TagCount>(
      `SELECT t.tag_id AS tagId, r.blame, r.miss, count(DISTINCT t.sample_id) AS count,
         CASE r.correct WHEN 1 THEN 'correct' WHEN 0 THEN 'wrong' ELSE 'unscored' END AS verdict
       FROM taggings t CROSS JOIN results r ON r.run_id = :runId AND r.sample_id = t.sample_id
       WHERE (t.run_id IS NULL OR t.run_id = :runId) AND ${BY_REVIEWER}
       GROUP BY tagId, verdict, r.blame, r.miss`,
    )
    .all({ runId, reviewer: reviewerId ?? null })
}

const GIVEN = 'SELECT value FROM json_each(:ids)'
const TAGGINGS = `taggings WHERE sample_id IN (${GIVEN}) AND ${OF_AUTHOR} AND tag_id = :tagId`

export type Tagging = Author & { tagId: number }

function idsFrom(db: Database, sql: string, sampleIds: readonly number[], parameters: object): number[] {
  return prepared<[object], number>(db, sql)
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

/** Makes the layers where they are missing, and dates them now. */
function touch(
  db: Database,
  author: Author,
  sampleIds: readonly number[],
  change: { reviewed?: number; note?: string },
): void {
  const { reviewed = null, note = null } = change
  prepared(
    db,
    `INSERT INTO reviews (sample_id, run_id, reviewer_id, reviewed, note, changed_at)
     SELECT value, :runId, :reviewerId, ifnull(:reviewed, 0), ifnull(:note, ''), :now FROM json_each(:ids) WHERE true
     ${REVIEW_EXISTS}, reviewed = ifnull(:reviewed, reviewed), note = ifnull(:note, note)`,
  ).run({ ...author, reviewed, note, now: Date.now(), ids: JSON.stringify(sampleIds) })
}

export function setTagged(db: Database, tagging: Tagging, sampleIds: readonly number[], on: boolean): void {
  const add = `INSERT INTO taggings (sample_id, run_id, reviewer_id, tag_id)
    SELECT value, :runId, :reviewerId, :tagId FROM json_each(:ids)`
  prepared(db, on ? add : `DELETE FROM ${TAGGINGS}`).run({ ...tagging, ids: JSON.stringify(sampleIds) })
  touch(db, tagging, sampleIds, {})
}

export function reviewedAmong(db: Database, author: Author, sampleIds: readonly number[]): number[] {
  const sql = `SELECT sample_id FROM reviews WHERE sample_id IN (${GIVEN}) AND ${OF_AUTHOR} AND reviewed`
  return idsFrom(db, sql, sampleIds, author)
}

/** Those that this reviewer has given a tag or a note. */
export function judgedAmong(db: Database, author: Author, sampleIds: readonly number[]): number[] {
  const sql = `SELECT sample_id FROM reviews WHERE sample_id IN (${GIVEN}) AND ${OF_AUTHOR} AND trim(note, char(9, 10, 32)) <> ''
    UNION SELECT sample_id FROM taggings WHERE sample_id IN (${GIVEN})
    AND ifnull(run_id, 0) IN (0, ifnull(:runId, 0)) AND reviewer_id = :reviewerId`
  return idsFrom(db, sql, sampleIds, author)
}

export function markReviewed(db: Database, author: Author, sampleIds: readonly number[], on: boolean): void {
  touch(db, author, sampleIds, { reviewed: Number(on) })
}

export function saveNote(db: Database, author: Author, sampleId: number, note: string): void {
  touch(db, author, [sampleId], { note })
}

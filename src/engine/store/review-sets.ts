import { randomBytes } from 'node:crypto'
import type { z } from 'zod'
import type { Draw, ReviewSet, suspicionSchema } from '../../contract/review-sets.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from './database.ts'
import { freeName, namesake } from './names.ts'
import { findReviewer } from './reviewers.ts'

export interface Member {
  sampleId: number
  /** Its place among the draw's strata. */
  stratum: number
  /** At the draw. */
  wrong: boolean
  suspicion?: z.infer<typeof suspicionSchema> | undefined
}

/** Newest first. */
export function listSets(db: Database): ReviewSet[] {
  const reviewersOf = db.prepare<[number, number], ReviewSet['reviewers'][number]>(
    `SELECT reviewers.id, key, name, kind, count(*) AS reviewed FROM review_members
     CROSS JOIN reviews ON reviews.sample_id = review_members.sample_id AND ifnull(run_id, 0) = ? AND reviews.reviewed
     JOIN reviewers ON reviewers.id = reviewer_id WHERE set_id = ? GROUP BY reviewers.id`,
  )
  const auditorsOf = db.prepare<[number], ReviewSet['reviewers'][number]>(
    `SELECT reviewers.id, key, reviewers.name, kind, count(*) AS reviewed FROM review_members
     CROSS JOIN verdicts USING (sample_id) JOIN reviewers ON key = author WHERE set_id = ? GROUP BY reviewers.id`,
  )
  return db
    .prepare<[], Omit<ReviewSet, keyof Draw | 'reviewers'> & { draw: string }>(
      `SELECT review_sets.id, key, review_sets.name, run_id AS runId, runs.name AS runName, draw,
         (SELECT count(*) FROM review_members WHERE set_id = review_sets.id) AS size
       FROM review_sets JOIN runs ON runs.id = run_id WHERE review_sets.trash_id IS NULL ORDER BY review_sets.id DESC`,
    )
    .all()
    .map(({ draw, ...set }) => ({ ...set, ...JSON.parse(draw) }))
    .map((set) => ({ ...set, reviewers: set.audit ? auditorsOf.all(set.id) : reviewersOf.all(set.runId, set.id) }))
}

/** By name or by id. */
export function findSet(db: Database, key: string | number): ReviewSet {
  const sets = listSets(db)
  const set = typeof key === 'number' ? sets.find(({ id }) => id === key) : namesake(key, sets)
  if (set) return set
  const known = sets.map(({ name }) => name).join(', ')
  throw new InputError(`There is no review set "${key}". This workspace has: ${known || 'none'}.`)
}

type Named = { sourceId: string; imageId: number; expression: string }

/** In the queue's order. */
export function membersOf(db: Database, setId: number): (Member & Named)[] {
  return db
    .prepare<[number], Omit<Member, 'wrong' | 'suspicion'> & { wrong: number; suspicion: string | null } & Named>(
      `SELECT sample_id AS sampleId, stratum, wrong, suspicion, source_id AS sourceId, image_id AS imageId, expression
       FROM review_members JOIN main.samples ON samples.id = sample_id WHERE set_id = ? ORDER BY position`,
    )
    .all(setId)
    .map(({ wrong, suspicion, ...member }) => ({
      ...member,
      wrong: wrong === 1,
      ...(suspicion && { suspicion: JSON.parse(suspicion) }),
    }))
}

/** The set's own run, and those of an audit's others that still exist. */
export function runIdsOfSet(db: Database, { id, runId }: ReviewSet): number[] {
  const sql = `SELECT runs.id FROM review_sets, json_each(other_runs) CROSS JOIN runs ON runs.id = value
    WHERE review_sets.id = ? AND runs.trash_id IS NULL`
  return [runId, ...db.prepare<[number], number>(sql).pluck().all(id)]
}

/** Of all sets, also those in the trash. */
export function drawnSamples(db: Database): Set<number> {
  return new Set(db.prepare<[], number>('SELECT sample_id FROM review_members').pluck().all())
}

export interface NewSet {
  key?: string | undefined
  name: string
  runId: number
  /** For an audit: the further runs whose answers it shows. */
  otherRunIds?: readonly number[]
  draw: Draw
  members: readonly Member[]
}

/** Call it inside a transaction. */
export function insertSet(
  db: Database,
  { key = randomBytes(12).toString('hex'), name, runId, otherRunIds = [], draw, members }: NewSet,
): number {
  const { lastInsertRowid } = db
    .prepare('INSERT INTO review_sets (key, name, run_id, draw, other_runs) VALUES (?, ?, ?, ?, ?)')
    .run(key, freeName(name, 'review set', listSets(db)), runId, JSON.stringify(draw), JSON.stringify(otherRunIds))
  const add = db.prepare('INSERT INTO review_members VALUES (?, ?, ?, ?, ?, ?)')
  for (const [position, { sampleId, stratum, wrong, suspicion }] of members.entries())
    add.run(lastInsertRowid, position, sampleId, stratum, Number(wrong), suspicion ? JSON.stringify(suspicion) : null)
  return Number(lastInsertRowid)
}

export function nameReviewers(db: Database, setId: number, reviewerIds: readonly number[]): void {
  const keys = reviewerIds.map((id) => {
    const { key, kind, name } = findReviewer(db, id)
    if (kind !== 'person') throw new InputError(`"${name}" is not a person, so it cannot be a set's reviewer.`)
    return key
  })
  const sql = "UPDATE review_sets SET draw = json_set(draw, '$.named', json(?)) WHERE id = ?"
  db.prepare(sql).run(JSON.stringify(keys), findSet(db, setId).id)
}

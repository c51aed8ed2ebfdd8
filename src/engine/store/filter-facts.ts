import type { SampleFilter } from '../../contract/filter.ts'
import { InputError } from '../../core/errors.ts'
import type { Facts } from '../../core/facets/facts.ts'
import { type Box, countObjects } from '../../core/geometry/box.ts'
import { IS_CORRECTED, LABEL, LABEL_VERDICT, WITH_CORRECTIONS } from './corrected-label.ts'
import type { Database } from './database.ts'
import { listDatasets } from './datasets.ts'
import { TARGET } from './embeddings.ts'
import { BY_REVIEWER, findReviewer } from './reviewers.ts'
import { datasetIdOfRun } from './runs.ts'

// What the grid's filters read. Rows come as tuples, which are quicker, and `only` narrows them to some samples.

type Only = readonly number[] | undefined

function tuples<Row>(db: Database, sql: string, parameters: object, only: Only): Iterable<Row> {
  return db
    .prepare<object, Row>(sql)
    .raw()
    .iterate({ ...parameters, only: JSON.stringify(only ?? []) })
}

function among(column: string, only: Only): string {
  return only ? `AND ${column} IN (SELECT value FROM json_each(:only))` : ''
}

/** Also checks that what the filter names still exists. */
export function datasetOf(db: Database, { dataset, run, versus, set, reviewer }: SampleFilter): number {
  if (reviewer) findReviewer(db, reviewer)
  const runOfSet =
    set &&
    db.prepare<[number], number>('SELECT run_id FROM review_sets WHERE id = ? AND trash_id IS NULL').pluck().get(set)
  if (set && !runOfSet) throw new InputError(`This view uses a review set that no longer exists (number ${set}).`)
  const ofRun = (runId: number): number => {
    const id = datasetIdOfRun(db, runId)
    if (id === undefined) throw new InputError(`This view uses a run that no longer exists (number ${runId}).`)
    return id
  }
  const ids = new Set(
    [dataset, run && ofRun(run), run && versus && ofRun(versus), runOfSet && ofRun(runOfSet)].filter(
      (id) => id !== undefined,
    ),
  )
  const [id] = ids
  if (id === undefined) throw new InputError('Choose a dataset or a run.')
  if (ids.size > 1) throw new InputError('This view mixes runs and samples of different datasets.')
  if (!listDatasets(db).some((each) => each.id === id)) {
    throw new InputError(`This view uses a dataset that no longer exists (number ${id}).`)
  }
  return id
}

/** Of a run's samples, or without a run the dataset's, in rising order. */
export function listedIds(db: Database, datasetId: number, runId?: number): Int32Array {
  const listed = runId ? 'sample_id AS id FROM results WHERE run_id' : 'id FROM samples WHERE dataset_id'
  const ids = db.prepare<[number], string>(`SELECT json_group_array(id) FROM (SELECT ${listed} = ?)`).pluck()
  return new Int32Array(JSON.parse(ids.get(runId ?? datasetId) ?? '[]')).sort()
}

export type SampleFacts = Facts['sample'] &
  Facts['label'] & { imageId: number; correctedExpression: string | null; metadata: string | null }

/** Fills in the counts of objects, which depend on the other samples of each image. */
function countCompany(all: readonly SampleFacts[]): void {
  const objectsIn = (some: readonly SampleFacts[]): number => countObjects(some.flatMap(({ truth }) => truth ?? []))
  for (const onImage of Map.groupBy(all, ({ imageId }) => imageId).values()) {
    const objects = objectsIn(onImage)
    for (const [category, own] of Map.groupBy(onImage, ({ category }) => category)) {
      const ofCategory = category ? (own.length === onImage.length ? objects : objectsIn(own)) : null
      for (const facts of own) [facts.objects, facts.objectsOfCategory] = [objects, ofCategory]
    }
  }
}

type SampleRow = [
  id: number,
  imageId: number,
  split: string | null,
  category: string | null,
  truth: string | null,
  width: number | null,
  height: number | null,
  expression: string,
  correctedExpression: string | null,
  corrected: number,
  excluded: number,
  metadata: string | null,
  verdict: SampleFacts['verdict'],
  lookAlikes: number | null,
]

/** With `only`, the other samples of their images come too. */
export function sampleFacts(db: Database, datasetId: number, only: Only): [id: number, SampleFacts][] {
  const ofImages = only ? `AND image_id IN (SELECT image_id FROM samples WHERE true ${among('id', only)})` : ''
  const sql = `SELECT samples.id, image_id, split, category, ${TARGET}, width, height,
      samples.expression, corrections.expression, ${IS_CORRECTED}, ${LABEL.isExcluded}, fields, ${LABEL_VERDICT},
      (SELECT cluster FROM embeddings WHERE image_id = samples.image_id AND target = ${TARGET})
    FROM samples JOIN images ON images.id = image_id ${WITH_CORRECTIONS}
    WHERE ${only ? '+' : ''}samples.dataset_id = :datasetId ${ofImages}`
  const all: [number, SampleFacts][] = []
  for (const row of tuples<SampleRow>(db, sql, { datasetId }, only)) {
    const [
      id,
      imageId,
      split,
      category,
      truth,
      width,
      height,
      expression,
      correctedExpression,
      corrected,
      excluded,
      metadata,
      verdict,
      lookAlikes,
    ] = row
    const facts = {
      imageId,
      expression,
      split,
      category,
      truth: JSON.parse(truth ?? 'null'),
      imageSize: width && height ? { width, height } : null,
      lookAlikes,
      objects: 0,
      objectsOfCategory: null,
      isCorrected: corrected === 1,
      isExcluded: excluded === 1,
      verdict,
      correctedExpression,
      metadata,
    }
    all.push([id, facts])
  }
  countCompany(all.map(([, facts]) => facts))
  return all
}

export type ResultFacts = Omit<Facts['result'], 'boxTraits'> & { prediction: Box[]; metadata: string | null }

type ResultRow = [
  sampleId: number,
  outcome: ResultFacts['outcome'],
  iou: number | null,
  correct: number | null,
  blame: ResultFacts['blame'],
  recalled: number | null,
  steps: number | null,
  miss: ResultFacts['miss'],
  lostAt: string | null,
  reading: ResultFacts['reading'],
  metadata: string | null,
  prediction: string,
  maskIou: number | null,
]

const flagOf = (stored: number | null): boolean | null => (stored === null ? null : stored === 1)

export function* resultFacts(db: Database, run: number | null, only: Only): Iterable<[sampleId: number, ResultFacts]> {
  const sql = `SELECT sample_id, outcome, iou, correct, blame, recalled, steps, miss, lost_at, reading, fields, prediction, mask_iou
    FROM results WHERE run_id = :run ${among('sample_id', only)}`
  for (const row of tuples<ResultRow>(db, sql, { run }, only)) {
    const [
      id,
      outcome,
      iou,
      correct,
      blame,
      recalled,
      reasoningSteps,
      miss,
      lostAt,
      reading,
      metadata,
      boxes,
      maskIou,
    ] = row
    const [isCorrect, isRecalled, prediction] = [flagOf(correct), flagOf(recalled), JSON.parse(boxes)]
    yield [
      id,
      {
        outcome,
        iou,
        maskIou,
        isCorrect,
        blame,
        isRecalled,
        reasoningSteps,
        miss,
        lostAt,
        reading,
        prediction,
        metadata,
      },
    ]
  }
}

/** The last reply of each result that chose from no candidates, after its thinking. A prompt of ours shapes the others. */
export function repliesOf(db: Database, run: number, only: Only): Iterable<[sampleId: number, reply: string]> {
  const sql = `SELECT sample_id, (SELECT concat_ws(' ', call ->> 'thinking', call ->> 'reply')
      FROM (SELECT trace -> '$.calls[#-1]' AS call))
    FROM results CROSS JOIN traces USING (run_id, sample_id)
    WHERE run_id = :run AND candidates = 0 ${among('sample_id', only)}`
  return tuples(db, sql, { run }, only)
}

/** The first few of these samples whose image's file is known. */
export function withImageFiles(db: Database, sampleIds: readonly number[], most: number): number[] {
  const sql = `SELECT samples.id FROM json_each(?) CROSS JOIN samples ON samples.id = value
    CROSS JOIN images ON images.id = image_id WHERE images.path IS NOT NULL LIMIT ?`
  return db.prepare<[string, number], number>(sql).pluck().all(JSON.stringify(sampleIds), most)
}

/** Whose work on which run. Without a reviewer, all people's. */
export interface WorkScope {
  run: number | null
  reviewer: number | null
}

export const UNREVIEWED: Facts['review'] = { tagIds: [], isReviewed: false, isNoted: false, isDisputed: false }

/** By sample id, of those that anyone has worked on. */
export function reviewFacts(db: Database, scope: WorkScope, only: Only): Map<number, Facts['review']> {
  const facts = new Map<number, Facts['review']>()
  const add = (id: number, more: Partial<Facts['review']>): void => {
    facts.set(id, { ...(facts.get(id) ?? UNREVIEWED), ...more })
  }
  for (const [id, tagIds] of tagRows(db, scope, only)) add(id, { tagIds: tagIds.split(',').map(Number) })
  for (const [id, reviewed, noted] of reviewRows(db, scope, only))
    add(id, { isReviewed: reviewed === 1, isNoted: noted === 1 })
  for (const [id] of disputeRows(db, scope, only)) add(id, { isDisputed: true })
  return facts
}

function tagRows(db: Database, scope: WorkScope, only: Only): Iterable<[sampleId: number, tagIds: string]> {
  const sql = `SELECT sample_id, group_concat(DISTINCT tag_id) FROM taggings
    WHERE (run_id IS NULL OR run_id = :run) AND ${BY_REVIEWER} ${among('sample_id', only)} GROUP BY sample_id`
  return tuples(db, sql, scope, only)
}

type ReviewRow = [sampleId: number, reviewed: number, noted: number]

function reviewRows(db: Database, scope: WorkScope, only: Only): Iterable<ReviewRow> {
  const sql = `SELECT sample_id, max(reviewed), max(note <> '') FROM reviews
    WHERE run_id IS :run AND ${BY_REVIEWER} ${among('sample_id', only)} GROUP BY sample_id`
  return tuples(db, sql, scope, only)
}

/** The results on whose tags the people who reviewed them differ. */
function disputeRows(db: Database, { run }: WorkScope, only: Only): Iterable<[sampleId: number]> {
  const sql = `SELECT sample_id FROM reviews WHERE run_id = :run AND reviewed ${among('sample_id', only)}
      AND reviewer_id IN (SELECT id FROM reviewers WHERE kind = 'person')
      AND EXISTS (SELECT 1 FROM reviews AS other
        WHERE sample_id = reviews.sample_id AND ifnull(run_id, 0) = :run AND reviewer_id <> reviews.reviewer_id)
    GROUP BY sample_id HAVING count(DISTINCT (
      SELECT json_group_array(tag_id ORDER BY tag_id) FROM taggings
      WHERE sample_id = reviews.sample_id AND ifnull(run_id, 0) IN (0, :run) AND reviewer_id = reviews.reviewer_id)) > 1`
  return tuples(db, sql, { run }, only)
}

/** The samples whose trace answers an FTS5 query. */
export function tracesMatching(db: Database, run: number, query: string): number[] {
  const sql = `SELECT json_group_array(rowid & 0xffffffff) FROM trace_words
    WHERE trace_words MATCH :query AND rowid BETWEEN :run << 32 AND (:run << 32) + 0xffffffff`
  return JSON.parse(db.prepare<object, string>(sql).pluck().get({ query, run }) ?? '[]')
}

export function latestRevision(db: Database): number {
  return db.prepare<[], number | null>('SELECT max(revision) FROM changes').pluck().get() ?? 0
}

export function changedSince(db: Database, revision: number, kind: 'dataset' | 'run' | 'sample'): number[] {
  const sql = 'SELECT id FROM changes WHERE revision > ? AND +kind = ?'
  return db.prepare<[number, string], number>(sql).pluck().all(revision, kind)
}

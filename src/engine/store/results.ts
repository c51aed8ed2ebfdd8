import type { SampleCard } from '../../contract/compare.ts'
import type { SampleDetail, StoredScore } from '../../contract/traces.ts'
import { plainFields } from '../../core/answers/fields.ts'
import { sumTallies, usageOf } from '../../core/cost/usage.ts'
import { underRule } from '../../core/geometry/benchmark-rule.ts'
import type { Box } from '../../core/geometry/box.ts'
import { hasReasoning } from '../../core/methods/traits.ts'
import type { Trace } from '../../core/pipeline/trace.ts'
import type { Miss } from '../../core/scoring/miss.ts'
import type { Blame } from '../../core/scoring/score.ts'
import { type Outcome, outcomeOf } from '../../core/scoring/score.ts'
import { type Database, insertRows, prepared } from './connection.ts'
import { rejudgeResults } from './corrected-scores.ts'
import { hasMaskScores, unmaskedResults } from './mask-scores.ts'
import { labelledBoxes } from './misses.ts'
import { ruleOfRun } from './runs.ts'
import { segmentationOf, targetOf } from './samples.ts'
import { type Answered, CLEAR_SCORES, SCORE_COLUMNS, scoresOf } from './scores.ts'
import { addServerFacts } from './server-facts.ts'
import { loadTrace, saveTraces } from './traces.ts'

export interface Result extends Answered {
  /** Its words, or null for the source's. Unless given, it was asked those that the run was made with. */
  asked?: string | null | undefined
}

export function resultOf(trace: Trace): Result {
  return { outcome: outcomeOf(trace), prediction: trace.prediction, trace }
}

function sourceScoresOf(db: Database, runId: number, sampleId: number, result: Result): unknown[] {
  const { truth, imageId } = targetOf(db, sampleId)
  const labelled = (): Box[] => labelledBoxes(db, imageId)
  const scores = scoresOf(db, runId, result, {
    sampleId,
    truth,
    labelled,
    segmentation: () => segmentationOf(db, sampleId),
  })
  return SCORE_COLUMNS.map((column) => scores[column])
}

const SCORES = SCORE_COLUMNS.map((column) => `${column} = ?`).join(', ')
const RESULT_COLUMNS = `${SCORES}, outcome = ?, prediction = ?, candidates = ?, steps = ?, prompt_tokens = ?,
  completion_tokens = ?, duration_ms = ?, usage = ?, score = ?, reading = ?, fields = ?`

/** The values of `RESULT_COLUMNS`, and then the row's key. */
function resultColumns(db: Database, runId: number, sampleId: number, result: Result): unknown[] {
  const { outcome, prediction, trace } = result
  const calls = trace?.calls ?? []
  const usage = usageOf(calls)
  const { promptTokens, completionTokens } = sumTallies(Object.values(usage))
  const steps = trace && hasReasoning(trace) ? trace.selection?.steps.length : undefined
  const fields = plainFields(trace?.fields)
  return [
    ...sourceScoresOf(db, runId, sampleId, result),
    outcome,
    JSON.stringify(prediction),
    trace?.candidates.length ?? 0,
    steps ?? null,
    promptTokens,
    completionTokens,
    calls.reduce((sum, call) => sum + call.durationMs, 0),
    JSON.stringify(usage),
    trace?.score ?? null,
    trace?.confidence?.reading ?? null,
    fields.length > 0 ? JSON.stringify(Object.fromEntries(fields)) : null,
    runId,
    sampleId,
  ]
}

type Results = readonly [sampleId: number, Result][]

/** Scores up to `ROWS_AT_ONCE` results, and commits them together with their traces. */
function storeResults(db: Database, runId: number, results: Results, store: (rows: unknown[][]) => void): void {
  const save = (): void => {
    const [rule, hadMasks] = [ruleOfRun(db, runId), hasMaskScores(db, runId)]
    store(
      results.map(([sampleId, result]) =>
        resultColumns(db, runId, sampleId, {
          ...result,
          prediction: underRule(result.prediction, rule),
          benchmarkRule: rule,
        }),
      ),
    )
    for (const [sampleId, { asked }] of results)
      if (asked !== undefined)
        prepared(db, 'UPDATE results SET asked = ? WHERE run_id = ? AND sample_id = ?').run(asked, runId, sampleId)
    const traces = results.flatMap(([sampleId, { trace }]): [number, Trace][] => (trace ? [[sampleId, trace]] : []))
    if (traces.length > 0) {
      addServerFacts(
        db,
        runId,
        traces.flatMap(([, { calls }]) => calls),
      )
      saveTraces(db, runId, traces)
    }
    rejudgeResults(
      db,
      runId,
      results.map(([sampleId]) => sampleId),
    )
    if (!hadMasks) scoreUnmasked(db, runId)
  }
  // Inside another, a transaction of its own would copy each page that it touches.
  if (db.inTransaction) save()
  else db.transaction(save).immediate()
}

/** Of samples that the run does not hold yet. */
export function addResults(db: Database, runId: number, results: Results): void {
  const into = `results (${RESULT_COLUMNS.replaceAll(' = ?', '')}, run_id, sample_id)`
  storeResults(db, runId, results, (rows) => insertRows(db, into, rows))
}

export function saveResult(db: Database, runId: number, sampleId: number, result: Result): void {
  const update = prepared(
    db,
    `UPDATE results SET ${RESULT_COLUMNS}, corrected = NULL WHERE run_id = ? AND sample_id = ?`,
  )
  storeResults(db, runId, [[sampleId, result]], ([row]) => update.run(row))
}

/** Makes every answer pending again, to be read anew from its stored reply. What was paid for it is no saving then. */
export function reopenAnswers(db: Database, runId: number): void {
  const answered = "run_id = :runId AND outcome NOT IN ('pending', 'error')"
  for (const sql of [
    `INSERT OR REPLACE INTO counted_calls SELECT run_id, sample_id, usage FROM results WHERE ${answered}`,
    `UPDATE results SET ${CLEAR_SCORES}, corrected = NULL, outcome = 'pending', prediction = '[]', score = NULL, reading = NULL WHERE ${answered}`,
    "DELETE FROM traces WHERE run_id = :runId AND sample_id IN (SELECT sample_id FROM results WHERE run_id = :runId AND outcome = 'pending')",
    'UPDATE reply_sources SET calls = 0 WHERE run_id = :runId',
  ])
    db.prepare(sql).run({ runId })
}

/** Null when the run does not hold the sample. */
export function loadResult(db: Database, runId: number, sampleId: number): Result | null {
  const sql = 'SELECT outcome, prediction, asked FROM results WHERE run_id = ? AND sample_id = ?'
  const row = prepared<[number, number], { outcome: Outcome; prediction: string; asked: string | null }>(db, sql).get(
    runId,
    sampleId,
  )
  if (!row) return null
  return {
    ...row,
    prediction: JSON.parse(row.prediction),
    trace: loadTrace(db, runId, sampleId),
    benchmarkRule: ruleOfRun(db, runId),
  }
}

/** Call after changing a sample's source label. */
export function rescoreSample(db: Database, sampleId: number): void {
  const runIds = db
    .prepare<[number], number>("SELECT run_id FROM results WHERE sample_id = ? AND outcome <> 'pending'")
    .pluck()
    .all(sampleId)
  for (const runId of runIds) {
    const hadMasks = hasMaskScores(db, runId)
    rescoreResult(db, runId, sampleId)
    if (!hadMasks) scoreUnmasked(db, runId)
  }
}

function rescoreResult(db: Database, runId: number, sampleId: number): void {
  prepared(db, `UPDATE results SET ${SCORES}, corrected = NULL WHERE run_id = ? AND sample_id = ?`).run(
    ...sourceScoresOf(db, runId, sampleId, loadResult(db, runId, sampleId) as Result),
    runId,
    sampleId,
  )
  rejudgeResults(db, runId, [sampleId])
}

/** With a run's first mask score, its earlier results without a mask come to count as empty ones. */
function scoreUnmasked(db: Database, runId: number): void {
  if (hasMaskScores(db, runId)) for (const sampleId of unmaskedResults(db, runId)) rescoreResult(db, runId, sampleId)
}

export function loadScore(db: Database, runId: number, sampleId: number | null): SampleCard['results'][number] {
  const row = prepared<
    unknown[],
    { outcome: Outcome; prediction: string; iou: number | null; correct: number | null; blame: Blame; miss: Miss }
  >(db, 'SELECT outcome, prediction, iou, correct, blame, miss FROM results WHERE run_id = ? AND sample_id = ?').get(
    runId,
    sampleId,
  )
  if (!row) return null
  return { ...row, prediction: JSON.parse(row.prediction), correct: row.correct === null ? null : row.correct === 1 }
}

/** Of every expression of an image, in every run. */
export function scoresOnImage(db: Database, imageId: number): (SampleDetail['runs'][number] & { sampleId: number })[] {
  type Row = Pick<StoredScore, 'outcome' | 'blame'> &
    Record<'sampleId' | 'id' | 'isOracle', number> & { name: string; correct: number | null }
  return db
    .prepare<[number], Row>(
      `SELECT sample_id AS sampleId, runs.id, runs.name, record ->> '$.config.oracle' IS NOT NULL AS isOracle, outcome,
         results.correct, blame
       FROM samples JOIN results ON sample_id = samples.id JOIN runs ON runs.id = run_id
       WHERE image_id = ? AND trash_id IS NULL ORDER BY runs.id`,
    )
    .all(imageId)
    .map((row) => ({ ...row, isOracle: row.isOracle === 1, correct: row.correct === null ? null : row.correct === 1 }))
}

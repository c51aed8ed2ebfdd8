import type { SampleCard } from '../../contract/compare.ts'
import type { SampleDetail, StoredScore } from '../../contract/traces.ts'
import { plainFields } from '../../core/answers/fields.ts'
import { sumTallies, usageOf } from '../../core/cost/usage.ts'
import { InputError } from '../../core/errors.ts'
import { type BenchmarkRule, underRule } from '../../core/geometry/benchmark-rule.ts'
import { type Box, square } from '../../core/geometry/box.ts'
import { decodeMask, maskOverlap, toMask } from '../../core/geometry/mask.ts'
import { hasCandidates, hasReasoning } from '../../core/methods/traits.ts'
import type { Trace } from '../../core/pipeline/trace.ts'
import { lostAtOf, type Miss, missOf } from '../../core/scoring/miss.ts'
import type { Blame } from '../../core/scoring/score.ts'
import { type Outcome, outcomeOf, scorePrediction, scoreResult } from '../../core/scoring/score.ts'
import { type Database, insertRows, prepared } from './connection.ts'
import { labelledBoxes } from './misses.ts'
import { addWarnings, ruleOfRun } from './runs.ts'
import { segmentationOf, targetOf } from './samples.ts'
import { addServerFacts } from './server-facts.ts'
import { loadTrace, saveTraces } from './traces.ts'

export interface Result {
  outcome: Outcome
  prediction: Box[]
  /** Null for another system's predictions. */
  trace: Trace | null
  /** Its run's. Set once it is stored. */
  benchmarkRule?: BenchmarkRule
}

export function resultOf(trace: Trace): Result {
  return { outcome: outcomeOf(trace), prediction: trace.prediction, trace }
}

const SCORE_COLUMNS =
  'iou = ?, correct = ?, blame = ?, recalled = ?, largest_iou = ?, mask_iou = ?, mask_union = ?, miss = ?, lost_at = ?'

function scoreColumns(db: Database, runId: number, sampleId: number, result: Result): unknown[] {
  const { truth, imageId } = targetOf(db, sampleId)
  if (!truth) return Array(9).fill(null)
  const { iou, correct, blame, recalled } = scoreResult(result, truth)
  const { trace } = result
  const largest = trace && hasCandidates(trace) ? trace.candidates.slice(0, 1).map(({ box }) => box) : null
  const largestIou = largest && scorePrediction('chosen', underRule(largest, result.benchmarkRule), truth).iou
  const masks = scoreMasks(db, runId, sampleId, trace)
  return [
    iou,
    Number(correct),
    blame,
    recalled === null ? null : Number(recalled),
    largestIou,
    masks?.iou ?? null,
    masks?.union ?? null,
    blame && missOf(result.prediction, truth, labelledBoxes(db, imageId)).miss,
    blame && lostAtOf(blame, result, truth),
  ]
}

const UNFIT_MASK = 'Some true masks do not fit their image, so those samples have no mask score.'

function scoreMasks(
  db: Database,
  runId: number,
  sampleId: number,
  trace: Trace | null,
): { iou: number; union: number } | null {
  const truth = trace?.masks && segmentationOf(db, sampleId)
  if (!trace?.masks || !truth) return null
  try {
    // Run lengths state their own size.
    if (!trace.image && Array.isArray(truth)) return { iou: 0, union: 0 }
    return maskOverlap(trace.masks.map(decodeMask), toMask(truth, trace.image ?? square(1)))
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    addWarnings(db, runId, [UNFIT_MASK])
    return null
  }
}

const RESULT_COLUMNS = `${SCORE_COLUMNS}, outcome = ?, prediction = ?, candidates = ?, steps = ?, prompt_tokens = ?,
  completion_tokens = ?, duration_ms = ?, usage = ?, score = ?, fields = ?`

/** The values of `RESULT_COLUMNS`, and then the row's key. */
function resultColumns(db: Database, runId: number, sampleId: number, result: Result): unknown[] {
  const { outcome, prediction, trace } = result
  const calls = trace?.calls ?? []
  const usage = usageOf(calls)
  const { promptTokens, completionTokens } = sumTallies(Object.values(usage))
  const steps = trace && hasReasoning(trace) ? trace.selection?.steps.length : undefined
  const fields = plainFields(trace?.fields)
  return [
    ...scoreColumns(db, runId, sampleId, result),
    outcome,
    JSON.stringify(prediction),
    trace?.candidates.length ?? 0,
    steps ?? null,
    promptTokens,
    completionTokens,
    calls.reduce((sum, call) => sum + call.durationMs, 0),
    JSON.stringify(usage),
    trace?.score ?? null,
    fields.length > 0 ? JSON.stringify(Object.fromEntries(fields)) : null,
    runId,
    sampleId,
  ]
}

type Results = readonly [sampleId: number, Result][]

/** Scores up to `ROWS_AT_ONCE` results, and commits them together with their traces. */
function storeResults(db: Database, runId: number, results: Results, store: (rows: unknown[][]) => void): void {
  const save = (): void => {
    const rule = ruleOfRun(db, runId)
    store(
      results.map(([sampleId, result]) =>
        resultColumns(db, runId, sampleId, {
          ...result,
          prediction: underRule(result.prediction, rule),
          benchmarkRule: rule,
        }),
      ),
    )
    const traces = results.flatMap(([sampleId, { trace }]): [number, Trace][] => (trace ? [[sampleId, trace]] : []))
    if (traces.length === 0) return
    addServerFacts(
      db,
      runId,
      traces.flatMap(([, { calls }]) => calls),
    )
    saveTraces(db, runId, traces)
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
  const update = prepared(db, `UPDATE results SET ${RESULT_COLUMNS} WHERE run_id = ? AND sample_id = ?`)
  storeResults(db, runId, [[sampleId, result]], ([row]) => update.run(row))
}

/** Makes every answer pending again, to be read anew from its stored reply. What was paid for it is no saving then. */
export function reopenAnswers(db: Database, runId: number): void {
  const answered = "run_id = :runId AND outcome NOT IN ('pending', 'error')"
  for (const sql of [
    `INSERT OR REPLACE INTO counted_calls SELECT run_id, sample_id, usage FROM results WHERE ${answered}`,
    `UPDATE results SET ${SCORE_COLUMNS.replaceAll('?', 'NULL')}, outcome = 'pending', prediction = '[]', score = NULL WHERE ${answered}`,
    "DELETE FROM traces WHERE run_id = :runId AND sample_id IN (SELECT sample_id FROM results WHERE run_id = :runId AND outcome = 'pending')",
    'UPDATE reply_sources SET calls = 0 WHERE run_id = :runId',
  ])
    db.prepare(sql).run({ runId })
}

/** Null when the run does not hold the sample. */
export function loadResult(db: Database, runId: number, sampleId: number): Result | null {
  const sql = 'SELECT outcome, prediction FROM results WHERE run_id = ? AND sample_id = ?'
  const row = prepared<[number, number], { outcome: Outcome; prediction: string }>(db, sql).get(runId, sampleId)
  if (!row) return null
  return {
    outcome: row.outcome,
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
    db.prepare(`UPDATE results SET ${SCORE_COLUMNS} WHERE run_id = ? AND sample_id = ?`).run(
      ...scoreColumns(db, runId, sampleId, loadResult(db, runId, sampleId) as Result),
      runId,
      sampleId,
    )
  }
}

export function loadScore(db: Database, runId: number, sampleId: number | null): SampleCard['results'][number] {
  const row = prepared<
    unknown[],
    { outcome: Outcome; prediction: string; correct: number | null; blame: Blame; miss: Miss }
  >(db, 'SELECT outcome, prediction, correct, blame, miss FROM results WHERE run_id = ? AND sample_id = ?').get(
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

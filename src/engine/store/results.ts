import type { Trace } from '../../core/agent/trace.ts'
import { type Outcome, outcomeOf, scorePrediction, scoreResult } from '../../core/analysis/score.ts'
import { sumTallies, usageOf } from '../../core/analysis/usage.ts'
import type { Box } from '../../core/geometry/box.ts'
import { decodeMask, maskIou, toMask } from '../../core/geometry/mask.ts'
import { hasCandidates, hasReasoning } from '../../core/methods/index.ts'
import { type Database, prepared } from './database.ts'
import { loadSample } from './samples.ts'

export interface Result {
  outcome: Outcome
  prediction: Box[]
  /** Null for another system's predictions. */
  trace: Trace | null
}

export function resultOf(trace: Trace): Result {
  return { outcome: outcomeOf(trace), prediction: trace.prediction, trace }
}

const SCORE_COLUMNS = 'iou = ?, correct = ?, blame = ?, recalled = ?, largest_iou = ?, mask_iou = ?'

function scoreColumns(db: Database, sampleId: number, result: Result): unknown[] {
  const { truth } = loadSample(db, sampleId)
  if (!truth) return Array(6).fill(null)
  const { iou, correct, blame, recalled } = scoreResult(result, truth)
  const { trace } = result
  const largest = trace && hasCandidates(trace) ? trace.candidates.slice(0, 1).map(({ box }) => box) : null
  const largestIou = largest && scorePrediction('chosen', largest, truth).iou
  return [
    iou,
    Number(correct),
    blame,
    recalled === null ? null : Number(recalled),
    largestIou,
    scoreMasks(db, sampleId, trace),
  ]
}

function scoreMasks(db: Database, sampleId: number, trace: Trace | null): number | null {
  if (!trace?.masks) return null
  const truth = db
    .prepare<[number], string>('SELECT segmentation FROM segmentations WHERE sample_id = ?')
    .pluck()
    .get(sampleId)
  if (!truth) return null
  return trace.image ? maskIou(trace.masks.map(decodeMask), toMask(JSON.parse(truth), trace.image)) : 0
}

/** Scores a result of the run's, and commits it together with its trace. */
export function saveResult(db: Database, runId: number, sampleId: number, result: Result): void {
  const { outcome, prediction, trace } = result
  const calls = trace?.calls ?? []
  const usage = usageOf(calls)
  const { promptTokens, completionTokens } = sumTallies(Object.values(usage))
  const steps = trace && hasReasoning(trace) ? trace.selection?.steps.length : undefined
  db.transaction(() => {
    prepared(
      db,
      `UPDATE results SET ${SCORE_COLUMNS}, outcome = ?, prediction = ?, candidates = ?,
         steps = ?, prompt_tokens = ?, completion_tokens = ?, duration_ms = ?, usage = ? WHERE run_id = ? AND sample_id = ?`,
    ).run(
      ...scoreColumns(db, sampleId, result),
      ...[
        outcome,
        JSON.stringify(prediction),
        trace?.candidates.length ?? 0,
        steps ?? null,
        promptTokens,
        completionTokens,
      ],
      ...[calls.reduce((sum, call) => sum + call.durationMs, 0), JSON.stringify(usage), runId, sampleId],
    )
    if (!trace) return
    prepared(db, 'INSERT INTO traces VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET trace = excluded.trace').run(
      runId,
      sampleId,
      JSON.stringify(trace),
    )
  }).immediate()
}

/** Null when the run does not hold the sample. */
export function loadResult(db: Database, runId: number, sampleId: number): Result | null {
  const row = db
    .prepare<[number, number], { outcome: Outcome; prediction: string; trace: string | null }>(
      'SELECT outcome, prediction, trace FROM results LEFT JOIN traces USING (run_id, sample_id) WHERE run_id = ? AND sample_id = ?',
    )
    .get(runId, sampleId)
  return row
    ? { outcome: row.outcome, prediction: JSON.parse(row.prediction), trace: JSON.parse(row.trace ?? 'null') }
    : null
}

/** Call after changing a sample's source label. */
export function rescoreSample(db: Database, sampleId: number): void {
  const runIds = db
    .prepare<[number], number>("SELECT run_id FROM results WHERE sample_id = ? AND outcome <> 'pending'")
    .pluck()
    .all(sampleId)
  for (const runId of runIds) {
    db.prepare(`UPDATE results SET ${SCORE_COLUMNS} WHERE run_id = ? AND sample_id = ?`).run(
      ...scoreColumns(db, sampleId, loadResult(db, runId, sampleId) as Result),
      runId,
      sampleId,
    )
  }
}

import { isDeepStrictEqual } from 'node:util'
import type { Diagnosis } from '../../core/diagnosis/diagnosis.ts'
import { MISSES } from '../../core/scoring/miss.ts'
import { type ScoringRule, STANDARD_RULE } from '../../core/scoring/score.ts'
import { labelsOf } from './connection.ts'
import type { Database } from './database.ts'
import type { Run } from './runs.ts'

// Sums and means over a run's results.

/** SQL for whether an overlap meets the rule, whose threshold is bound as `:threshold`. */
export function passesSql(column: string, rule: ScoringRule): string {
  return `(${column} ${rule.inclusive ? '>=' : '>'} :threshold)`
}

function single<Value>(db: Database, sql: string, parameters: object): Value {
  return db.prepare(sql).pluck().get(parameters) as Value
}

type Effort = Record<'largest' | 'candidates' | 'replies' | 'meanSteps' | 'withoutSteps' | 'modelMs', number>

export function meanEffortOf(db: Database, runId: number, rule: ScoringRule): Effort {
  return db
    .prepare(
      `SELECT avg(candidates) AS candidates, count(steps) AS replies, avg(steps) AS meanSteps,
         total(steps = 0) AS withoutSteps, avg(duration_ms) AS modelMs, avg(${passesSql('largest_iou', rule)}) AS largest
       FROM results WHERE run_id = :runId AND outcome <> 'pending'`,
    )
    .get({ runId, threshold: rule.threshold }) as Effort
}

/** The share of the scored results whose IoU is above each threshold. Null while there are none. */
export function sharesAbove(
  db: Database,
  runId: number,
  thresholds: readonly number[],
  only?: readonly number[],
): number[] | null {
  const among = only ? 'AND sample_id IN (SELECT value FROM json_each(?))' : ''
  const sql = `SELECT ${thresholds.map(() => 'avg(iou > ?)')} FROM results WHERE run_id = ? ${among}`
  const shares = db
    .prepare<unknown[], number[]>(sql)
    .raw()
    .get(...thresholds, runId, ...(only ? [JSON.stringify(only)] : []))
  return shares?.[0] == null ? null : shares
}

/** Scored samples whose ground-truth box a model proposed. */
export function countProposed(db: Database, { id, datasetId }: Run): number {
  const sql = `SELECT count(*) FROM samples CROSS JOIN results ON sample_id = id AND run_id = :id
    WHERE dataset_id = :datasetId AND origin = 'model-proposed' AND iou IS NOT NULL`
  return single(db, sql, { id, datasetId })
}

export function countSamples(db: Database, datasetId: number): number {
  return single(db, 'SELECT count(*) FROM samples WHERE dataset_id = :datasetId', { datasetId })
}

/** Those of the samples on which any of the other runs predicts something else. */
export function countDifferingAnswers(
  db: Database,
  runId: number,
  otherIds: readonly number[],
  sampleIds: readonly number[],
): number {
  const sql = `SELECT count(*) FROM results AS own WHERE run_id = :runId AND sample_id IN (SELECT value FROM json_each(:samples))
    AND EXISTS (SELECT 1 FROM results WHERE run_id IN (SELECT value FROM json_each(:others))
      AND sample_id = own.sample_id AND prediction <> own.prediction)`
  return single(db, sql, { runId, others: JSON.stringify(otherIds), samples: JSON.stringify(sampleIds) })
}

/** How an oracle's run fared on a run's wrong picks, of which it holds `held`. */
export function diagnosisBy(db: Database, runId: number, oracleRunId: number): Diagnosis & { held: number } {
  return db
    .prepare(
      `SELECT :oracleRunId AS oracleRunId, count(oracle.run_id) AS held, total(oracle.correct) AS badDescription,
         total(oracle.correct = 0 AND oracle.outcome <> 'error') AS badReasoning,
         total(oracle.correct IS NULL OR oracle.outcome = 'error') AS unsettled
       FROM results AS own LEFT JOIN results AS oracle ON oracle.run_id = :oracleRunId AND oracle.sample_id = own.sample_id
       WHERE own.run_id = :runId AND own.blame = 'wrong-pick'`,
    )
    .get({ runId, oracleRunId }) as Diagnosis & { held: number }
}

/** Of the scored boxes, how many overlap their target by less than `limit`; and how many replies could be read at all. */
export function countOverlaps(
  db: Database,
  runId: number,
  limit: number,
): Record<'boxes' | 'below' | 'exact' | 'readable', number> {
  return db
    .prepare(
      `SELECT count(iou) FILTER (WHERE outcome = 'chosen') AS boxes, total(outcome = 'chosen' AND iou < ?) AS below,
         total(outcome = 'chosen' AND iou > 0.999) AS exact, total(outcome NOT IN ('unreadable', 'no-answer')) AS readable
         FROM results WHERE run_id = ?`,
    )
    .get(limit, runId) as Record<'boxes' | 'below' | 'exact' | 'readable', number>
}

export function countPoints(db: Database, runId: number): number {
  return single(db, "SELECT count(*) FROM results WHERE run_id = :runId AND instr(prediction, 'isPoint')", { runId })
}

export interface Sums {
  tokens: number
  modelMs: number
}

export const [UNSCORED, WRONG, RIGHT] = [0, 1, 2]

/** Each has a value at each sample's id. */
export interface Verdicts {
  verdicts: Uint8Array
  /** At the standard rule: its place in `MISSES` counted from 1, or 0. */
  misses: Uint8Array
}

const MISS_NUMBER = `CASE miss ${MISSES.map((miss, place) => `WHEN '${miss}' THEN ${place + 1}`).join(' ')} ELSE 0 END`

/** Of the scored results. `scoredIds` spares a caller who knows them the reading of the right ones. */
export function verdictsOf(db: Database, runId: number, rule: ScoringRule, scoredIds?: readonly number[]): Verdicts {
  const passes = passesSql('iou', rule)
  const listed = (value: string, from: string): number[] =>
    JSON.parse(
      single(db, `SELECT json_group_array(${value}) FROM ${from} AND run_id = :runId`, {
        runId,
        threshold: rule.threshold,
      }),
    )
  const failures =
    isDeepStrictEqual(rule, STANDARD_RULE) && labelsOf(db) === 'source'
      ? 'results INDEXED BY wrong_results WHERE correct = 0'
      : `results WHERE NOT ${passes}`
  const size = single<number>(db, 'SELECT ifnull(max(id), 0) + 1 FROM samples', {})
  const [verdicts, misses] = [new Uint8Array(size), new Uint8Array(size)]
  for (const id of scoredIds ?? listed('sample_id', `results WHERE ${passes}`)) verdicts[id] = RIGHT
  for (const value of listed(`sample_id * 8 + ${MISS_NUMBER}`, failures)) {
    const id = Math.floor(value / 8)
    verdicts[id] = WRONG
    misses[id] = value % 8
  }
  return { verdicts, misses }
}

/** Over some of a run's scored samples. */
export function sumsOver(db: Database, { id: runId, scored }: Run, sampleIds: readonly number[]): Sums {
  if (sampleIds.length === scored)
    return db
      .prepare('SELECT scored_tokens AS tokens, scored_model_ms AS modelMs FROM runs WHERE id = ?')
      .get(runId) as Sums
  const sql = `SELECT total(prompt_tokens + completion_tokens) AS tokens, total(duration_ms) AS modelMs
    FROM results WHERE run_id = ? AND sample_id IN (SELECT value FROM json_each(?))`
  return db.prepare(sql).get(runId, JSON.stringify(sampleIds)) as Sums
}

import type { Diagnosis } from '../../core/analysis/diagnosis.ts'
import type { Miss } from '../../core/analysis/miss.ts'
import type { ScoringRule } from '../../core/analysis/score.ts'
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

export function accuracyOf(db: Database, runId: number, rule: ScoringRule): number {
  const sql = `SELECT avg(${passesSql('iou', rule)}) FROM results WHERE run_id = :runId`
  return single(db, sql, { runId, threshold: rule.threshold })
}

/** Null where nothing is scored. */
export function accuraciesAbove(db: Database, runId: number, thresholds: readonly number[]): (number | null)[] {
  const means = thresholds.map((threshold) => `avg(iou > ${threshold})`)
  return db.prepare(`SELECT ${means} FROM results WHERE run_id = ?`).raw().get(runId) as (number | null)[]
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

/** Scored samples whose true box a model proposed. */
export function countProposed(db: Database, { id, datasetId }: Run): number {
  const sql = `SELECT count(*) FROM samples CROSS JOIN results ON sample_id = id AND run_id = :id
    WHERE dataset_id = :datasetId AND origin = 'model-proposed' AND iou IS NOT NULL`
  return single(db, sql, { id, datasetId })
}

export function countSamples(db: Database, datasetId: number): number {
  return single(db, 'SELECT count(*) FROM samples WHERE dataset_id = :datasetId', { datasetId })
}

/** Samples on which any of the other runs predicts something else. */
export function countDifferingAnswers(db: Database, runId: number, otherIds: readonly number[]): number {
  const sql = `SELECT count(*) FROM results AS own WHERE run_id = :runId AND EXISTS (SELECT 1 FROM results
    WHERE run_id IN (SELECT value FROM json_each(:others)) AND sample_id = own.sample_id AND prediction <> own.prediction)`
  return single(db, sql, { runId, others: JSON.stringify(otherIds) })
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

/** Each kind of miss among these samples, at the standard rule. */
export function countMisses(db: Database, runId: number, sampleIds: readonly number[]): Partial<Record<Miss, number>> {
  const sql = `SELECT miss, count(*) FROM json_each(?) CROSS JOIN results ON sample_id = value AND run_id = ?
    WHERE miss IS NOT NULL GROUP BY miss`
  return Object.fromEntries(db.prepare<unknown[], [Miss, number]>(sql).raw().all(JSON.stringify(sampleIds), runId))
}

export interface Sums {
  tokens: number
  modelMs: number
}
const SUMS = 'total(prompt_tokens + completion_tokens) AS tokens, total(duration_ms) AS modelMs'

/** Of the scored results. `verdicts` has, at each sample's id, 0 unless it is scored, then 1 if wrong and 2 if right. */
export function verdictsOf(db: Database, runId: number, rule: ScoringRule): Sums & { verdicts: Uint8Array } {
  const { packed, ...sums } = db
    .prepare(
      `SELECT group_concat(sample_id * 2 + ${passesSql('iou', rule)}) AS packed, ${SUMS}
       FROM results WHERE run_id = :runId AND iou IS NOT NULL`,
    )
    .get({ runId, threshold: rule.threshold }) as Sums & { packed: string | null }
  const verdicts = new Uint8Array(single<number>(db, 'SELECT ifnull(max(id), 0) + 1 FROM samples', {}))
  for (const value of JSON.parse(`[${packed ?? ''}]`) as number[]) verdicts[Math.floor(value / 2)] = 1 + (value % 2)
  return { ...sums, verdicts }
}

export function sumsOver(db: Database, runId: number, sampleIds: readonly number[]): Sums {
  const sql = `SELECT ${SUMS} FROM results WHERE run_id = ? AND sample_id IN (SELECT value FROM json_each(?))`
  return db.prepare(sql).get(runId, JSON.stringify(sampleIds)) as Sums
}

import type { Breakdown, Group } from '../../contract/analysis.ts'
import { LENGTH_BUCKETS, lengthBucketOf, SIZE_BUCKETS } from '../../core/analysis/buckets.ts'
import type { Diagnosis } from '../../core/analysis/diagnosis.ts'
import { STANDARD_RULE } from '../../core/analysis/score.ts'
import { groupBy, type ScoredResult, sliceOf } from '../../core/analysis/slices.ts'
import { WORDINGS, wordingOf } from '../../core/language/wording.ts'
import type { Database } from '../store/database.ts'
import { findRun, type Run } from '../store/runs.ts'
import { readColumns } from './columns.ts'
import { inSplitOrder } from './coverage.ts'
import { runsLike } from './relatives.ts'
import { scoredRows } from './scored-rows.ts'

const THRESHOLDS = Array.from({ length: 19 }, (_, step) => (step + 1) / 20)

function groupsOf(members: Iterable<readonly [string, readonly ScoredResult[]]>): Group[] {
  return [...members].map(([key, rows]) => ({ key, ...sliceOf(rows) })).filter(({ scored }) => scored > 0)
}

/** Where a run succeeds and fails, at the standard rule and by the source labels, as the grid's filters have them. */
export function breakDown(db: Database, runId: number): Breakdown {
  const run = findRun(db, runId)
  const rows = scoredRows(db, run, STANDARD_RULE)
  const texts = readColumns<{ id: number; expression: string; category: string | null }>(
    db,
    { id: 'id', expression: 'json_quote(expression)', category: 'json_quote(category)' },
    'results JOIN samples ON id = sample_id WHERE run_id = :runId',
    { runId },
  )
  const places = new Map(texts.id.map((id, place) => [id, place]))
  const placeOf = ({ id }: { id: number }): number => places.get(id) as number
  const lengths = texts.expression.map(lengthBucketOf)
  const wordings = texts.expression.map(wordingOf)
  const among = <Key extends string>(
    keys: readonly Key[],
    has: (row: (typeof rows)[0], key: Key) => unknown,
  ): Group[] => groupsOf(keys.map((key) => [key, rows.filter((row) => has(row, key))]))
  const accuracies = db
    .prepare(`SELECT ${THRESHOLDS.map((threshold) => `avg(iou > ${threshold})`)} FROM results WHERE run_id = ?`)
    .raw()
    .get(runId) as (number | null)[]
  return {
    groups: {
      split: groupsOf(groupBy(rows, ({ split }) => split ?? '')).sort((a, b) =>
        inSplitOrder(a.key || null, b.key || null),
      ),
      category: groupsOf(groupBy(rows, (row) => texts.category[placeOf(row)] ?? '')).sort(
        (a, b) => b.scored - a.scored,
      ),
      size: among(SIZE_BUCKETS, ({ size }, key) => size === key),
      length: among(LENGTH_BUCKETS, (row, key) => lengths[placeOf(row)] === key),
      wording: among(WORDINGS, (row, key) => wordings[placeOf(row)]?.includes(key)),
    },
    byThreshold: accuracies.flatMap((accuracy, step) =>
      accuracy === null ? [] : [{ threshold: THRESHOLDS[step] as number, accuracy }],
    ),
    diagnosis: diagnose(db, run),
  }
}

/** From the run, among those that add only the query oracle to this one, that has settled most of its wrong picks. */
export function diagnose(db: Database, run: Run): Diagnosis | null {
  if (!run.settings || run.settings.oracle) return null
  const count = db.prepare<{ runId: number; oracleRunId: number }, Diagnosis & { held: number }>(
    `SELECT :oracleRunId AS oracleRunId, count(oracle.run_id) AS held, total(oracle.correct) AS badDescription,
       total(oracle.correct = 0 AND oracle.outcome <> 'error') AS badReasoning,
       total(oracle.correct IS NULL OR oracle.outcome = 'error') AS unsettled
     FROM results AS own LEFT JOIN results AS oracle ON oracle.run_id = :oracleRunId AND oracle.sample_id = own.sample_id
     WHERE own.run_id = :runId AND own.blame = 'wrong-pick'`,
  )
  const [best] = runsLike(db, run, /^oracle$/)
    .filter(({ settings }) => settings?.oracle === 'query')
    .reverse()
    .flatMap(({ id }) => count.get({ runId: run.id, oracleRunId: id }) ?? [])
    .filter(({ held }) => held > 0)
    .sort((a, b) => a.unsettled - b.unsettled)
  if (!best) return null
  const { held, ...diagnosis } = best
  return diagnosis
}

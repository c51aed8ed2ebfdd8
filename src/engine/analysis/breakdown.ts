import type { Breakdown, Group } from '../../contract/analysis.ts'
import { LENGTH_BUCKETS, lengthBucketOf, SIZE_BUCKETS } from '../../core/analysis/buckets.ts'
import type { Diagnosis } from '../../core/analysis/diagnosis.ts'
import { STANDARD_RULE } from '../../core/analysis/score.ts'
import { groupBy, type ScoredResult, sliceOf } from '../../core/analysis/slices.ts'
import { WORDINGS, wordingOf } from '../../core/language/wording.ts'
import type { Database } from '../store/database.ts'
import { textColumnsOf } from '../store/run-columns.ts'
import { accuraciesAbove, diagnosisBy } from '../store/run-figures.ts'
import { findRun, type Run } from '../store/runs.ts'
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
  const texts = textColumnsOf(db, runId)
  const places = new Map(texts.id.map((id, place) => [id, place]))
  const placeOf = ({ id }: { id: number }): number => places.get(id) as number
  const lengths = texts.expression.map(lengthBucketOf)
  const wordings = texts.expression.map(wordingOf)
  const among = <Key extends string>(
    keys: readonly Key[],
    has: (row: (typeof rows)[0], key: Key) => unknown,
  ): Group[] => groupsOf(keys.map((key) => [key, rows.filter((row) => has(row, key))]))
  const accuracies = accuraciesAbove(db, runId, THRESHOLDS)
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
  const [best] = runsLike(db, run, /^oracle$/)
    .filter(({ settings }) => settings?.oracle === 'query')
    .reverse()
    .map(({ id }) => diagnosisBy(db, run.id, id))
    .filter(({ held }) => held > 0)
    .sort((a, b) => a.unsettled - b.unsettled)
  if (!best) return null
  const { held, ...diagnosis } = best
  return diagnosis
}

import type { Breakdown, Group } from '../../contract/analysis.ts'
import { FIELD_SOURCES } from '../../contract/filter.ts'
import { LENGTH_BUCKETS, lengthBucketOf, SIZE_BUCKETS } from '../../core/analysis/buckets.ts'
import { accuracyByCoverage } from '../../core/analysis/confidence.ts'
import type { Diagnosis } from '../../core/analysis/diagnosis.ts'
import { STANDARD_RULE } from '../../core/analysis/score.ts'
import { groupBy, type ScoredResult, sliceOf } from '../../core/analysis/slices.ts'
import { type Fields, groupingOf, inNumberOrder, plainFields, rangeOf } from '../../core/answers/fields.ts'
import { WORDINGS, wordingOf } from '../../core/language/wording.ts'
import type { Database } from '../store/database.ts'
import { textColumnsOf } from '../store/run-columns.ts'
import { accuraciesAbove, diagnosisBy } from '../store/run-figures.ts'
import { findRun, type Run } from '../store/runs.ts'
import { inSplitOrder } from './coverage.ts'
import { runsLike } from './relatives.ts'
import { type ScoredRow, scoredRows } from './scored-rows.ts'

const THRESHOLDS = Array.from({ length: 19 }, (_, step) => (step + 1) / 20)

function groupsOf(members: Iterable<readonly [string, readonly ScoredResult[]]>): Group[] {
  return [...members].map(([key, rows]) => ({ key, ...sliceOf(rows) })).filter(({ scored }) => scored > 0)
}

/** A field with one value, or with a value for each sample, tells nothing. */
function groupsByField(
  rows: readonly ScoredRow[],
  fieldsOf: (row: ScoredRow) => Fields | null | undefined,
): { name: string; groups: Group[] }[] {
  const entries = rows.flatMap((row) => plainFields(fieldsOf(row)).map(([name, value]) => ({ name, value, row })))
  return [...groupBy(entries, ({ name }) => name)].flatMap(([name, members]) => {
    const values = [...new Set(members.map(({ value }) => value))]
    const isNumeric = values.every((value) => rangeOf(value) !== null)
    const grouping = groupingOf(values.length, isNumeric)
    const isId = !isNumeric && values.length > 20 && values.length === members.length
    if (!grouping || isId) return []
    const byKey = groupBy(members, ({ value }) => (grouping === 'range' ? (rangeOf(value) as string) : value))
    const groups = groupsOf([...byKey].map(([key, same]) => [key, same.map(({ row }) => row)]))
    groups.sort((a, b) => (isNumeric ? inNumberOrder(a.key, b.key) : b.scored - a.scored))
    return groups.length > 1 ? [{ name, groups }] : []
  })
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
    byField: FIELD_SOURCES.flatMap((source) =>
      groupsByField(rows, (row) => texts[source][placeOf(row)]).map((field) => ({ source, ...field })),
    ),
    byCoverage: texts.score.some((score) => score !== null)
      ? accuracyByCoverage(
          rows.flatMap((row) =>
            row.correct === null ? [] : [{ correct: row.correct, score: texts.score[placeOf(row)] ?? null }],
          ),
        )
      : [],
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

import type { Breakdown, Group } from '../../contract/analysis.ts'
import { type Fields, groupingOf, inNumberOrder, plainFields, rangeOf } from '../../core/answers/fields.ts'
import type { Diagnosis } from '../../core/diagnosis/diagnosis.ts'
import { type Facet, inNaturalOrder } from '../../core/facets/facet.ts'
import { BREAKDOWNS, FACETS, METADATA_SOURCES } from '../../core/facets/facets.ts'
import { type ScoredResult, SliceSums } from '../../core/facets/slices.ts'
import { accuracyByCoverage } from '../../core/scoring/confidence.ts'
import type { Column } from '../browse/column.ts'
import { ColumnStore } from '../browse/column-store.ts'
import type { Database } from '../store/database.ts'
import { breakdownColumnsOf } from '../store/run-columns.ts'
import { diagnosisBy } from '../store/run-figures.ts'
import { findRun, type Run } from '../store/runs.ts'
import { ofSameModel, runsLike } from './relatives.ts'

const THRESHOLD_STEPS = 20

type Counted = Omit<ScoredResult, 'blame'>

class Groups {
  readonly #sums = new Map<string, SliceSums>()

  of(key: string): SliceSums {
    return this.#sums.get(key) ?? (this.#sums.set(key, new SliceSums()).get(key) as SliceSums)
  }

  get scored(): Group[] {
    return [...this.#sums].map(([key, { slice }]) => ({ key, ...slice })).filter(({ scored }) => scored > 0)
  }
}

/** In the facet's natural order. `rows` has each result's row in the facet's column. */
function groupsBy(facet: Facet, column: Column, rows: readonly number[], results: readonly Counted[]): Group[] {
  const groups = new Groups()
  const { codes, values } = column.state
  const byCode = values.map((own) => own.map((key) => groups.of(key)))
  for (let place = 0; place < rows.length; place++)
    for (const sums of byCode[codes[rows[place] as number] as number] as SliceSums[])
      sums.add(results[place] as Counted)
  const { scored } = groups
  const byKey = new Map(scored.map((group) => [group.key, group]))
  const counts = new Map(scored.map((group) => [group.key, group.scored]))
  return inNaturalOrder(facet, counts).map((key) => byKey.get(key) as Group)
}

function byThreshold(stepsPassed: readonly (number | null)[]): Breakdown['byThreshold'] {
  const counts = new Uint32Array(THRESHOLD_STEPS + 1)
  for (const steps of stepsPassed) if (steps !== null) (counts[Math.max(0, steps)] as number)++
  const passing = (least: number): number => counts.subarray(least).reduce((sum, count) => sum + count, 0)
  return Array.from({ length: passing(0) && THRESHOLD_STEPS - 1 }, (_, step) => ({
    threshold: (step + 1) / THRESHOLD_STEPS,
    accuracy: passing(step + 1) / passing(0),
  }))
}

const mostFrequentFirst = (a: Group, b: Group): number => b.scored - a.scored

/** A field with one value, or with a value for each sample, tells nothing. */
function groupsByField(
  results: readonly Counted[],
  fields: readonly (Fields | null)[],
): { name: string; groups: Group[] }[] {
  if (fields.every((own) => own === null)) return []
  const entries = fields.flatMap((own, place) =>
    plainFields(own).map(([name, value]) => ({ name, value, result: results[place] as Counted })),
  )
  return [...Map.groupBy(entries, ({ name }) => name)].flatMap(([name, members]) => {
    const values = [...new Set(members.map(({ value }) => value))]
    const isNumeric = values.every((value) => rangeOf(value) !== null)
    const grouping = groupingOf(values.length, isNumeric)
    const isId = !isNumeric && values.length > 20 && values.length === members.length
    if (!grouping || isId) return []
    const byKey = new Groups()
    for (const { value, result } of members)
      byKey.of(grouping === 'range' ? (rangeOf(value) as string) : value).add(result)
    const groups = byKey.scored.sort(isNumeric ? (a, b) => inNumberOrder(a.key, b.key) : mostFrequentFirst)
    return groups.length > 1 ? [{ name, groups }] : []
  })
}

/** Where a run succeeds and fails, at the standard rule, as the grid's filters have them. */
export function breakDown(db: Database, runId: number): Breakdown {
  const store = new ColumnStore(db)
  // One transaction, so that the figures of a live run agree with each other.
  const breakdown = db.transaction(() => breakdownOf(db, findRun(db, runId), store))()
  if (!db.inTransaction) store.save()
  return breakdown
}

function breakdownOf(db: Database, run: Run, store: ColumnStore): Breakdown {
  const samples = store.samples(run.datasetId)
  const columns = breakdownColumnsOf(db, run.id, THRESHOLD_STEPS)
  const { outcome, correct, recalled, maskIou, score } = columns
  const rows = columns.id.map((id) => samples.rowOf(id))
  const results = columns.image.map(
    (image, at) =>
      ({ image, outcome: outcome[at], correct: correct[at], recalled: recalled[at], maskIou: maskIou[at] }) as Counted,
  )
  const groups = BREAKDOWNS.map((name) => [name, groupsBy(FACETS[name], samples.facets.byName[name], rows, results)])
  return {
    groups: Object.fromEntries(groups),
    byField: METADATA_SOURCES.flatMap((source) =>
      groupsByField(results, columns[source]).map((field) => ({ source, ...field })),
    ),
    byCoverage: score.some((own) => own !== null)
      ? accuracyByCoverage(
          correct.flatMap((hit, at) => (hit === null ? [] : [{ correct: hit, score: score[at] ?? null }])),
        )
      : [],
    byThreshold: byThreshold(columns.stepsPassed),
    diagnosis: diagnose(db, run),
  }
}

/** From the run, among those that add only the query oracle to this one, that has settled most of its wrong picks. */
export function diagnose(db: Database, run: Run): Diagnosis | null {
  if (!run.record || run.record.config.oracle) return null
  const [best] = ofSameModel(db, run, runsLike(db, run, /^oracle$/))
    .filter(({ record }) => record?.config.oracle === 'query')
    .reverse()
    .map(({ id }) => diagnosisBy(db, run.id, id))
    .filter(({ held }) => held > 0)
    .sort((a, b) => a.unsettled - b.unsettled)
  if (!best) return null
  const { held, ...diagnosis } = best
  return diagnosis
}

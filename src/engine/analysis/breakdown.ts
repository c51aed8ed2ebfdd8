import type { Breakdown, Group } from '../../contract/analysis.ts'
import { FIELD_SOURCES, type FieldSource } from '../../contract/filter.ts'
import { LENGTH_BUCKETS, lengthBucketOfWords, SIZE_BUCKETS, sizeBucketOf } from '../../core/analysis/buckets.ts'
import { accuracyByCoverage } from '../../core/analysis/confidence.ts'
import type { Diagnosis } from '../../core/analysis/diagnosis.ts'
import { groupBy, type ScoredResult, SliceSums } from '../../core/analysis/slices.ts'
import { groupingOf, inNumberOrder, plainFields, rangeOf } from '../../core/answers/fields.ts'
import { WORDINGS, wordingOfWords } from '../../core/language/wording.ts'
import { wordsOf } from '../../core/language/words.ts'
import type { Database } from '../store/database.ts'
import { breakdownPagesOf } from '../store/run-columns.ts'
import { diagnosisBy } from '../store/run-figures.ts'
import { findRun, type Run } from '../store/runs.ts'
import { imageSizesIn } from '../store/samples.ts'
import { inSplitOrder } from './coverage.ts'
import { runsLike } from './relatives.ts'

const THRESHOLD_STEPS = 20

type Counted = Omit<ScoredResult, 'blame'>

class Groups {
  readonly #sums = new Map<string, SliceSums>()

  /** The groups come in the order of these keys, and then as they are met. */
  constructor(keys: readonly string[] = []) {
    for (const key of keys) this.#sums.set(key, new SliceSums())
  }

  add(key: string, result: Counted): void {
    const sums = this.#sums.get(key) ?? (this.#sums.set(key, new SliceSums()).get(key) as SliceSums)
    sums.add(result)
  }

  get scored(): Group[] {
    return [...this.#sums].map(([key, { slice }]) => ({ key, ...slice })).filter(({ scored }) => scored > 0)
  }
}

function byThreshold(byStepsPassed: Uint32Array): Breakdown['byThreshold'] {
  const passing = (least: number): number => byStepsPassed.subarray(least).reduce((sum, count) => sum + count, 0)
  return Array.from({ length: passing(0) && THRESHOLD_STEPS - 1 }, (_, step) => ({
    threshold: (step + 1) / THRESHOLD_STEPS,
    accuracy: passing(step + 1) / passing(0),
  }))
}

const mostFrequentFirst = (a: Group, b: Group): number => b.scored - a.scored

interface FieldValue {
  name: string
  value: string
  result: Counted
}

/** A field with one value, or with a value for each sample, tells nothing. */
function groupsByField(entries: readonly FieldValue[]): { name: string; groups: Group[] }[] {
  return [...groupBy(entries, ({ name }) => name)].flatMap(([name, members]) => {
    const values = [...new Set(members.map(({ value }) => value))]
    const isNumeric = values.every((value) => rangeOf(value) !== null)
    const grouping = groupingOf(values.length, isNumeric)
    const isId = !isNumeric && values.length > 20 && values.length === members.length
    if (!grouping || isId) return []
    const byKey = new Groups()
    for (const { value, result } of members)
      byKey.add(grouping === 'range' ? (rangeOf(value) as string) : value, result)
    const groups = byKey.scored.sort(isNumeric ? (a, b) => inNumberOrder(a.key, b.key) : mostFrequentFirst)
    return groups.length > 1 ? [{ name, groups }] : []
  })
}

/** Where a run succeeds and fails, at the standard rule and by the source labels, as the grid's filters have them. */
export function breakDown(db: Database, runId: number): Breakdown {
  const run = findRun(db, runId)
  const [split, category] = [new Groups(), new Groups()]
  const [size, length, wording] = [new Groups(SIZE_BUCKETS), new Groups(LENGTH_BUCKETS), new Groups(WORDINGS)]
  const fields: Record<FieldSource, FieldValue[]> = { field: [], resultField: [] }
  const byStepsPassed = new Uint32Array(THRESHOLD_STEPS + 1)
  const sizes = imageSizesIn(db, run.datasetId)
  const [scores, hits]: [(number | null)[], number[]] = [[], []]
  for (const page of breakdownPagesOf(db, runId, THRESHOLD_STEPS)) {
    for (let row = 0; row < page.image.length; row++) {
      const result = {
        image: page.image[row],
        outcome: page.outcome[row],
        correct: page.correct[row],
        recalled: page.recalled[row],
        maskIou: page.maskIou[row],
      } as Counted
      split.add(page.split[row] ?? '', result)
      category.add(page.category[row] ?? '', result)
      const bucket = sizeBucketOf(page.truth[row] ?? null, sizes.get(result.image) ?? null)
      if (bucket) size.add(bucket, result)
      const words = wordsOf(page.expression[row] as string)
      length.add(lengthBucketOfWords(words), result)
      for (const kind of wordingOfWords(words)) wording.add(kind, result)
      for (const source of FIELD_SOURCES) {
        const own = page[source][row]
        if (own) for (const [name, value] of plainFields(own)) fields[source].push({ name, value, result })
      }
      if (result.correct === null) continue
      ;(byStepsPassed[Math.max(0, page.stepsPassed[row] ?? 0)] as number)++
      scores.push(page.score[row] ?? null)
      hits.push(result.correct)
    }
  }
  return {
    groups: {
      split: split.scored.sort((a, b) => inSplitOrder(a.key || null, b.key || null)),
      category: category.scored.sort(mostFrequentFirst),
      size: size.scored,
      length: length.scored,
      wording: wording.scored,
    },
    byField: FIELD_SOURCES.flatMap((source) => groupsByField(fields[source]).map((field) => ({ source, ...field }))),
    byCoverage: scores.some((score) => score !== null)
      ? accuracyByCoverage(scores.map((score, row) => ({ score, correct: hits[row] as number })))
      : [],
    byThreshold: byThreshold(byStepsPassed),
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

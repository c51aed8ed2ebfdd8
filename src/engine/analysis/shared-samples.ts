import { MOST_RUNS } from '../../contract/compare.ts'
import { type ComparisonFilter, filterToText } from '../../contract/filter.ts'
import { InputError } from '../../core/errors.ts'
import { countsOf } from '../../core/facets/slices.ts'
import { type Box, toXyxy } from '../../core/geometry/box.ts'
import { inSplitOrder } from '../../core/scoring/official-splits.ts'
import type { ScoringRule } from '../../core/scoring/score.ts'
import { filteredSampleIds } from '../browse/sample-index.ts'
import { imageKey } from '../datasets/image-names.ts'
import type { Database } from '../store/database.ts'
import { type SetAside, setAsideIn } from '../store/errata-figures.ts'
import { labelledColumnsOf } from '../store/run-columns.ts'
import { RIGHT, type Sums, sumsOver, type Verdicts, verdictsOf } from '../store/run-figures.ts'
import { sampleIdsOf } from '../store/run-samples.ts'
import { findRun, type Run } from '../store/runs.ts'
import type { SampleMatch } from '../store/samples.ts'
import { samplesWithSameId } from '../store/samples.ts'
import { sharedSplitSizes } from '../store/shared-splits.ts'

export function findCompared(db: Database, keys: readonly (string | number)[]): Run[] {
  if (keys.length < 2 || keys.length > MOST_RUNS)
    throw new InputError(`A comparison takes 2 to ${MOST_RUNS} runs, not ${keys.length}.`)
  return keys.map((key) => findRun(db, key))
}

/** Formats round boxes differently, by far less than this many pixels. */
const SAME_CORNER = 0.01

function sameTruth(a: string, b: string): boolean {
  if (a === b) return true
  const [first = [], second = []] = [a, b].map((text) => (JSON.parse(text) as Box[]).flatMap(toXyxy))
  return first.length === second.length && first.every((at, index) => Math.abs(at - (second[index] ?? 0)) < SAME_CORNER)
}

/** The samples of another dataset whose id, image and truth are those of a sample of this one. */
export function matchingSamples(
  db: Database,
  datasetId: number,
  otherDatasetId: number,
  sampleId?: number,
): SampleMatch[] {
  return samplesWithSameId(db, datasetId, otherDatasetId, sampleId)
    .filter(({ image, otherImage }) => image === otherImage || imageKey(image) === imageKey(otherImage))
    .filter(({ truth, otherTruth }) => sameTruth(truth, otherTruth))
}

export interface SharedRun extends Sums {
  run: Run
  /** For each shared sample, its id in this run's dataset, and 1 or 0. */
  sampleIds: readonly number[]
  correct: Uint8Array
  misses: Verdicts['misses']
  /** The places, among the shared samples, of those that ended in an error. */
  errorRows: number[]
}

/** The labelled samples that every run has finished, as the first run's dataset lists them. */
export interface SharedSamples {
  runs: SharedRun[]
  images: readonly number[]
  /** In the order of papers' tables. `labelled` counts the dataset's, shared or not. */
  splits: { split: string | null; rows: number[]; images: number[]; labelled: number; aside: SetAside | undefined }[]
  proposed: number
  reworded: number
}

export function sharedSamples(
  db: Database,
  runs: readonly Run[],
  rule: ScoringRule,
  filter?: ComparisonFilter,
): SharedSamples {
  const { datasetId, id: run } = runs[0] as Run
  const passing = filter && filterToText(filter) ? new Set(filteredSampleIds(db, { run, ...filter })) : null
  const labelled = labelledColumnsOf(db, datasetId)
  const others = [...new Set(runs.map((run) => run.datasetId))].filter((id) => id !== datasetId)
  const matches = new Map(
    others.map((id) => [id, new Map(matchingSamples(db, datasetId, id).map((match) => [match.id, match]))]),
  )
  const read = runs.map((run) => {
    const matched = matches.get(run.datasetId)
    const ids = matched ? labelled.id.map((id) => matched.get(id)?.otherId ?? 0) : labelled.id
    const isWhole = !matched && run.scored === ids.length
    const failed = new Set(run.errors > 0 ? sampleIdsOf(db, run.id, 'failed') : [])
    return { run, ids, isWhole, failed, ...verdictsOf(db, run.id, rule, isWhole ? ids : undefined) }
  })
  const partial = read.filter(({ isWhole }) => !isWhole)
  const failing = filter?.withoutErrors ? read.filter(({ failed }) => failed.size > 0) : []
  const isShared = labelled.id.map(
    (id, row) =>
      (passing?.has(id) ?? true) &&
      failing.every(({ ids, failed }) => !failed.has(ids[row] as number)) &&
      partial.every(({ ids, verdicts }) => verdicts[ids[row] as number]),
  )
  const areAllShared = !isShared.includes(false)
  const pick = <Value>(column: Value[]): Value[] => (areAllShared ? column : column.filter((_, row) => isShared[row]))
  const [images, splits] = [pick(labelled.image), pick(labelled.split)]
  const sizes = countsOf(labelled.split)
  const asideIn = setAsideIn(
    db,
    datasetId,
    runs.map(({ id }) => id),
  )
  for (const [split, { dropped }] of asideIn) sizes.set(split, (sizes.get(split) ?? 0) + dropped)
  const sharedSizes = runs.map(({ id }) => sharedSplitSizes(db, id))
  return {
    runs: read.map(({ run, ids, failed, verdicts, misses }) => {
      const sampleIds = pick(ids)
      const sums = sumsOver(db, run, sampleIds)
      const correct = new Uint8Array(sampleIds.length).map((_, row) =>
        Number(verdicts[sampleIds[row] as number] === RIGHT),
      )
      const errorRows = failed.size > 0 ? sampleIds.flatMap((id, row) => (failed.has(id) ? row : [])) : []
      return { run, sampleIds, correct, misses, errorRows, ...sums }
    }),
    images,
    splits: [
      ...Map.groupBy(
        images.map((_, row) => row),
        (row) => splits[row] ?? null,
      ),
    ]
      .sort(([a], [b]) => inSplitOrder(a, b))
      .map(([split, rows]) => ({
        split,
        rows,
        images: rows.map((row) => images[row] as number),
        labelled: Math.max(...[sizes, ...sharedSizes].map((known) => known.get(split) ?? 0)),
        aside: asideIn.get(split),
      })),
    proposed: pick(labelled.proposed).filter(Boolean).length,
    reworded:
      others.length &&
      pick(labelled.id).filter((id) => others.some((other) => matches.get(other)?.get(id)?.reworded)).length,
  }
}

import { sumByImage } from '../../core/comparison/pair.ts'
import type { Repeats, Spread } from '../../core/comparison/repeats.ts'
import { sameExcept } from '../../core/runs/differences.ts'
import type { ScoringRule } from '../../core/scoring/score.ts'
import { meanOverSplits } from '../../core/scoring/split-mean.ts'
import { deviationOf, meanOf, rateOf } from '../../core/statistics/statistics.ts'
import type { Database } from '../store/database.ts'
import { countDifferingAnswers } from '../store/run-figures.ts'
import { sampleIdsOf } from '../store/run-samples.ts'
import type { Run } from '../store/runs.ts'
import { holdsExactly, ofSameModel, runsLike } from './relatives.ts'
import { type SharedRun, type SharedSamples, sharedSamples } from './shared-samples.ts'

const REPEAT = /^repeat$/

/** Only chat calls take a repeat number. Without any, repeats would be copies. Errors would pass for spread. */
function isRepeatable({ record, finished, errors, total, scored }: Run): boolean {
  return record !== null && finished - errors === total && scored > 0 && record.plan.roles.length > 0
}

/** Two runs with one repeat number send the same seed, so only the last of them counts. */
function onePerNumber(runs: readonly Run[]): Run[] {
  return [...new Map(runs.map((run) => [run.record?.config.repeat, run])).values()].sort((a, b) => a.id - b.id)
}

/** A run with all its repeats in the workspace. */
export function repeatsOf(db: Database, run: Run, rule: ScoringRule): Repeats | null {
  if (!isRepeatable(run)) return null
  const others = ofSameModel(db, run, runsLike(db, run, REPEAT)).filter(
    (other) => isRepeatable(other) && other.record?.config.repeat !== run.record?.config.repeat,
  )
  if (others.length === 0) return null
  const own = sampleIdsOf(db, run.id)
  const runs = onePerNumber([...others.filter((other) => holdsExactly(db, other, own)), run])
  if (runs.length < 2) return null
  const shared = sharedSamples(db, runs, rule)
  return summarise(db, shared, shared.runs)
}

/** Each set of repeats among compared runs, on the shared samples. */
export function repeatsAmong(db: Database, shared: SharedSamples): Repeats[] {
  const candidates = shared.images.length > 0 ? shared.runs.map(({ run }) => run).filter(isRepeatable) : []
  const areAlike = (a: Run, b: Run): boolean =>
    a.datasetId === b.datasetId &&
    a.labels === b.labels &&
    !!a.record &&
    !!b.record &&
    sameExcept(a.record, b.record, REPEAT)
  return [...Map.groupBy(candidates, (run) => candidates.find((first) => areAlike(first, run))).values()]
    .map((alike) => onePerNumber(ofSameModel(db, alike[0] as Run, alike)))
    .filter(({ length }) => length > 1)
    .map((runs) =>
      summarise(
        db,
        shared,
        shared.runs.filter(({ run }) => runs.includes(run)),
      ),
    )
}

function spreadOf(values: readonly number[]): Spread {
  return { mean: meanOf(values) as number, deviation: deviationOf(values) }
}

function summarise(db: Database, { images, splits }: SharedSamples, members: readonly SharedRun[]): Repeats {
  const bySplit = splits.map(({ split, rows, images }) => {
    const hitsAt = (index: number): number =>
      members.reduce((sum, { correct }) => sum + (correct[rows[index] as number] as number), 0)
    const { interval } = rateOf(sumByImage(images, (index) => hitsAt(index) / members.length))
    const accuracies = members.map(
      ({ correct }) => rows.reduce((sum, row) => sum + (correct[row] as number), 0) / rows.length,
    )
    return { split, interval, accuracies }
  })
  const runs = members.map(({ run: { id, name }, correct }) => ({
    id,
    name,
    accuracy: correct.reduce((sum, hit) => sum + hit, 0) / images.length,
  }))
  const means = members.map((_, place) =>
    meanOverSplits(bySplit.map(({ split, accuracies }) => ({ split, accuracy: accuracies[place] ?? null }))),
  )
  const [first] = members as [SharedRun]
  return {
    runs,
    ...spreadOf(runs.map(({ accuracy }) => accuracy)),
    differingAnswers: countDifferingAnswers(
      db,
      first.run.id,
      runs.slice(1).map(({ id }) => id),
      first.sampleIds,
    ),
    splits: bySplit.map(({ accuracies, ...split }) => ({ ...split, ...spreadOf(accuracies) })),
    meanOverSplits: spreadOf(means as number[]),
  }
}

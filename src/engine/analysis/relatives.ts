import type { Repeats } from '../../core/analysis/repeats.ts'
import type { ScoringRule } from '../../core/analysis/score.ts'
import { deviationOf, meanOf } from '../../core/analysis/statistics.ts'
import { sameExcept } from '../../core/methods/config-differences.ts'
import { planOf } from '../../core/methods/plan.ts'
import { resolveConfig } from '../../core/methods/resolve-config.ts'
import type { Database } from '../store/database.ts'
import { accuracyOf, countDifferingAnswers } from '../store/run-figures.ts'
import { sampleIdsOf } from '../store/run-samples.ts'
import { listRuns, type Run } from '../store/runs.ts'

/** The runs on this one's dataset whose configs are its own but for the keys that match. Oldest first, itself included. */
export function runsLike(db: Database, run: Pick<Run, 'settings' | 'datasetId'>, ignored?: RegExp): Run[] {
  if (!run.settings) return []
  const config = resolveConfig(run.settings)
  return listRuns(db)
    .filter(({ datasetId }) => datasetId === run.datasetId)
    .filter(({ settings }) => settings && sameExcept(config, resolveConfig(settings), ignored))
    .reverse()
}

export function holdsExactly(db: Database, run: Run, sampleIds: readonly number[]): boolean {
  return run.total === sampleIds.length && sampleIdsOf(db, run.id).every((id, index) => id === sampleIds[index])
}

/** Two runs with one repeat number share their calls, so only one of them counts. */
export function repeatsOf(db: Database, run: Run, rule: ScoringRule): Repeats | null {
  const isDone = ({ finished, total, scored }: Run): boolean => finished === total && scored > 0
  // Only chat calls take a repeat number. Without any, repeats would be copies.
  if (!run.settings || !isDone(run) || planOf(resolveConfig(run.settings)).roles.length === 0) return null
  const others = runsLike(db, run, /^repeat$/).filter(
    (other) => isDone(other) && other.settings?.repeat !== run.settings?.repeat,
  )
  if (others.length === 0) return null
  const own = sampleIdsOf(db, run.id)
  const byNumber = new Map(
    [...others.filter((other) => holdsExactly(db, other, own)), run].map((each) => [each.settings?.repeat, each]),
  )
  if (byNumber.size < 2) return null
  const runs = [...byNumber.values()]
    .sort((a, b) => a.id - b.id)
    .map(({ id, name }) => ({ id, name, accuracy: accuracyOf(db, id, rule) }))
  const differingAnswers = countDifferingAnswers(
    db,
    run.id,
    runs.map(({ id }) => id).filter((id) => id !== run.id),
  )
  const accuracies = runs.map((each) => each.accuracy)
  return { runs, mean: meanOf(accuracies) as number, deviation: deviationOf(accuracies), differingAnswers }
}

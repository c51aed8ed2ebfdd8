import { isDeepStrictEqual } from 'node:util'
import type { Caveat } from '../../contract/analysis.ts'
import type { ComparedRun, Comparison } from '../../contract/compare.ts'
import { filterToQuery, type SampleFilter, withoutRun } from '../../contract/filter.ts'
import { comparePairs, sumByImage } from '../../core/analysis/pair.ts'
import { type ScoringRule, STANDARD_RULE } from '../../core/analysis/score.ts'
import { groupBy } from '../../core/analysis/slices.ts'
import { meanOf, rateOf, share } from '../../core/analysis/statistics.ts'
import { billOf, sumTallies } from '../../core/analysis/usage.ts'
import { plural } from '../../core/format.ts'
import { configDifferences, sameExcept } from '../../core/methods/config-differences.ts'
import { resolveConfig } from '../../core/methods/resolve-config.ts'
import type { Database } from '../store/database.ts'
import { countMisses } from '../store/run-figures.ts'
import type { Run } from '../store/runs.ts'
import { spendingOf } from '../store/spending.ts'
import { coverageOf, inSplitOrder, proposedCaveats, runCaveats, subsetCaveats } from './coverage.ts'
import { findCompared, sharedSamples } from './shared-samples.ts'

/** Runs by name or id, on the samples that all of them have scored. */
export function compareRuns(
  db: Database,
  keys: readonly (string | number)[],
  rule: ScoringRule = STANDARD_RULE,
  filter: SampleFilter = {},
): Comparison {
  return db.transaction(() => compare(db, findCompared(db, keys), rule, filter))()
}

function compare(db: Database, all: readonly Run[], rule: ScoringRule, filter: SampleFilter): Comparison {
  const shared = sharedSamples(db, all, rule, filter)
  const { images } = shared
  const isStandard = isDeepStrictEqual(rule, STANDARD_RULE)
  const bySplit = groupBy([...images.keys()], (row) => shared.splits[row] ?? null)
  const groups = [...bySplit]
    .sort(([a], [b]) => inSplitOrder(a, b))
    .map(([split, rows]) => ({ split, rows, images: rows.map((row) => images[row] as number) }))
  const runs = shared.runs.map(({ run, correct, sampleIds, tokens, modelMs }): ComparedRun => {
    const { id, name, datasetId, total, elapsedMs } = run
    const config = run.settings && resolveConfig(run.settings)
    const { spent, saved } = spendingOf(db, id)
    const splits = groups.map(({ rows, images }) =>
      rateOf(sumByImage(images, (index) => correct[rows[index] as number] as number)),
    )
    return {
      id,
      name,
      datasetId,
      splits,
      ...rateOf(sumByImage(images, (row) => correct[row] as number)),
      meanOverSplits: meanOf(splits.map(({ accuracy }) => accuracy as number)),
      miss: isStandard
        ? countMisses(
            db,
            id,
            sampleIds.filter((_, row) => !correct[row]),
          )
        : null,
      tokensPerSample: config || tokens > 0 ? share(tokens, images.length) : null,
      modelSecondsPerSample: config && share(modelMs / 1000, images.length),
      wholeRun: config && { total, elapsedMs, spent: billOf(spent, config), saved: billOf(saved, config) },
      caveats: [...runCaveats(db, run), ...thawCaveats(db, run, all)],
    }
  })
  const splits = groups.map(({ split, rows }, index) =>
    coverageOf(split, rows.length, runs[0]?.splits[index]?.images ?? 0, shared.labelledBySplit.get(split) ?? 0),
  )
  const reworded = `The runs' datasets word ${plural(shared.reworded, 'shared sample')} differently.`
  return {
    rule,
    shared: images.length,
    images: runs[0]?.images ?? 0,
    runs,
    splits,
    pairs: comparePairs(
      shared.runs.map(({ run, correct }) => ({ name: run.name, correct })),
      images,
    ),
    configDifferences: configDifferences(all.map(({ settings }) => settings && resolveConfig(settings))),
    caveats: [
      ...filterCaveats(filter, all),
      ...subsetCaveats(splits),
      ...proposedCaveats(shared.proposed),
      ...(shared.reworded > 0 ? [{ label: 'reworded' as const, text: reworded }] : []),
    ],
  }
}

function filterCaveats({ run, dataset, sort, versus, ...conditions }: SampleFilter, all: readonly Run[]): Caveat[] {
  const query = filterToQuery(conditions)
  if (!query) return []
  const judged = (all.find(({ id }) => id === run) ?? all[0])?.name
  const bias =
    query === filterToQuery(withoutRun(conditions))
      ? ''
      : ` It selects by the results of ${judged}, so the difference does not hold for other samples.`
  return [{ label: 'filtered', text: `Only the samples that pass the filter ${decodeURIComponent(query)}.${bias}` }]
}

/** A run that swaps the selector of a finished run should pay for nothing else. If it did, more than the selector changed. */
function thawCaveats(db: Database, run: Run, all: readonly Run[]): Caveat[] {
  const parent = all.find(({ id }) => id === run.parentId)
  if (!run.settings || !parent?.settings || parent.finished < parent.total || parent.errors > 0) return []
  if (!sameExcept(resolveConfig(run.settings), resolveConfig(parent.settings), /^selector\./)) return []
  const { selector, segmenter, ...earlier } = spendingOf(db, run.id).spent
  const { calls } = sumTallies(Object.values(earlier))
  if (calls === 0) return []
  const text = `It made ${plural(calls, 'call')} of its own before the selector, so its candidates and descriptions may differ from those of ${parent.name}.`
  return [{ label: 'not frozen', text }]
}

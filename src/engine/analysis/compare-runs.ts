import { isDeepStrictEqual } from 'node:util'
import type { Caveat } from '../../contract/analysis.ts'
import type { ComparedRun, Comparison } from '../../contract/compare.ts'
import { type ComparisonFilter, filterToText } from '../../contract/filter.ts'
import { comparePairs, type Pair, sumByImage } from '../../core/comparison/pair.ts'
import { projectTrial, trialSentence } from '../../core/comparison/trial.ts'
import { countPatterns } from '../../core/comparison/who-is-right.ts'
import { billOf, sumTallies } from '../../core/cost/usage.ts'
import { plural } from '../../core/format.ts'
import { IOU_THRESHOLDS, thresholdAccuracyOf } from '../../core/geometry/benchmark-rule.ts'
import { configDifferences, sameExcept } from '../../core/runs/differences.ts'
import type { MaskFigures } from '../../core/scoring/masks.ts'
import { MISSES } from '../../core/scoring/miss.ts'
import { type ScoringRule, STANDARD_RULE } from '../../core/scoring/score.ts'
import { meanOverSplits } from '../../core/scoring/split-mean.ts'
import { rateOf, share } from '../../core/statistics/statistics.ts'
import { pricedRecordOf } from '../runs/caps.ts'
import { labelsOf } from '../store/connection.ts'
import type { Database } from '../store/database.ts'
import { sharesAbove, type Verdicts } from '../store/run-figures.ts'
import type { Run } from '../store/runs.ts'
import { serverFactsOf } from '../store/server-facts.ts'
import { spendingOf } from '../store/spending.ts'
import { labelsCaveats } from './both-labels.ts'
import { choosersOf } from './choosers.ts'
import { chosenCaveats, coverageOf, proposedCaveats, runCaveats, subsetCaveats } from './coverage.ts'
import { repeatsAmong } from './repeats.ts'
import { sharedMasks } from './shared-masks.ts'
import { findCompared, sharedSamples } from './shared-samples.ts'
import { trialOutcomeOf } from './trial-outcome.ts'

const WITHOUT_ERRORS: Caveat = {
  label: 'without errors',
  text: 'Each sample on which a run ended in an error is left out, for all the runs.',
}

/** Runs by name or id, on the samples that all of them have scored. */
export function compareRuns(
  db: Database,
  keys: readonly (string | number)[],
  rule: ScoringRule = STANDARD_RULE,
  filter: ComparisonFilter = {},
): Comparison {
  return db.transaction(() => compare(db, findCompared(db, keys), rule, filter))()
}

function compare(db: Database, all: readonly Run[], rule: ScoringRule, filter: ComparisonFilter): Comparison {
  const shared = sharedSamples(db, all, rule, filter)
  const { images } = shared
  const isStandard = isDeepStrictEqual(rule, STANDARD_RULE)
  const groups = shared.splits
  const masks = sharedMasks(db, shared, rule)
  const runs = shared.runs.map(({ run, correct, sampleIds, misses, tokens, modelMs }, place): ComparedRun => {
    const { id, name, datasetId, total, elapsedMs } = run
    const record = pricedRecordOf(db, run)
    const { spent, saved } = spendingOf(db, id)
    const splits = groups.map(({ rows, images }) =>
      rateOf(sumByImage(images, (index) => correct[rows[index] as number] as number)),
    )
    const shares = run.rule === 'ref-l4' ? sharesAbove(db, id, IOU_THRESHOLDS, sampleIds) : null
    return {
      id,
      name,
      datasetId,
      splits,
      ...rateOf(sumByImage(images, (row) => correct[row] as number)),
      ...(masks.figures[place] as MaskFigures),
      meanOverSplits: meanOverSplits(
        groups.map(({ split }, index) => ({ split, accuracy: splits[index]?.accuracy ?? null })),
      ),
      thresholdAccuracy: shares && thresholdAccuracyOf(shares),
      miss: isStandard ? countMisses(sampleIds, misses) : null,
      tokensPerSample: record || tokens > 0 ? share(tokens, images.length) : null,
      modelSecondsPerSample: record && share(modelMs / 1000, images.length),
      wholeRun: record && { total, elapsedMs, spent: billOf(spent, record), saved: billOf(saved, record) },
      caveats: [
        ...runCaveats(db, run).filter(({ label }) => !(filter.withoutErrors && label === 'errors')),
        ...thawCaveats(db, run, all),
      ],
    }
  })
  const splits = groups.map(({ split, rows, labelled, aside }, index) =>
    coverageOf(split, rows.length, runs[0]?.splits[index]?.images ?? 0, labelled, aside),
  )
  const reworded = `The runs' datasets word ${plural(shared.reworded, 'shared sample')} differently.`
  const chosenBy = choosersOf(db, shared, filter)
  const contenders = shared.runs.map(({ run, correct, errorRows }) => ({ name: run.name, correct, errorRows }))
  const pairs = comparePairs(contenders, images, { isChosen: chosenBy.length > 0 })
  const filtered = filterCaveats(filter)
  const isFiltered = filtered.length > 0
  return {
    rule,
    scoredAgainst: labelsOf(db),
    shared: images.length,
    images: runs[0]?.images ?? 0,
    runs,
    splits,
    pairs: isFiltered ? pairs : pairs.map((pair) => withTrial(db, pair, all, rule, filter)),
    maskPairs: masks.pairs(chosenBy.length > 0),
    whoIsRight: all.length > 2 ? countPatterns(shared.runs) : [],
    chosenBy,
    repeats: repeatsAmong(db, shared),
    configDifferences: configDifferences(
      all.map(({ record }) => record),
      all.map(({ id }) => serverFactsOf(db, id)),
    ),
    caveats: [
      ...labelsCaveats(db, (all[0] as Run).id),
      ...(filter.withoutErrors && all.some(({ errors }) => errors > 0) ? [WITHOUT_ERRORS] : []),
      ...filtered,
      ...chosenCaveats(chosenBy),
      ...subsetCaveats(splits),
      ...proposedCaveats(shared.proposed, masks.scores),
      ...(shared.reworded > 0 ? [{ label: 'reworded' as const, text: reworded }] : []),
    ],
  }
}

function countMisses(sampleIds: readonly number[], misses: Verdicts['misses']): ComparedRun['miss'] {
  const counts = new Uint32Array(MISSES.length + 1)
  for (const id of sampleIds) (counts[misses[id] as number] as number)++
  return Object.fromEntries(MISSES.map((miss, place) => [miss, counts[place + 1]]).filter(([, count]) => count))
}

/** The projection is about the whole trial, whatever else is compared. */
function withTrial(
  db: Database,
  pair: Pair,
  all: readonly Run[],
  rule: ScoringRule,
  { withoutErrors }: ComparisonFilter,
): Pair {
  const [a, b] = [pair.a, pair.b].map((name) => all.find((run) => run.name === name)) as [Run, Run]
  const trial = trialOutcomeOf(db, a, b, rule, withoutErrors) ?? trialOutcomeOf(db, b, a, rule, withoutErrors)
  if (!trial) return pair
  const projected = projectTrial(trial)
  return { ...pair, trial, projected, sentence: trialSentence(trial, projected) }
}

function filterCaveats({ run, dataset, sort, like, looks, lookAt, versus, ...conditions }: ComparisonFilter): Caveat[] {
  const text = filterToText(conditions)
  return text ? [{ label: 'filtered', text: `Only the samples that pass the filter ${decodeURIComponent(text)}.` }] : []
}

/** A run that swaps the selector of a finished run should pay for nothing else. If it did, more than the selector changed. */
function thawCaveats(db: Database, run: Run, all: readonly Run[]): Caveat[] {
  const parent = all.find(({ id }) => id === run.parentId)
  if (!run.record || !parent?.record || parent.finished < parent.total || parent.errors > 0) return []
  if (!sameExcept(run.record, parent.record, /^selector\./)) return []
  const { selector, segmenter, ...earlier } = spendingOf(db, run.id).spent
  const { calls } = sumTallies(Object.values(earlier))
  if (calls === 0) return []
  const text = `It made ${plural(calls, 'call')} of its own before the selector, so its candidates and descriptions may differ from those of ${parent.name}.`
  return [{ label: 'not frozen', text }]
}

import type { Histories, SeriesReport, SeriesStep } from '../../../contract/series.ts'
import { formatCount, plural } from '../../../core/format.ts'
import { againstLast } from '../../../core/series/against-last.ts'
import { HISTORIES } from '../../../core/series/history.ts'
import { warningsByStep } from '../../../core/series/steps.ts'
import { type ByImage, rateOf } from '../../../core/statistics/statistics.ts'
import { labelsOf } from '../../store/connection.ts'
import { findDataset } from '../../store/datasets.ts'
import { findRun, type Run } from '../../store/runs.ts'
import { unreadIn } from '../../store/series.ts'
import { runCaveats } from '../coverage.ts'
import { breakdownsOf } from './curves.ts'
import { SeriesSamples } from './series-samples.ts'

/** Shares of unreadable replies. Above the first, a step's accuracy is mostly about the form of its replies. */
const MANY_UNREADABLE = 0.2
const FEW_UNREADABLE = 0.05

function historiesOf(shared: SeriesSamples, from: number): Histories {
  const counts = Object.fromEntries(HISTORIES.map((history) => [history, 0])) as Histories
  for (const row of shared.rows) counts[shared.historyIn(row, from)]++
  return counts
}

function readablePart(shared: SeriesSamples, steps: readonly SeriesStep[]): SeriesReport['readable'] {
  const shares = steps.map(({ unreadable, scored }) => unreadable / scored)
  const from = shares.slice(0, -1).findIndex((share) => share <= FEW_UNREADABLE)
  if (from < 1 || (shares[0] as number) < MANY_UNREADABLE) return null
  return { since: (steps[from] as SeriesStep).step, histories: historiesOf(shared, from) }
}

/** What was learned says most once the replies can be read. */
export function sinceReadable(shared: SeriesSamples, { id, filter, readable }: SeriesReport): SeriesSamples {
  const { since, ...conditions } = filter
  return readable
    ? new SeriesSamples(shared.db, { seriesId: id, since: readable.since, filter: conditions }, shared.index)
    : shared
}

export function seriesReport(shared: SeriesSamples): SeriesReport {
  const { db, series, checkpoints, rows, filter } = shared
  const hits = shared.hitsIn(rows)
  const differences = againstLast(hits)
  const ids = new Set(shared.ids)
  const steps = checkpoints.map((checkpoint, at) => ({
    ...checkpoint,
    ...rateOf(hits[at] as ByImage),
    unreadable: unreadIn(db, checkpoint.runId).filter((id) => ids.has(id)).length,
    againstLast: differences[at] ?? null,
  }))
  const runs = checkpoints.map(({ step, runId }) => ({ step, ...findRun(db, runId) }))
  const pointNotes = (run: Run): string[] =>
    runCaveats(db, run).flatMap(({ label, text }) => (label === 'points' ? text : []))
  const most = Math.max(...runs.map(({ scored }) => scored))
  const { dataset, since, ...conditions } = filter
  const isFiltered = Object.values(conditions).some((value) => value !== undefined)
  const left = isFiltered
    ? `Only the ${plural(rows.length, 'sample')} that pass the filter, and that every step has scored, count.`
    : `The steps did not all answer the same samples. The figures are on the ${formatCount(rows.length)} that all have scored, where one step has ${formatCount(most)}.`
  return {
    id: series.id,
    name: series.name,
    datasetId: series.datasetId,
    dataset: findDataset(db, series.datasetId).name,
    scoredAgainst: labelsOf(db),
    filter,
    allSteps: series.checkpoints.map(({ step }) => step),
    samples: rows.length,
    images: hits[0]?.images ?? 0,
    steps,
    best: steps.reduce((best, step) => (step.correct >= best.correct ? step : best)).step,
    histories: historiesOf(shared, 0),
    readable: readablePart(shared, steps),
    breakdowns: breakdownsOf(shared).map(({ by, label }) => ({ by, label })),
    notes: [
      ...(rows.length < most ? [left] : []),
      ...warningsByStep(runs.map((run) => ({ ...run, warnings: [...pointNotes(run), ...run.warnings] }))),
    ],
  }
}

import type { Caveat, Report } from '../../../contract/analysis.ts'
import { caveatNotes, labelled, ruleNote, sampleCount } from '../../../contract/figure-labels.ts'
import type { Repeats } from '../../../core/comparison/repeats.ts'
import { range } from '../../../core/scoring/figures.ts'
import { PUBLISHED_ACCURACY, PUBLISHED_ORACLES, type PublishedRows } from '../../../core/scoring/published.ts'
import { type SplitRow, splitTable } from './by-split.ts'
import { maskTables } from './masks.ts'
import type { Table } from './table.ts'

interface Options {
  paper: boolean
  intervals: boolean
  /** Leaves out what a paper would not print: each repeat's own row, the counts of full splits, and the training data. */
  isForPrint: boolean
}

/** Such a figure measures something else than the others of its column. */
const UNRIVALLED: Caveat['label'][] = ['points', 'chosen', 'trial']

function rowOf(report: Report, repeats: Repeats | null, { intervals, isForPrint }: Options, isRival = true): SplitRow {
  const competes = isRival && !report.caveats.some(({ label }) => UNRIVALLED.includes(label))
  const showsCounts = !isForPrint || report.splits.some(({ complete }) => !complete)
  const hasSpread = repeats !== null && repeats.differingAnswers > 0
  const name = repeats ? `${report.name}, ${repeats.runs.length} ${hasSpread ? '' : 'identical '}repeats` : report.name
  const figures = report.splits.map((split) => {
    const repeated = repeats?.splits.find((each) => each.split === split.split)
    const figure = {
      value: 100 * (repeated?.mean ?? split.accuracy ?? 0),
      deviation: hasSpread && repeated ? 100 * repeated.deviation : undefined,
      samples: competes ? split.scored : null,
      details: {
        ...(intervals && { '95% interval': range((repeated ?? split).interval) }),
        ...(showsCounts && { samples: sampleCount(split) }),
      },
    }
    return [split.split, figure] as const
  })
  return {
    label: labelled(name, report.caveats),
    figures: new Map(figures),
    meanDeviation: hasSpread ? 100 * repeats.meanOverSplits.deviation : undefined,
  }
}

/** A set of repeats has one row, at the first of its runs that is named. */
function rowsOf(reports: readonly Report[], options: Options): SplitRow[] {
  return reports.flatMap((report) => {
    const { repeats } = report
    if (!repeats) return [rowOf(report, null, options)]
    const isFirst = reports.find(({ id }) => repeats.runs.some((run) => run.id === id)) === report
    return [
      ...(options.isForPrint ? [] : [rowOf(report, null, options, false)]),
      ...(isFirst ? [rowOf(report, repeats, options)] : []),
    ]
  })
}

/** Runs by splits. Runs that were given the truth have a table of their own. */
export function accuracyTables(all: readonly Report[], options: Options): Table[] {
  const tableOf = (title: string, reports: readonly Report[], published: PublishedRows): Table[] =>
    splitTable({
      title,
      labels: reports[0]?.scoredAgainst ?? 'source',
      rows: rowsOf(reports, options),
      published: options.paper ? published : {},
      marksBest: true,
      notes: [
        ...reports
          .slice(0, 1)
          .map(({ rule }) => ruleNote(rule) + (options.intervals ? ' Intervals are clustered by image.' : '')),
        ...(reports.some(({ repeats }) => repeats?.differingAnswers)
          ? ['A row of repeats gives their mean ± their sample standard deviation.']
          : []),
        ...caveatNotes(
          reports.map(({ name, caveats }) => ({ name, caveats: caveats.filter(({ label }) => label !== 'subset') })),
        ),
        ...new Set(options.isForPrint ? [] : reports.flatMap(({ trainingData }) => trainingData)),
      ],
    })
  const [results, oracles] = [all.filter(({ oracle }) => !oracle), all.filter(({ oracle }) => oracle)]
  return [
    ...tableOf('Accuracy (%)', results, PUBLISHED_ACCURACY),
    ...tableOf('Oracle ablations: accuracy with the truth given (%)', oracles, PUBLISHED_ORACLES),
    ...maskTables(all, options),
  ]
}

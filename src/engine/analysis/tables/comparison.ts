import type { ComparedRun, Comparison } from '../../../contract/compare.ts'
import { caveatNotes, labelled, ruleNote, sampleCount } from '../../../contract/figure-labels.ts'
import type { Pair } from '../../../core/comparison/pair.ts'
import { type Repeats, repeatsSentence, type Spread } from '../../../core/comparison/repeats.ts'
import { DEFAULT_DIFFERENCE, neededSentence } from '../../../core/comparison/sample-size.ts'
import { netChange, type TrialPart } from '../../../core/comparison/trial.ts'
import { patternInWords } from '../../../core/comparison/who-is-right.ts'
import { tokensOf } from '../../../core/cost/usage.ts'
import { formatCount, plural } from '../../../core/format.ts'
import { THRESHOLD_FIGURES } from '../../../core/geometry/benchmark-rule.ts'
import { withoutFolders } from '../../../core/local-paths.ts'
import { NO_FIGURE, points, range, roughly, signedPoints } from '../../../core/scoring/figures.ts'
import { labelsNote } from '../../../core/scoring/labels.ts'
import { MISSES } from '../../../core/scoring/miss.ts'
import { meanLabel, splitsInMean } from '../../../core/scoring/split-mean.ts'
import type { Rate } from '../../../core/statistics/statistics.ts'
import { maskComparisonTables } from './masks.ts'
import type { Table } from './render.ts'

const LONGEST_VALUE = 48
/** On samples that a run's results chose, a pair has its counts alone. */
const COUNT_COLUMNS = 5

function shortened(value: string | null): string {
  if (value === null) return NO_FIGURE
  const shown = withoutFolders(value)
  return shown.length > LONGEST_VALUE ? `${shown.slice(0, LONGEST_VALUE - 3)}...` : shown
}

function rateCell(rate: Rate | undefined): string {
  return `${points(rate?.accuracy)}${rate?.interval ? ` (${range(rate.interval)})` : ''}`
}

function trialTables({ trial, projected, sentence }: Pair): Table[] {
  if (!trial) return []
  const row = (label: string, part: TrialPart): string[] => [
    label,
    ...[part.drawn, part.standsFor, part.mended, part.broke].map(formatCount),
    netChange(part),
    '',
  ]
  const whole = formatCount(trial.filtered.standsFor + trial.control.standsFor)
  const difference = projected ? signedPoints(projected.difference) : NO_FIGURE
  const rows = [
    ['', 'samples', 'standing for', 'mended', 'broke', 'difference', '95% interval'],
    row('filtered', trial.filtered),
    row('control', trial.control),
    ['projected', '', whole, '', '', difference, range(projected?.interval, signedPoints)],
  ]
  return [{ title: `The trial ${trial.name} less ${trial.base}, in points`, rows, notes: [sentence] }]
}

function repeatsTable(repeats: Repeats): Table {
  const { runs, splits, meanOverSplits } = repeats
  const row = (label: string, { mean, deviation }: Spread): string[] => [label, points(mean), points(deviation, 2)]
  const bySplit = [
    ...splits.map((each) => row(each.split ?? 'no split', each)),
    row('mean over splits', meanOverSplits),
  ]
  return {
    title: `Accuracy (%) over the repeats ${runs.map(({ name }) => name).join(', ')}`,
    rows: [['', 'mean', 'standard deviation'], row('all', repeats), ...(splits.length > 1 ? bySplit : [])],
    notes: [repeatsSentence(repeats)],
  }
}

/** The best figure of each row that has one for every run. Oracles and point accuracies are no rivals. */
function bestOf({ runs, splits, chosenBy }: Comparison): Table['best'] {
  const isRival = ({ caveats }: ComparedRun): boolean =>
    !caveats.some(({ label }) => label === 'oracle' || label === 'points')
  if (chosenBy.length > 0 || runs.filter(isRival).length < 2) return []
  const rowsOf = (run: ComparedRun): number[] =>
    [
      ...run.splits.map(({ accuracy }) => accuracy),
      ...(splits.length > 1 ? [run.accuracy, run.meanOverSplits] : []),
    ].map((share) => Number(points(share)))
  const rivals = runs.filter(isRival).map(rowsOf)
  return runs.flatMap((run, place) =>
    rowsOf(run).flatMap((value, row): [number, number][] =>
      isRival(run) && rivals.every((rival) => (rival[row] as number) <= value) ? [[row + 1, place + 2]] : [],
    ),
  )
}

export function comparisonTables(comparison: Comparison, difference = DEFAULT_DIFFERENCE): Table[] {
  const { runs, splits, pairs, shared, images, caveats, configDifferences } = comparison
  const names = runs.map((run) => labelled(run.name, run.caveats))
  const each = (cellOf: (run: ComparedRun) => string): string[] => runs.map(cellOf)
  const ofWholeRun = (cellOf: (whole: NonNullable<ComparedRun['wholeRun']>) => string): string[] =>
    each(({ wholeRun }) => (wholeRun ? cellOf(wholeRun) : NO_FIGURE))
  const bySplit = splits.map((split, index) => [
    split.split ?? (splits.length > 1 ? 'no split' : 'all'),
    sampleCount(split),
    ...each((run) => rateCell(run.splits[index])),
  ])
  const pooled = [
    ['all', formatCount(shared), ...each(rateCell)],
    [
      splitsInMean(splits).length < splits.length ? meanLabel(splits) : 'mean over splits',
      '',
      ...each((run) => points(run.meanOverSplits)),
    ],
  ]
  const best = bestOf(comparison)
  const accuracy: Table = {
    title: labelled(
      `Accuracy (%) with 95% intervals, on ${plural(shared, 'shared sample')} of ${plural(images, 'image')}`,
      caveats,
    ),
    rows: [['', 'samples', ...names], ...bySplit, ...(splits.length > 1 ? pooled : [])],
    best,
    notes: [
      `${ruleNote(comparison.rule)} Intervals are clustered by image.${best?.length ? ' Marked: the best of a row.' : ''}`,
      ...caveats.map(({ text }) => text),
      ...caveatNotes(runs),
    ],
  }
  const nameOf = (name: string): string => names[runs.findIndex((run) => run.name === name)] ?? name
  const paired: Table = {
    title: labelled('Pairs: A minus B, in points', caveats),
    rows: [
      ['A against B', 'both right', 'only A', 'only B', 'neither', 'difference', '95% interval', 'p', 'p (Holm)'],
      ...pairs.map((pair) => [
        `${nameOf(pair.a)} against ${nameOf(pair.b)}`,
        ...[pair.bothCorrect, pair.onlyA, pair.onlyB, pair.neither].map(formatCount),
        pair.difference === null ? NO_FIGURE : signedPoints(pair.difference),
        range(pair.interval, signedPoints),
        ...[pair.pValue, pair.adjustedPValue].map((p) => p?.toPrecision(3) ?? NO_FIGURE),
      ]),
    ].map((row) => (comparison.chosenBy.length > 0 ? row.slice(0, COUNT_COLUMNS) : row)),
    notes: [
      ...pairs.filter(({ trial }) => !trial).map(({ sentence }) => sentence),
      ...pairs
        .slice(0, 1)
        .flatMap(({ a, b, variance }) =>
          variance
            ? [
                `${neededSentence(difference, variance)} That is four times in five at p < 0.05, at the spread between ${a} and ${b}.`,
              ]
            : [],
        ),
    ],
  }
  const whoIsRight = [
    ['', 'samples'],
    ...comparison.whoIsRight.map(({ pattern, samples }) => [patternInWords(pattern, names), formatCount(samples)]),
  ]
  const strict: Table = {
    title: "Ref-L4's figures (%)",
    rows: [
      ['', ...names],
      ...THRESHOLD_FIGURES.map(([key, label]) => [label, ...each((run) => points(run.thresholdAccuracy?.[key]))]),
    ],
    notes: [],
  }
  const kinds = MISSES.filter((kind) => runs.some(({ miss }) => miss?.[kind]))
  const misses: Table = {
    title: 'Kinds of miss, in samples',
    rows: [['', ...names], ...kinds.map((kind) => [kind, ...each(({ miss }) => formatCount(miss?.[kind] ?? 0))])],
    notes: [],
  }

  const effort: Table = {
    title: 'Tokens, cost and time',
    rows: [
      ['', ...names],
      ['tokens a sample', ...each((run) => roughly(run.tokensPerSample))],
      ['model seconds a sample', ...each((run) => roughly(run.modelSecondsPerSample))],
      ['whole run: samples', ...ofWholeRun(({ total }) => formatCount(total))],
      ['whole run: tokens spent', ...ofWholeRun(({ spent }) => formatCount(tokensOf(spent)))],
      ['whole run: cost', ...ofWholeRun(({ spent }) => roughly(spent.cost))],
      ['whole run: cost saved by the cache', ...ofWholeRun(({ saved }) => roughly(saved.cost))],
      ['whole run: seconds', ...ofWholeRun(({ elapsedMs }) => roughly(elapsedMs / 1000))],
    ],
    notes: ['The figures for a sample are over the shared samples, and count cached calls as if they were made.'],
  }
  const configs: Table = {
    title: 'What differs between the configs',
    rows: [['', ...names], ...configDifferences.map(({ key, values }) => [key, ...values.map(shortened)])],
    notes: [],
  }
  const scored = [
    ...pairs.flatMap(trialTables),
    accuracy,
    paired,
    ...(runs.some(({ thresholdAccuracy }) => thresholdAccuracy) ? [strict] : []),
    ...maskComparisonTables(comparison),
    ...(whoIsRight.length > 1 ? [{ title: 'Who is right on what', rows: whoIsRight, notes: [] }] : []),
    ...comparison.repeats.map(repeatsTable),
    ...(misses.rows.length > 1 ? [misses] : []),
  ]
  return [
    ...scored.map((table) => ({ ...table, notes: [...table.notes, labelsNote(comparison.scoredAgainst)] })),
    ...(runs.some(({ wholeRun }) => wholeRun) ? [effort] : []),
    ...(configDifferences.length > 0 ? [configs] : []),
  ]
}

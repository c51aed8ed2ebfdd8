import type { ComparedRun, Comparison } from '../../../contract/compare.ts'
import { NO_FIGURE, points, range, roughly, signedPoints } from '../../../core/analysis/figures.ts'
import { MISSES } from '../../../core/analysis/miss.ts'
import type { Rate } from '../../../core/analysis/statistics.ts'
import { tokensOf } from '../../../core/analysis/usage.ts'
import { formatCount, plural } from '../../../core/format.ts'
import { caveatNotes, labelled, ruleNote, sampleCount } from './labels.ts'
import type { Table } from './render.ts'

const LONGEST_VALUE = 48

function shortened(value: string | null): string {
  if (value === null) return NO_FIGURE
  return value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE - 3)}...` : value
}

function rateCell(rate: Rate | undefined): string {
  return `${points(rate?.accuracy)}${rate?.interval ? ` (${range(rate.interval)})` : ''}`
}

export function comparisonTables(comparison: Comparison): Table[] {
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
    ['mean over splits', '', ...each((run) => points(run.meanOverSplits))],
  ]
  const accuracy: Table = {
    title: labelled(
      `Accuracy (%) with 95% intervals, on ${plural(shared, 'shared sample')} of ${plural(images, 'image')}`,
      caveats,
    ),
    rows: [['', 'samples', ...names], ...bySplit, ...(splits.length > 1 ? pooled : [])],
    notes: [
      `${ruleNote(comparison.rule)} Intervals and p-values are clustered by image.`,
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
    ],
    notes: pairs.map(({ sentence }) => sentence),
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
  return [
    accuracy,
    paired,
    ...(misses.rows.length > 1 ? [misses] : []),
    ...(runs.some(({ wholeRun }) => wholeRun) ? [effort] : []),
    ...(configDifferences.length > 0 ? [configs] : []),
  ]
}

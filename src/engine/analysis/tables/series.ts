import type { SeriesCurves, SeriesReplies, SeriesReport } from '../../../contract/series.ts'
import { quotedOpening } from '../../../contract/series-text.ts'
import { formatCount, plural } from '../../../core/format.ts'
import { NO_FIGURE, points, range, signedPoints } from '../../../core/scoring/figures.ts'
import { labelsNote } from '../../../core/scoring/labels.ts'
import { HISTORIES } from '../../../core/series/history.ts'
import type { Table } from './table.ts'

export function stepsTable({ name, dataset, samples, images, steps, best, notes, scoredAgainst }: SeriesReport): Table {
  return {
    title: `${name} on ${dataset}: accuracy (%) on ${plural(samples, 'sample')} of ${plural(images, 'image')}`,
    rows: [
      ['step', 'correct', 'accuracy', '95% interval', 'less the last', 'p (Holm)', 'unreadable'],
      ...steps.map(({ step, correct, accuracy, interval, againstLast, unreadable }) => [
        formatCount(step),
        formatCount(correct),
        points(accuracy),
        range(interval),
        againstLast?.difference == null ? NO_FIGURE : signedPoints(againstLast.difference),
        againstLast?.adjustedPValue?.toPrecision(2) ?? NO_FIGURE,
        formatCount(unreadable),
      ]),
    ],
    best: [[steps.findIndex(({ step }) => step === best) + 1, 2]],
    notes: ['Intervals are clustered by image. Marked: the best step.', labelsNote(scoredAgainst), ...notes],
  }
}

export function historiesTable({ steps, histories, readable, scoredAgainst }: SeriesReport): Table {
  const spans = [{ since: steps[0]?.step, histories }, ...(readable ? [readable] : [])]
  return {
    title: 'Histories, in samples',
    rows: [
      ['from step', ...HISTORIES],
      ...spans.map((span) => [formatCount(span.since), ...HISTORIES.map((kind) => formatCount(span.histories[kind]))]),
    ],
    notes: [labelsNote(scoredAgainst)],
  }
}

export function curvesTable({ steps, scoredAgainst }: SeriesReport, { label, groups }: SeriesCurves): Table {
  return {
    title: `Accuracy (%) by ${label.toLowerCase()}`,
    rows: [
      ['step', ...groups.map((group) => `${group.label} (${formatCount(group.samples)})`)],
      ...steps.map(({ step }, at) => [formatCount(step), ...groups.map((group) => points(group.steps[at]?.accuracy))]),
    ],
    notes: [labelsNote(scoredAgainst)],
  }
}

/** None where the checkpoints came without replies. */
export function repliesTables({ openings, steps }: SeriesReplies): Table[] {
  if (steps.every(({ replies }) => replies === 0)) return []
  const rows = [
    ['step', 'median words', ...openings.map(quotedOpening)],
    ...steps.map((own) => [own.step, own.medianWords, ...own.openings].map(formatCount)),
  ]
  return [{ title: 'Replies: their length, and how many open with these words', rows, notes: [] }]
}

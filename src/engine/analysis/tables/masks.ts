import type { Report } from '../../../contract/analysis.ts'
import type { Comparison } from '../../../contract/compare.ts'
import { caveatNotes, labelled, sampleCount } from '../../../contract/figure-labels.ts'
import { plural } from '../../../core/format.ts'
import { NO_FIGURE, points, range, signedPoints } from '../../../core/scoring/figures.ts'
import { MASK_MEASURES, type MaskFigures, maskNote } from '../../../core/scoring/masks.ts'
import { PUBLISHED_MASKS } from '../../../core/scoring/published.ts'
import { splitTable } from './by-split.ts'
import type { Table } from './table.ts'

export function masksInWords(figures: MaskFigures): string {
  const told = MASK_MEASURES.map(({ label, figureIn, intervalIn }) => {
    const interval = intervalIn(figures)
    return `${label} ${points(figureIn(figures))}${interval ? ` (95% interval ${range(interval)})` : ''}`
  })
  return `Masks, in percent, on ${plural(figures.masks, 'sample')} with a true mask: ${told.join(', ')}.`
}

/** Runs by splits, for gIoU and for cIoU. The precisions stand under gIoU. */
export function maskTables(all: readonly Report[], options: { paper: boolean; intervals: boolean }): Table[] {
  const reports = all.filter(({ masks }) => masks > 0)
  return MASK_MEASURES.slice(0, 2).flatMap(({ label, figureIn, intervalIn }, place) => {
    const rows = reports.map(({ name, caveats, splits }) => {
      const competes = !caveats.some(({ label }) => ['oracle', 'chosen', 'trial'].includes(label))
      const figures = splits
        .filter((split) => figureIn(split) !== null)
        .map((split) => {
          const precisions = MASK_MEASURES.slice(2).map((each) => [each.label, points(each.figureIn(split))])
          const complete = split.complete && split.masks === split.scored
          const details = {
            ...(options.intervals && { '95% interval': range(intervalIn(split)) }),
            ...(place === 0 && Object.fromEntries(precisions)),
            samples: sampleCount({ ...split, scored: split.masks, complete }),
          }
          const figure = { value: 100 * (figureIn(split) ?? 0), samples: competes ? split.masks : null, details }
          return [split.split, figure] as const
        })
      return { label: labelled(name, caveats), figures: new Map(figures) }
    })
    return splitTable({
      title: `Masks: ${label} (%)`,
      labels: reports[0]?.scoredAgainst ?? 'source',
      rows,
      published: options.paper && place === 0 ? PUBLISHED_MASKS : {},
      marksBest: true,
      notes: [
        ...reports.slice(0, 1).map(({ rule }) => maskNote(rule)),
        ...caveatNotes(
          reports.map(({ name, caveats }) => ({ name, caveats: caveats.filter(({ label }) => label !== 'subset') })),
        ),
      ],
    })
  })
}

export function maskComparisonTables({ runs: all, maskPairs, caveats, rule }: Comparison): Table[] {
  const runs = all.filter(({ masks }) => masks > 0)
  if (!runs[0]) return []
  const figures: Table = {
    title: labelled(`Masks (%) with 95% intervals, on ${plural(runs[0].masks, 'shared sample')}`, caveats),
    rows: [
      ['', ...runs.map((run) => labelled(run.name, run.caveats))],
      ...MASK_MEASURES.map(({ label, figureIn, intervalIn }) => [
        label,
        ...runs.map((run) => `${points(figureIn(run))}${intervalIn(run) ? ` (${range(intervalIn(run))})` : ''}`),
      ]),
    ],
    notes: [maskNote(rule)],
  }
  const paired: Table = {
    title: labelled('Masks in pairs: A minus B, in points', caveats),
    rows: [
      ['A against B', 'measure', 'difference', '95% interval', 'p', 'p (Holm)'],
      ...maskPairs.flatMap(({ a, b, leads }) =>
        leads.map(({ measure, difference, interval, pValue, adjustedPValue }) => [
          `${a} against ${b}`,
          measure,
          difference === null ? NO_FIGURE : signedPoints(difference),
          range(interval, signedPoints),
          ...[pValue, adjustedPValue].map((p) => p?.toPrecision(3) ?? NO_FIGURE),
        ]),
      ),
    ],
    notes: maskPairs.map(({ sentence }) => sentence),
  }
  return maskPairs.length > 0 ? [figures, paired] : [figures]
}

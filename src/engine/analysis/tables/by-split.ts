import { formatDecimal } from '../../../core/format.ts'
import { NO_FIGURE } from '../../../core/scoring/figures.ts'
import { type LabelSet, labelsNote } from '../../../core/scoring/labels.ts'
import { inSplitOrder, OFFICIAL_COUNTS } from '../../../core/scoring/official-splits.ts'
import { PAPER_SPLITS, type PublishedRows } from '../../../core/scoring/published.ts'
import { meanLabel, splitsInMean } from '../../../core/scoring/split-mean.ts'
import { meanOf } from '../../../core/statistics/statistics.ts'
import type { Table } from './table.ts'

interface Figure {
  /** In percent. */
  value: number
  deviation?: number | undefined
  /** Only figures on as many samples are rivals for the bold type. Null for one that has none. */
  samples: number | null
  /** For the indented rows below, by their names. */
  details?: Record<string, string>
}

export interface SplitRow {
  label: string
  figures: Map<string | null, Figure>
  /** Of its mean over its own splits. */
  meanDeviation?: number | undefined
  /** As a paper gives it, for its eight splits. */
  publishedMean?: number | null | undefined
}

interface SplitTable {
  title: string
  rows: readonly SplitRow[]
  labels: LabelSet
  published?: PublishedRows | undefined
  decimals?: number | undefined
  marksBest?: boolean
  notes?: string[] | undefined
}

const PUBLISHED = 'Published figures are those of the GroundingAgent paper (Luo et al., AAAI 2026), on the full splits.'
const BEST =
  'Marked: the best of a column, among figures on the same number of samples. It is no test of the difference.'

function publishedRows(published: PublishedRows, names: readonly (string | null)[], areRivals: boolean): SplitRow[] {
  return Object.entries(published)
    .map(([name, values]) => ({
      label: `${name} (published)`,
      publishedMean: values[PAPER_SPLITS.length],
      figures: new Map(
        names.flatMap((split): [string | null, Figure][] => {
          const value = values[PAPER_SPLITS.indexOf(split ?? '')]
          const samples = (areRivals && OFFICIAL_COUNTS.get(split ?? '')?.expressions) || null
          return typeof value === 'number' ? [[split, { value, samples }]] : []
        }),
      ),
    }))
    .filter(({ figures }) => figures.size > 0)
}

function meanFigure(row: SplitRow, splits: readonly { split: string | null }[]): Figure | undefined {
  const figures = splits.flatMap(({ split }) => row.figures.get(split) ?? [])
  if (figures.length < splits.length) return undefined
  const own = splitsInMean([...row.figures.keys()].map((split) => ({ split })))
  const given = splits.length === PAPER_SPLITS.length ? row.publishedMean : null
  return {
    value: given ?? (meanOf(figures.map(({ value }) => value)) as number),
    deviation: own.length === splits.length ? row.meanDeviation : undefined,
    samples: figures.reduce<number | null>((sum, { samples }) => (sum === null || !samples ? null : sum + samples), 0),
  }
}

function printHeaderOf(name: string): [string, string] {
  const [, family, split] = /^refcoco([+g]?)_(.+)$/.exec(name) ?? []
  return split ? [`RefCOCO${family}`, split] : ['', name]
}

/** Rows by splits, with the mean over splits, under the paper's rows for those splits. None without a figure. */
export function splitTable({
  title,
  rows: given,
  labels,
  published = {},
  decimals = 1,
  marksBest,
  notes = [],
}: SplitTable): Table[] {
  const own = given.filter(({ figures }) => figures.size > 0)
  const names = [...new Set(own.flatMap(({ figures }) => [...figures.keys()]))].sort(inSplitOrder)
  if (names.length === 0) return []
  const splits = names.map((split) => ({ split }))
  const hasMean = names.length > 1
  const above = publishedRows(published, names, labels === 'source')
  const grid = [...above, ...own].map((row) => ({
    label: row.label,
    cells: [...names.map((name) => row.figures.get(name)), ...(hasMean ? [meanFigure(row, splitsInMean(splits))] : [])],
  }))
  const shown = ({ value }: Figure): string => formatDecimal(value, decimals)
  const leads = (figure: Figure, column: number): boolean => {
    const rivals = grid.flatMap(({ cells }) => cells[column] ?? []).filter(({ samples }) => samples === figure.samples)
    return figure.samples !== null && rivals.length > 1 && rivals.every((rival) => +shown(rival) <= +shown(figure))
  }
  const textOf = (figure: Figure | undefined): string =>
    figure
      ? shown(figure) + (figure.deviation === undefined ? '' : ` ± ${formatDecimal(figure.deviation, 1)}`)
      : NO_FIGURE

  const header = [
    '',
    ...names.map((name) => name ?? (hasMean ? 'no split' : 'all')),
    ...(hasMean ? [meanLabel(splits)] : []),
  ]
  const rows = [header]
  const best: NonNullable<Table['best']> = []
  for (const { label, cells } of grid) {
    for (const [column, figure] of cells.entries())
      if (marksBest && figure && leads(figure, column)) best.push([rows.length, column + 1])
    rows.push([label, ...cells.map(textOf)])
    for (const name of new Set(cells.flatMap((figure) => Object.keys(figure?.details ?? {}))))
      rows.push([
        `  ${name}`,
        ...cells.map((figure, at) => figure?.details?.[name] ?? (at < names.length ? NO_FIGURE : '')),
      ])
  }
  return [
    {
      title,
      rows,
      best,
      blocks: above.length > 0 ? [above.length + 1] : [],
      printHeader: header.map(printHeaderOf),
      notes: [
        ...notes,
        labelsNote(labels),
        ...(best.length > 0 ? [BEST] : []),
        ...(above.length > 0 ? [PUBLISHED] : []),
      ],
    },
  ]
}

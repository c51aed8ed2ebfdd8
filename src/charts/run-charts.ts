import type { Breakdown, Group, RunScores } from '../contract/analysis.ts'
import type { BarChart, Chart, LineChart, Point } from '../contract/charts.ts'
import { sampleCount } from '../contract/figure-labels.ts'
import { filterOn, type SampleFilter } from '../contract/filter.ts'
import { valueInWords } from '../core/answers/fields.ts'
import { coloursOfRun } from '../core/colours.ts'
import { inNaturalOrder, textOf } from '../core/facets/facet.ts'
import { BREAKDOWNS, FACETS, type FacetName, METADATA } from '../core/facets/facets.ts'
import { formatCount, formatPercent, plural } from '../core/format.ts'
import { range, ruleText } from '../core/scoring/figures.ts'
import { STANDARD_RULE } from '../core/scoring/score.ts'

export type ScoredRun = RunScores & { id: number; name: string }

export const WHISKERS = 'Whiskers: 95% intervals, clustered by image.'

/**
 * The charts of one run, in the order of the Analyse page and under their names in `groundscope figure`. One is null
 * where the run has nothing to show in it.
 */
export const RUN_CHARTS: Record<string, (run: ScoredRun, breakdown: Breakdown) => Chart | null> = {
  misses: missChart,
  coverage: coverageChart,
  ...Object.fromEntries(
    BREAKDOWNS.map((name) => [name, (run: ScoredRun, { groups }: Breakdown) => facetChart(run, name, groups[name])]),
  ),
  threshold: thresholdChart,
}

function missChart({ id, miss, scored, correct }: ScoredRun): BarChart | null {
  const counts = new Map(Object.entries(miss).filter(([, count]) => count > 0))
  if (counts.size === 0) return null
  return {
    kind: 'bars',
    title: 'Kinds of miss',
    description: "Each one's share of the wrong answers",
    axis: `Share of the ${plural(scored - correct, 'wrong answer')}`,
    bars: inNaturalOrder(FACETS.miss, counts).map((key) => {
      const [{ label, meaning }, count = 0] = [textOf(FACETS.miss, key), counts.get(key)]
      return {
        label,
        value: count / (scored - correct),
        detail: formatCount(count),
        colour: coloursOfRun(id),
        hint: meaning,
        opens: { run: id, ...filterOn('miss', key) },
      }
    }),
  }
}

function accuracyLine({ id, name }: ScoredRun, points: Point[]): Pick<LineChart, 'kind' | 'axis' | 'lines'> {
  return { kind: 'lines', axis: 'Accuracy', lines: [{ label: name, colour: coloursOfRun(id), points }] }
}

function coverageChart(run: ScoredRun, { byCoverage }: Breakdown): LineChart | null {
  if (byCoverage.length === 0) return null
  const points = byCoverage.map(({ coverage, accuracy, minScore }) => {
    const kept =
      minScore === null ? 'With those that have no score' : `Scores of ${Number(minScore.toPrecision(3))} or more`
    const hint = `${kept}: ${formatPercent(coverage)} of the samples, ${formatPercent(accuracy)} correct`
    return { x: coverage, y: accuracy ?? 0, hint }
  })
  return {
    ...accuracyLine(run, points),
    title: 'Accuracy against coverage',
    description: 'When only so many of the answers are kept',
    x: { label: 'Answers kept, highest scores first', scale: 'share' },
  }
}

function thresholdChart(run: ScoredRun, { byThreshold }: Breakdown): LineChart | null {
  if (run.pointAccuracy !== null || byThreshold.length === 0) return null
  const points = byThreshold.map(
    ({ threshold, accuracy }): Point => ({
      x: threshold,
      y: accuracy,
      hint: `${formatPercent(accuracy)} above IoU ${threshold}`,
      opens: { run: run.id, iouMin: threshold, sort: 'iou-ascending' },
    }),
  )
  return {
    ...accuracyLine(run, points),
    title: 'Accuracy by IoU threshold',
    description: 'A point opens the samples that reach it',
    x: { label: 'IoU threshold', scale: 'unit' },
    guide: [0, 1].map((y) => [STANDARD_RULE.threshold, y]),
  }
}

function groupChart(
  run: ScoredRun,
  groups: readonly Group[],
  partsOf: (key: string) => { label: string; filter: SampleFilter; detail?: string | undefined },
): Omit<BarChart, 'title'> {
  const isByPoints = run.caveats.some(({ label }) => label === 'points')
  const unsure = groups.some(({ interval }) => !interval) ? ' A pale bar rests on one image, which gives none.' : ''
  return {
    kind: 'bars',
    axis: isByPoints ? 'Point accuracy' : `Accuracy, ${ruleText(STANDARD_RULE)}`,
    bars: groups.map(({ key, accuracy, interval, scored, correct }) => {
      const { label, filter, detail = formatCount(scored) } = partsOf(key)
      return {
        label,
        value: accuracy ?? 0,
        interval,
        detail,
        colour: coloursOfRun(run.id),
        hint: `${formatCount(correct)} of ${formatCount(scored)} correct; 95% interval ${range(interval)}`,
        opens: { run: run.id, ...filter },
      }
    }),
    notes: [`Samples at the right. ${WHISKERS}${unsure}`],
  }
}

function facetChart(run: ScoredRun, name: FacetName, groups: readonly Group[]): BarChart | null {
  if (groups.length === 0) return null
  const facet = FACETS[name]
  const coverage = new Map(name === 'split' ? run.splits.map((each) => [each.split ?? '', sampleCount(each)]) : [])
  return {
    ...groupChart(run, groups, (key) => ({
      label: textOf(facet, key).label,
      filter: filterOn(name, key),
      detail: coverage.get(key),
    })),
    title: `Accuracy by ${facet.label.toLowerCase()}`,
    description: facet.description ?? 'With its 95% interval and the samples scored',
  }
}

export function metadataChart(run: ScoredRun, { source, name, groups }: Breakdown['byField'][number]): BarChart {
  return {
    ...groupChart(run, groups, (key) => ({ label: valueInWords(key), filter: { [source]: [`${name}=${key}`] } })),
    title: `Accuracy by ${name}`,
    description: METADATA[source].description,
  }
}

/** With a note of what is left out. */
export function firstBars(chart: Chart, most: number): Chart {
  if (chart.kind !== 'bars' || chart.bars.length <= most) return chart
  const note = `The first ${most} of ${chart.bars.length} groups.`
  return { ...chart, bars: chart.bars.slice(0, most), notes: [...(chart.notes ?? []), note] }
}

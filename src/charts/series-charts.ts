import type { BarChart, HeatMap, LineChart, Point } from '../contract/charts.ts'
import { filterFromText } from '../contract/filter.ts'
import type { Checkpoint, SeriesCurves, SeriesFinding, SeriesReplies, SeriesReport } from '../contract/series.ts'
import { quotedOpening } from '../contract/series-text.ts'
import { type Colours, coloursOfRun, GREY } from '../core/colours.ts'
import { formatCount, formatPercent, plural } from '../core/format.ts'
import { range } from '../core/scoring/figures.ts'
import { HISTORIES, HISTORY_TEXT } from '../core/series/history.ts'
import type { Rate } from '../core/statistics/statistics.ts'
import { WHISKERS } from './run-charts.ts'

const MOST_LINES = 6
const BY_STEP = { kind: 'lines', x: { label: 'Step, not to scale', scale: 'steps' } } as const

const lastRunOf = ({ steps }: SeriesReport): number => (steps.at(-1) as Checkpoint).runId
const colourOf = (report: SeriesReport): Colours => coloursOfRun(lastRunOf(report))
const colourOfLine = (place: number): Colours => coloursOfRun(place + 1)

function accuracyPoint({ step }: Checkpoint, { accuracy, interval, correct, scored }: Rate): Point {
  const hint = `Step ${formatCount(step)}: ${formatPercent(accuracy)}, ${formatCount(correct)} of ${formatCount(scored)}; 95% interval ${range(interval)}`
  return { x: step, y: accuracy ?? 0, interval, hint }
}

export function curveChart(report: SeriesReport): LineChart {
  const { name, steps, best, samples, filter } = report
  const points = steps.map((step) => ({
    ...accuracyPoint(step, step),
    isChosen: step.step === best,
    opens: { ...filter, run: step.runId },
  }))
  return {
    ...BY_STEP,
    title: 'Accuracy by step',
    description: `On ${plural(samples, 'sample')}, with 95% intervals; the large point is the best step`,
    axis: 'Accuracy',
    y: 'fitted',
    lines: [{ label: name, colour: colourOf(report), points }],
    notes: [`${name}. ${WHISKERS}`],
  }
}

export function curvesChart({ steps, filter }: SeriesReport, { label, groups }: SeriesCurves): LineChart {
  const largest = groups.toSorted((a, b) => b.samples - a.samples).slice(0, MOST_LINES)
  const cut = groups.length > MOST_LINES ? `The ${MOST_LINES} largest groups` : 'Each group'
  return {
    ...BY_STEP,
    title: `Accuracy by step and ${label.toLowerCase()}`,
    description: `${cut}, with 95% intervals`,
    axis: 'Accuracy',
    y: 'fitted',
    lines: groups
      .filter((group) => largest.includes(group))
      .map((group, place) => ({
        label: `${group.label} (${formatCount(group.samples)})`,
        colour: colourOfLine(place),
        points: steps.map((step, at) => {
          const { hint, ...point } = accuracyPoint(step, group.steps[at] as Rate)
          return { ...point, hint: `${group.label}. ${hint}`, opens: { ...filter, ...group.filter, run: step.runId } }
        }),
      })),
    notes: [`${cut}; samples in brackets. ${WHISKERS}`],
  }
}

export function historiesChart(report: SeriesReport): HeatMap {
  const { steps, histories, readable, filter } = report
  const spans = [{ since: (steps[0] as Checkpoint).step, histories }, ...(readable ? [readable] : [])]
  return {
    kind: 'heat',
    title: 'Histories',
    description: 'Learned and forgotten samples change their verdict once, and unstable ones more often',
    columns: HISTORIES.map((history) => ({ label: HISTORY_TEXT[history].label, opens: { history: [history] } })),
    rows: spans.map((span) => ({
      label: `From step ${formatCount(span.since)} on`,
      opens: { ...filter, run: lastRunOf(report), since: span.since },
      counts: HISTORIES.map((history) => span.histories[history]),
    })),
  }
}

function unreadableChart(report: SeriesReport): LineChart | null {
  const { steps, samples, filter } = report
  if (steps.every(({ unreadable }) => unreadable === 0)) return null
  const points = steps.map(
    ({ step, runId, unreadable }): Point => ({
      x: step,
      y: unreadable / samples,
      hint: `Step ${formatCount(step)}: ${formatCount(unreadable)} of ${formatCount(samples)}`,
      opens: { ...filter, run: runId, outcome: ['unreadable', 'no-answer'] },
    }),
  )
  return {
    ...BY_STEP,
    title: 'Unreadable replies',
    description: 'The share from which no box was read',
    axis: 'Share of the replies',
    y: 'fitted',
    lines: [{ label: report.name, colour: colourOf(report), points }],
  }
}

function lengthChart(report: SeriesReport, { steps }: SeriesReplies): LineChart | null {
  const points = steps.flatMap(({ step, runId, medianWords }): Point | [] => {
    if (medianWords === null) return []
    const hint = `Step ${formatCount(step)}: ${plural(medianWords, 'word')}`
    return { x: step, y: medianWords, hint, opens: { ...report.filter, run: runId } }
  })
  if (points.length === 0) return null
  return {
    ...BY_STEP,
    title: 'Length of the replies',
    description: 'The median in words, with any thinking',
    axis: 'Words',
    y: 'count',
    lines: [{ label: report.name, colour: colourOf(report), points }],
  }
}

function openingsChart({ samples, filter }: SeriesReport, { openings, steps }: SeriesReplies): LineChart | null {
  if (openings.length === 0) return null
  return {
    ...BY_STEP,
    title: openings.length > 1 ? 'Repeated openings' : `Replies that open with ${openings.map(quotedOpening)}`,
    description: 'The share with the same first three words',
    axis: 'Share of the replies',
    lines: openings.map((opening, place) => ({
      label: quotedOpening(opening),
      colour: colourOfLine(place),
      points: steps.map(({ step, runId, openings: { [place]: count = 0 } }) => ({
        x: step,
        y: count / samples,
        hint: `${quotedOpening(opening)} at step ${formatCount(step)}: ${formatCount(count)} of ${formatCount(samples)}`,
        opens: { ...filter, run: runId, opening },
      })),
    })),
  }
}

/** Those that have something to show. */
export function replyCharts(report: SeriesReport, replies: SeriesReplies): LineChart[] {
  return [openingsChart(report, replies), unreadableChart(report), lengthChart(report, replies)].filter(
    (chart) => chart !== null,
  )
}

export function changeChart(report: SeriesReport, finding: SeriesFinding): BarChart {
  const { kind, where, filter, mean, interval, restMean, restInterval } = finding
  const opens = { ...filterFromText(filter), run: lastRunOf(report) }
  return {
    kind: 'bars',
    title: `${HISTORY_TEXT[kind].label} where ${where}`,
    axis: `Share ${kind}`,
    bars: [
      { label: 'These samples', value: mean, interval, colour: colourOf(report), opens },
      { label: 'The rest', value: restMean, interval: restInterval, colour: GREY },
    ],
    notes: [WHISKERS],
  }
}

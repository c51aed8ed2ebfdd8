import * as Plot from '@observablehq/plot'
import type { LineChart, Point } from '../../contract/charts.ts'
import { type Colours, GREY } from '../../core/colours.ts'
import { formatCount, formatPercent } from '../../core/format.ts'
import { drawBottomAxis, percentTick, type Ticks, tickStyle } from './axes.ts'
import { type Frame, QUARTERS, type Sheet } from './sheet.ts'

/** In ems. Lines differ in dash, and from the fourth on in marker, so that none rests on its colour. */
const DASHES = [[], [0.55, 0.35], [0.05, 0.3]]
const MOST_MARKERS = 20
/** Opaque, since some readers of PDFs draw a thin translucent line black. */
const GRID: Colours = ['#e0e3e8', '#2b3038']

type Axis = Ticks & { scale: Plot.ScaleOptions }

function yAxisOf({ y, lines }: LineChart): Axis {
  if (!y) return { ticks: QUARTERS, tickFormat: percentTick, scale: { type: 'linear', domain: [0, 1] } }
  const values = lines.flatMap(({ points }) => points.flatMap((point) => [point.y, ...(point.interval ?? [])]))
  const [least, most] = [y === 'count' ? 0 : Math.min(1, ...values), Math.max(0, ...values)]
  const rough = Math.max((most - least) / 5, y === 'count' ? 1 : 0.001)
  const power = 10 ** Math.floor(Math.log10(rough))
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10)
  const high = Math.max(1, Math.ceil(most / gap - 1e-9))
  const low = Math.min(high - 1, Math.floor(least / gap + 1e-9))
  return {
    ticks: Array.from({ length: high - low + 1 }, (_, step) => (low + step) * gap),
    tickFormat: y === 'count' ? formatCount : (share) => formatPercent(share, gap < 0.01 ? 1 : 0),
    scale: { type: 'linear', domain: [low * gap, high * gap] },
  }
}

/** As many of the steps are named as fit, counted from the last. */
function stepsAxisOf(sheet: Sheet, { lines }: LineChart, width: number): Axis {
  const steps = [...new Set(lines.flatMap(({ points }) => points.map(({ x }) => x)))].sort((a, b) => a - b)
  const every = Math.ceil((steps.length * (sheet.widest(steps.map(formatCount)) + sheet.em / 2)) / width)
  return {
    ticks: steps.filter((_, at) => (steps.length - 1 - at) % every === 0),
    tickFormat: formatCount,
    scale: { type: 'point', domain: steps, padding: 0.3 },
  }
}

function xAxisOf({ x, lines }: LineChart): Axis {
  if (x.scale !== 'log') {
    const tickFormat = x.scale === 'share' ? percentTick : String
    return { ticks: QUARTERS, tickFormat, scale: { type: 'linear', domain: [0, 1] } }
  }
  const powers = lines.flatMap(({ points }) => points.map(({ x }) => Math.log2(x))).filter(Number.isFinite)
  const [low, high] = [Math.floor(Math.min(0, ...powers)), Math.ceil(Math.max(1, ...powers))]
  const ticks = Array.from({ length: high - low + 1 }, (_, step) => 2 ** (low + step))
  return {
    ticks: ticks.filter((_, step) => step % Math.ceil(ticks.length / 9) === 0),
    tickFormat: String,
    scale: { type: 'log', base: 2, domain: [2 ** low, 2 ** high], clamp: true },
  }
}

/** The line and its markers, on the plot's scales or in the key. */
function marksOf(
  { em, medium }: Sheet,
  { lines }: LineChart,
  place: number,
  through: readonly Point[],
  marked: readonly Point[],
  position: Pick<Plot.DotOptions, 'x' | 'y'>,
): Plot.Markish {
  const line = lines[place] as LineChart['lines'][number]
  const stroke = medium.colourOf(line.colour)
  const strokeDasharray = DASHES[place % DASHES.length]?.map((length) => length * em).join(' ') || undefined
  const isLater = place >= DASHES.length
  return [
    Plot.line(through, { ...position, stroke, strokeWidth: em / (isLater ? 11 : 7), strokeDasharray }),
    isLater && Plot.dot(marked, { ...position, stroke, strokeWidth: em / 11, symbol: 'square', r: em / 4 }),
    !isLater && line.points.length <= MOST_MARKERS && Plot.dot(marked, { ...position, fill: stroke, r: em / 4.5 }),
  ].filter((mark) => mark !== false)
}

/** Its entries stand abreast as far as they fit. */
function drawKey(sheet: Sheet, chart: LineChart, left: number): void {
  const { em } = sheet
  const own = { x: { value: 'x', scale: null }, y: { value: 'y', scale: null } }
  let [x, top] = [left, sheet.top + em / 2]
  for (const [place, { label }] of chart.lines.entries()) {
    const lines = sheet.wrap(label, sheet.width - left - 3.5 * em, {}, 2)
    const width = 3.5 * em + sheet.widest(lines)
    if (x > left && (x + width > sheet.width || place === DASHES.length)) [x, top] = [left, sheet.top]
    const along = (ems: number): Point => ({ x: x + ems * em, y: top + sheet.line / 2 })
    sheet.add(marksOf(sheet, chart, place, [along(0), along(3)], [along(1.5)], own))
    sheet.lines(lines, x + 3.5 * em, top)
    sheet.top = Math.max(sheet.top, top + lines.length * sheet.line)
    x += width + 1.5 * em
  }
}

export function drawLines(sheet: Sheet, chart: LineChart): Frame {
  const { em, medium } = sheet
  const { scale: yScale, ...yTicks } = yAxisOf(chart)
  const isWhole = medium.extent === 'whole'
  const left = sheet.widest(yTicks.ticks.map(yTicks.tickFormat)) + (isWhole ? 2 : 0.5) * em
  const [right, top] = [sheet.width - 1.6 * em, sheet.top + em / 2]
  const isBySteps = chart.x.scale === 'steps'
  const { scale, ...ticks } = isBySteps ? stepsAxisOf(sheet, chart, right - left) : xAxisOf(chart)
  const bottom = top + (isWhole || isBySteps || chart.lines.length > 1 ? 18 : 12) * em
  const grid = { stroke: medium.colourOf(GRID), strokeOpacity: 1, strokeWidth: em / 13 }
  sheet.add(
    Plot.gridY(yTicks.ticks, grid),
    Plot.gridX(ticks.ticks, grid),
    Plot.axisY({ ...tickStyle(sheet), ...yTicks }),
    Plot.line(chart.guide ?? [], {
      ...grid,
      stroke: medium.colourOf(GREY),
      strokeWidth: em / 9,
      strokeDasharray: `${em / 3} ${em / 3}`,
    }),
  )
  const position = { x: 'x', y: 'y' }
  // The first line lies on top.
  for (const [place, { points, colour }] of [...chart.lines.entries()].reverse()) {
    const every = Math.ceil(points.length / MOST_MARKERS)
    const marked = points.filter((_, at) => at % every === 0)
    const chosen = points.filter(({ isChosen }) => isChosen)
    const whiskers = points.flatMap(({ x, interval }) => (interval ? { x, y1: interval[0], y2: interval[1] } : []))
    // Side by side, or the lines' whiskers would hide each other.
    const dx = ((place - (chart.lines.length - 1) / 2) * em) / 5
    sheet.add(
      Plot.ruleX(whiskers, { x: 'x', y1: 'y1', y2: 'y2', dx, stroke: medium.colourOf(colour), strokeWidth: em / 11 }),
      marksOf(sheet, chart, place, points, marked, position),
      Plot.dot(chosen, { ...position, fill: medium.colourOf(colour), r: 0.4 * em }),
    )
  }
  const targets = chart.lines.flatMap(({ points }) =>
    points.flatMap((point) => (point.hint ? { ...point, name: point.hint } : [])),
  )
  sheet.addTargets(targets, (items, options) => Plot.dot(items, { ...options, ...position, r: 0.55 * em }))
  if (isWhole)
    sheet.text(chart.axis, em / 2, (top + bottom - sheet.line) / 2, { anchor: 'middle', isTurned: true, isMuted: true })
  sheet.top = bottom
  drawBottomAxis(sheet, ticks, chart.x.label, (left + right) / 2)
  if (chart.lines.length > 1) drawKey(sheet, chart, left)
  return { left, right, top, bottom, x: scale, y: yScale }
}

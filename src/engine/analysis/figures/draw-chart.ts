import type { BarChart, Chart, HeatMap, LineChart } from '../../../contract/figures.ts'
import { formatCount } from '../../../core/format.ts'
import { points } from '../../../core/scoring/figures.ts'
import { COLUMN, INK, LINE, MUTED, Sheet } from './sheet.ts'

// Nothing here rests on colour: bars are labelled, lines differ in dash and marker, and cells hold their counts.

const BAR = '#0072b2'
const RULE = { stroke: '#d9d9d9', 'stroke-width': 0.4 }
const STROKE = { stroke: INK, 'stroke-width': 0.6 }
const QUARTERS = [0, 0.25, 0.5, 0.75, 1]
const GAP = 4
const LABEL_LINES = 6

export function drawChart(chart: Chart): Sheet {
  const sheet = new Sheet(COLUMN)
  sheet.paragraph(chart.title, { bold: true })
  sheet.top += GAP
  if (chart.kind === 'bars') drawBars(sheet, chart)
  else if (chart.kind === 'lines') drawLines(sheet, chart)
  else drawHeatMap(sheet, chart)
  sheet.top += 2
  for (const note of chart.notes ?? []) sheet.paragraph(note, { fill: MUTED })
  return sheet
}

function widest(sheet: Sheet, texts: readonly string[]): number {
  return Math.max(0, ...texts.map((text) => sheet.widthOf(text)))
}

interface Row {
  top: number
  height: number
}

/** Writes the labels of rows down the left side. Returns where each row lies, and where the room beside them starts. */
function labelRows(sheet: Sheet, labels: readonly string[], mostWidth: number): { rows: Row[]; left: number } {
  const width = Math.min(mostWidth, widest(sheet, labels))
  const rows = labels.map((label) => {
    const lines = sheet.wrap(label, width, {}, LABEL_LINES)
    const row = { top: sheet.top, height: lines.length * LINE + 3 }
    sheet.lines(lines, width, row.top + 1.5, { anchor: 'end' })
    sheet.top += row.height
    return row
  })
  return { rows, left: width + GAP }
}

function drawBars(sheet: Sheet, { bars, axis }: BarChart): void {
  const start = sheet.top
  const texts = bars.map(({ text, value }) => text ?? points(value))
  const labels = bars.map(({ label }) => label)
  const { rows, left } = labelRows(sheet, labels, 0.38 * sheet.width)
  const right = sheet.width - Math.min(widest(sheet, texts), 0.35 * sheet.width) - 2 * GAP
  const xOf = (share: number): number => left + share * (right - left)
  for (const tick of right - left < 90 ? [0, 0.5, 1] : QUARTERS) {
    sheet.shape('line', { x1: xOf(tick), x2: xOf(tick), y1: start, y2: sheet.top, ...RULE })
    sheet.text(points(tick, 0), xOf(tick), sheet.top + 1, { anchor: 'middle' })
  }
  for (const [index, { value, from = 0, interval, colour = BAR }] of bars.entries()) {
    const { top, height } = rows[index] as Row
    const middle = top + height / 2
    const bar = { x: xOf(Math.min(from, value)), y: middle - 4, width: Math.abs(xOf(value) - xOf(from)), height: 8 }
    sheet.shape('rect', { ...bar, fill: colour, 'fill-opacity': 0.5, stroke: colour, 'stroke-width': 0.5 })
    if (interval) {
      const [x1, x2] = interval.map(xOf)
      sheet.shape('line', { x1, x2, y1: middle, y2: middle, ...STROKE })
      for (const x of [x1, x2]) sheet.shape('line', { x1: x, x2: x, y1: middle - 2.2, y2: middle + 2.2, ...STROKE })
    }
    sheet.text(texts[index] as string, sheet.width, middle - LINE / 2, { anchor: 'end' })
  }
  sheet.top += LINE + 1
  axisTitle(sheet, axis, (left + right) / 2)
}

/** Under the middle of the plot, as far as the sheet's edges allow. */
function axisTitle(sheet: Sheet, title: string, middle: number): void {
  const lines = sheet.wrap(title, sheet.width)
  const half = widest(sheet, lines) / 2
  sheet.lines(lines, Math.max(half, Math.min(middle, sheet.width - half)), sheet.top, { anchor: 'middle' })
  sheet.top += lines.length * LINE
}

const DASHES = [undefined, '4 2', '1 1.5']
const PLOT_HEIGHT = 120
const MOST_MARKERS = 12

function scaleOf({ x, lines }: LineChart): { ticks: [number, string][]; place(value: number): number } {
  if (x.scale !== 'log') {
    const ticks = QUARTERS.map((at): [number, string] => [at, x.scale === 'share' ? points(at, 0) : `${at}`])
    return { ticks, place: (value) => value }
  }
  const powers = lines.flatMap((line) => line.points.map(([value]) => Math.log2(value))).filter(Number.isFinite)
  const [low, high] = [Math.floor(Math.min(0, ...powers)), Math.ceil(Math.max(1, ...powers))]
  const ticks = Array.from({ length: high - low + 1 }, (_, step): [number, string] => {
    const value = 2 ** (low + step)
    return [value, `${value}`]
  })
  return {
    ticks: ticks.filter((_, step) => step % Math.ceil(ticks.length / 9) === 0),
    place: (value) => (Math.max(low, Math.log2(value)) - low) / (high - low),
  }
}

function drawLines(sheet: Sheet, chart: LineChart): void {
  const { ticks, place } = scaleOf(chart)
  const [left, right, top] = [28, sheet.width - 8, sheet.top + 2]
  const bottom = top + PLOT_HEIGHT
  const xOf = (value: number): number => left + place(value) * (right - left)
  const yOf = (share: number): number => bottom - share * PLOT_HEIGHT
  for (const tick of QUARTERS) {
    sheet.shape('line', { x1: left, x2: right, y1: yOf(tick), y2: yOf(tick), ...RULE })
    sheet.text(points(tick, 0), left - 3, yOf(tick) - LINE / 2, { anchor: 'end' })
  }
  for (const [tick, label] of ticks) {
    sheet.shape('line', { x1: xOf(tick), x2: xOf(tick), y1: top, y2: bottom, ...RULE })
    sheet.text(label, xOf(tick), bottom + 2, { anchor: 'middle' })
  }
  sheet.text(chart.axis, 7, (top + bottom) / 2 - 7, { anchor: 'middle', turn: 90 })
  sheet.top = bottom + LINE + 3
  axisTitle(sheet, chart.x.label, (left + right) / 2)

  for (const [index, { label, points: values, colour }] of chart.lines.entries()) {
    const draw = (through: [number, number][], marked: [number, number][]): void => {
      if (through.length > 1)
        sheet.path(through, { stroke: colour, 'stroke-width': 1, 'stroke-dasharray': DASHES[index % DASHES.length] })
      for (const [x, y] of marked) {
        const look = { stroke: colour, 'stroke-width': 0.7 }
        if (index < DASHES.length) sheet.shape('circle', { cx: x, cy: y, r: 1.2, fill: colour, ...look })
        else sheet.shape('rect', { x: x - 1.6, y: y - 1.6, width: 3.2, height: 3.2, fill: '#ffffff', ...look })
      }
    }
    const placed = values.map(([x, y]): [number, number] => [xOf(x), yOf(y)])
    const every = Math.ceil(placed.length / MOST_MARKERS)
    const marked = placed.filter((_, at) => at % every === 0)
    draw(placed, marked)
    if (chart.lines.length === 1) continue
    const onKey = (along: number): [number, number] => [left + along, sheet.top + LINE / 2]
    draw([onKey(0), onKey(26)], [onKey(13)])
    const lines = sheet.wrap(label, sheet.width - left - 30, {}, 2)
    sheet.lines(lines, left + 30, sheet.top)
    sheet.top += lines.length * LINE
  }
}

function drawHeatMap(sheet: Sheet, { columns, rows: counted }: HeatMap): void {
  const headings = columns.map((column) => sheet.wrap(column, 70, {}, 1)[0] as string)
  sheet.top += widest(sheet, headings) + 2
  const start = sheet.top
  const labels = counted.map(({ label }) => label)
  const { rows, left } = labelRows(sheet, labels, 0.38 * sheet.width)
  const width = Math.min(30, (sheet.width - left) / columns.length)
  const most = Math.max(1, ...counted.flatMap(({ counts }) => counts))
  for (const [column, heading] of headings.entries()) {
    const x = left + column * width
    sheet.text(heading, x + width / 2 + 2.5, start - LINE, { turn: 90 })
    for (const [row, { top, height }] of rows.entries()) {
      const count = counted[row]?.counts[column] ?? 0
      const shade = { fill: BAR, 'fill-opacity': count && 0.1 + (0.5 * count) / most }
      sheet.shape('rect', { x, y: top, width, height, ...shade, ...RULE })
      if (count > 0) sheet.text(formatCount(count), x + width / 2, top + (height - LINE) / 2, { anchor: 'middle' })
    }
  }
}

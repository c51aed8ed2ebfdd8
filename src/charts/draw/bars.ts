import * as Plot from '@observablehq/plot'
import type { Bar, BarChart } from '../../contract/charts.ts'
import { BLUE } from '../../core/colours.ts'
import { formatPercent } from '../../core/format.ts'
import { drawBottomAxis, percentTick } from './axes.ts'
import { labelRows, type Row } from './rows.ts'
import { at, type Frame, QUARTERS, type Sheet } from './sheet.ts'

type Placed = Bar & Row

const textOf = ({ text, value }: Bar): string => text ?? formatPercent(value)

/** Light enough for its whisker to show. */
function opacityOf({ interval }: Bar): number {
  if (interval === undefined) return 1
  return interval ? 0.6 : 0.22
}

/** Writes the figures down the right side, and returns where the room beside them ends. */
function writeFigures(sheet: Sheet, rows: readonly Placed[]): number {
  const details = sheet.widest(rows.map(({ detail = '' }) => detail))
  const end = sheet.width - (details && details + sheet.em)
  for (const row of rows) {
    const top = row.middle - sheet.line / 2
    sheet.text(textOf(row), end, top, { anchor: 'end', isBold: row.isBold })
    sheet.text(row.detail ?? '', sheet.width, top, { anchor: 'end', isMuted: true })
  }
  return end - sheet.widest(rows.map(textOf), { isBold: rows.some(({ isBold }) => isBold) }) - sheet.em
}

export function drawBars(sheet: Sheet, { bars, axis }: BarChart): Frame {
  const { em, top, medium } = sheet
  const isBare = medium.extent === 'bare'
  const labelled = labelRows(sheet, isBare ? bars.map((bar) => ({ ...bar, label: '' })) : bars, em / 3)
  const { rows, left } = labelled
  const right = isBare ? sheet.width : Math.max(left + em, writeFigures(sheet, rows))
  const around = (half: number) => ({
    y1: ({ middle }: Row) => middle - half,
    y2: ({ middle }: Row) => middle + half,
  })
  const band = { ...around(0.54 * em), r: 0.2 * em }
  const whiskers = rows.flatMap(({ interval, middle }) =>
    interval ? { middle, low: interval[0], high: interval[1] } : [],
  )
  const stroke = { strokeWidth: em / 12 }
  sheet.add(
    Plot.rect(rows, { ...band, x1: 0, x2: 1, fillOpacity: 0.07 }),
    Plot.rect(
      rows.filter(({ from = 0, value }) => from !== value),
      {
        ...band,
        x1: ({ from = 0 }: Bar) => from,
        x2: 'value',
        fill: ({ colour = BLUE }: Bar) => medium.colourOf(colour),
        fillOpacity: opacityOf,
      },
    ),
    Plot.ruleY(whiskers, { y: 'middle', x1: 'low', x2: 'high', ...stroke }),
    ['low', 'high'].map((x) => Plot.ruleX(whiskers, { x, ...around(0.3 * em), ...stroke })),
  )
  const named = rows.map((row, place) => ({
    ...row,
    name: [bars[place]?.label, textOf(row), row.detail].filter(Boolean).join(', '),
  }))
  const across = { x1: at(() => -em / 2), x2: at(() => sheet.width + em / 2) }
  sheet.addTargets(named, (items, options) =>
    Plot.rect(items, { ...options, ...across, y1: 'top', y2: 'bottom', r: em / 2 }),
  )
  const bottom = sheet.top
  if (medium.extent === 'whole') {
    const ticks = right - left < 16 * em ? [0, 0.5, 1] : QUARTERS
    drawBottomAxis(sheet, { ticks, tickFormat: percentTick }, axis, (left + right) / 2)
  }
  return { left, right, top, bottom, x: { type: 'linear', domain: [0, 1] } }
}

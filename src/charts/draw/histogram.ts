import * as Plot from '@observablehq/plot'
import type { Histogram } from '../../contract/charts.ts'
import { formatCount, formatDecimal, plural } from '../../core/format.ts'
import { drawBottomAxis, tickStyle } from './axes.ts'
import { type Frame, QUARTERS, type Sheet } from './sheet.ts'

type Bin = Histogram['bins'][number]

export function drawHistogram(sheet: Sheet, { bins, axis }: Histogram): Frame {
  const { em, medium } = sheet
  const isBare = medium.extent === 'bare'
  const most = Math.max(1, ...bins.map(({ count }) => count))
  const [left, right] = isBare ? [0, sheet.width] : [sheet.widthOf(formatCount(most)) + em, sheet.width - em]
  const top = sheet.top + (isBare ? 0 : em / 2)
  const height = (isBare ? 2.6 : 12) * em
  // A bin of one sample still shows beside one of thousands.
  const least = (most * em) / 7 / height
  const span = { x1: 'from', x2: 'to', y1: 0 }
  sheet.add(
    Plot.rect(bins, {
      ...span,
      y2: ({ count }: Bin) => count && Math.max(least, count),
      fill: ({ colour }: Bin) => medium.colourOf(colour),
      fillOpacity: 0.6,
      insetRight: em / 13,
    }),
  )
  const named = bins.map((bin) => ({
    ...bin,
    name: `${formatDecimal(bin.from)} to ${formatDecimal(bin.to)}: ${plural(bin.count, 'sample')}`,
  }))
  sheet.addTargets(named, (items, options) => Plot.rect(items, { ...options, ...span, y2: most }))
  sheet.top = top + height
  if (!isBare) {
    sheet.add(Plot.axisY({ ...tickStyle(sheet), ticks: [0, most], tickFormat: (count: number) => formatCount(count) }))
    drawBottomAxis(sheet, { ticks: QUARTERS, tickFormat: String }, axis, (left + right) / 2)
  }
  const [x, y] = [1, most].map((end) => ({ type: 'linear', domain: [0, end] }) as const)
  return { left, right, top, bottom: top + height, x, y }
}

import * as Plot from '@observablehq/plot'
import { formatPercent } from '../../core/format.ts'
import { MUTED, type Sheet } from './sheet.ts'

export const percentTick = (share: number): string => formatPercent(share, 0)

export interface Ticks {
  ticks: number[]
  tickFormat(value: number): string
}

export function tickStyle({ em }: Sheet): Plot.AxisOptions & { tickPadding: number } {
  return { label: null, tickSize: 0, tickPadding: em / 2, fillOpacity: MUTED, fontSize: 0.92 * em }
}

/** Under a plot that ends at the sheet's top. Its title stands under `middle`, as far as the sheet's edges allow. */
export function drawBottomAxis(sheet: Sheet, ticks: Ticks, title: string, middle: number): void {
  sheet.add(Plot.axisX({ ...tickStyle(sheet), ...ticks }))
  sheet.top += sheet.line + sheet.em / 2
  const lines = sheet.wrap(title, sheet.width)
  const half = sheet.widest(lines) / 2
  sheet.lines(lines, Math.max(half, Math.min(middle, sheet.width - half)), sheet.top, {
    anchor: 'middle',
    isMuted: true,
  })
  sheet.top += lines.length * sheet.line
}

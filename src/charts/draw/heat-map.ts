import * as Plot from '@observablehq/plot'
import type { HeatMap } from '../../contract/charts.ts'
import { BLUE } from '../../core/colours.ts'
import { formatCount, plural } from '../../core/format.ts'
import { labelRows, labelsWidth } from './rows.ts'
import type { Frame, Sheet } from './sheet.ts'

/** In ems. */
const WIDEST_CELL = 7.5
const LONGEST_HEADING = 10

/** Level where each word fits its column, and else turned. */
function writeHeadings(
  sheet: Sheet,
  headings: readonly string[],
  middleOf: (column: number) => number,
  width: number,
): void {
  const isTurned = sheet.widest(headings.flatMap((heading) => heading.split(' '))) > width
  const wrapped = headings.map((heading) =>
    sheet.wrap(heading, isTurned ? LONGEST_HEADING * sheet.em : width, {}, isTurned ? 1 : 2),
  )
  sheet.top += isTurned ? sheet.widest(wrapped.flat()) : sheet.line * Math.max(...wrapped.map(({ length }) => length))
  for (const [column, lines] of wrapped.entries()) {
    const top = sheet.top - (isTurned ? 0.5 : lines.length) * sheet.line
    sheet.lines(
      lines,
      middleOf(column),
      top,
      isTurned ? { isTurned, isMuted: true } : { anchor: 'middle', isMuted: true },
    )
  }
  sheet.top += sheet.em / 3
}

export function drawHeatMap(sheet: Sheet, chart: HeatMap): Frame {
  const { em, medium } = sheet
  const columns = [...chart.columns, { label: 'All' }]
  const left = labelsWidth(sheet, chart.rows) + em
  const width = Math.min(WIDEST_CELL * em, (sheet.width - left) / columns.length)
  const middleOf = (column: number): number => left + (column + 0.5) * width
  writeHeadings(
    sheet,
    columns.map(({ label }) => label),
    middleOf,
    width - em / 2,
  )
  const { top } = sheet
  const cells = labelRows(sheet, chart.rows, em / 2).rows.flatMap(({ counts, ...row }) =>
    columns.map(({ label, opens }, column) => {
      const isSum = column === chart.columns.length
      const count = isSum ? counts.reduce((sum, each) => sum + each, 0) : (counts[column] ?? 0)
      const name = `${row.label}, ${label}: ${plural(count, 'sample')}`
      return { ...row, column, count, isSum, name, opens: row.opens && { ...row.opens, ...opens } }
    }),
  )
  const shaded = cells.filter(({ isSum }) => !isSum)
  const most = Math.max(1, ...shaded.map(({ count }) => count))
  const box = {
    x1: 'column',
    x2: ({ column }: { column: number }) => column + 1,
    y1: 'top',
    y2: 'bottom',
    inset: em / 9,
    r: em / 4,
  }
  const filled = cells.filter(({ count }) => count > 0)
  sheet.add(
    Plot.rect(shaded, { ...box, fillOpacity: 0.05 }),
    Plot.rect(shaded, {
      ...box,
      fill: medium.colourOf(BLUE),
      fillOpacity: ({ count }: { count: number }) => count && 0.1 + (0.4 * count) / most,
    }),
  )
  for (const { count, column, middle, isSum } of filled)
    sheet.text(formatCount(count), middleOf(column), middle - sheet.line / 2, { anchor: 'middle', isBold: isSum })
  sheet.addTargets(filled, (items, options) => Plot.rect(items, { ...options, ...box }))
  // Not a band scale, for which Plot would shift the sheet's text by half a band.
  const x = { type: 'linear', domain: [0, columns.length] } as const
  return { left, right: left + columns.length * width, top, bottom: sheet.top, x }
}

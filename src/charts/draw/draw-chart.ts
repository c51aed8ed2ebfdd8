import type { Chart } from '../../contract/charts.ts'
import { drawBars } from './bars.ts'
import { drawHeatMap } from './heat-map.ts'
import { drawHistogram } from './histogram.ts'
import { drawLines } from './lines.ts'
import { type Drawn, type Frame, type Medium, Sheet } from './sheet.ts'

function drawBody(sheet: Sheet, chart: Chart): Frame {
  switch (chart.kind) {
    case 'bars':
      return drawBars(sheet, chart)
    case 'lines':
      return drawLines(sheet, chart)
    case 'heat':
      return drawHeatMap(sheet, chart)
    case 'histogram':
      return drawHistogram(sheet, chart)
  }
}

/** One SVG element, by Observable Plot. Nothing in it rests on colour alone. */
export function drawChart(chart: Chart, medium: Medium): Drawn {
  const sheet = new Sheet(medium)
  if (medium.extent !== 'whole') return sheet.finish(chart.title, drawBody(sheet, chart))
  sheet.paragraph(chart.title, { isBold: true })
  sheet.top += sheet.em / 2
  const frame = drawBody(sheet, chart)
  sheet.top += sheet.em / 2
  for (const note of chart.notes ?? []) sheet.paragraph(note, { isMuted: true })
  return sheet.finish(chart.title, frame)
}

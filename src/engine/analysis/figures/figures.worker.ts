import { drawChart } from '../../../charts/draw/draw-chart.ts'
import type { Drawn } from '../../../charts/draw/sheet.ts'
import type { Figure, FigureFormat } from '../../../contract/figures.ts'
import { labelsNote } from '../../../core/scoring/labels.ts'
import { labelsOf } from '../../store/connection.ts'
import type { Database } from '../../store/database.ts'
import { serveWorkspace } from '../../workers/serve-workspace.ts'
import { drawPanel } from './draw-panel.ts'
import { paper, webPage } from './media.ts'
import { chartOf } from './named-charts.ts'
import { type FigureFile, writeFigure } from './write-figure.ts'

function draw(db: Database, figure: Figure, format: FigureFormat): Drawn | Promise<Drawn> {
  if ('sampleIds' in figure) return drawPanel(db, figure)
  const chart = 'runIds' in figure ? db.transaction(() => chartOf(db, figure))() : figure
  const notes = [...(chart.notes ?? []), labelsNote(chart.scoredAgainst ?? labelsOf(db))]
  return drawChart({ ...chart, notes }, format === 'html' ? webPage() : paper())
}

function drawingOn(db: Database) {
  return {
    draw: async ({ figure, format }: { figure: Figure; format: FigureFormat }): Promise<FigureFile> =>
      writeFigure(await draw(db, figure, format), format),
  }
}
export type Drawing = ReturnType<typeof drawingOn>

serveWorkspace(drawingOn)

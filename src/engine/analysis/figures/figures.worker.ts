import type { Figure, FigureFormat } from '../../../contract/figures.ts'
import type { Database } from '../../store/database.ts'
import { serveWorkspace } from '../../workers/serve-workspace.ts'
import { drawChart } from './draw-chart.ts'
import { drawPanel } from './draw-panel.ts'
import { chartOf } from './run-charts.ts'
import type { DrawnFigure, Sheet } from './sheet.ts'

function sheetOf(db: Database, figure: Figure): Sheet | Promise<Sheet> {
  if (figure.kind === 'panel') return drawPanel(db, figure)
  return drawChart('runIds' in figure ? db.transaction(() => chartOf(db, figure))() : figure)
}

function drawingOn(db: Database) {
  return {
    draw: async ({ figure, format }: { figure: Figure; format: FigureFormat }): Promise<DrawnFigure> =>
      (await sheetOf(db, figure)).finish(format),
  }
}
export type Drawing = ReturnType<typeof drawingOn>

serveWorkspace(drawingOn)

import type { Figure, FigureFormat } from '../../../contract/figures.ts'
import { WorkerProcess } from '../../workers/worker-process.ts'
import type { Drawing } from './figures.worker.ts'
import type { FigureFile } from './write-figure.ts'

/** Any chart or panel, as the bytes of a file. */
export async function drawFigure(
  { workspace }: { workspace: string },
  figure: Figure,
  format: FigureFormat,
): Promise<FigureFile> {
  const worker = new WorkerProcess<Drawing>('figures', { workspace })
  return worker.call('draw', { figure, format }).finally(() => worker.stop())
}

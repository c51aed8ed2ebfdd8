import type { Figure, FigureFormat } from '../../../contract/figures.ts'
import type { LabelSet } from '../../../core/scoring/labels.ts'
import { WorkerProcess } from '../../workers/worker-process.ts'
import type { Drawing } from './figures.worker.ts'
import type { FigureFile } from './write-figure.ts'

/** Any chart or panel, as the bytes of a file. */
export async function drawFigure(
  { workspace, labels }: { workspace: string; labels: LabelSet },
  figure: Figure,
  format: FigureFormat,
): Promise<FigureFile> {
  const worker = new WorkerProcess<Drawing>('figures', { workspace, labels })
  return worker.call('draw', { figure, format }).finally(() => worker.stop())
}

import { deleteDataset, linkImages } from '../datasets/maintain.ts'
import { previewDataset } from '../datasets/preview.ts'
import { runImport } from '../datasets/run-import.ts'
import { importRun } from '../exports/bundle/import-bundle.ts'
import { drawOverlay } from '../exports/draw-marks.ts'
import { writeExport } from '../exports/write-export.ts'
import { importPredictions } from '../predictions/import-predictions.ts'
import { serveParent } from '../process/serve-parent.ts'
import { unpackCuda } from '../weights/unpack-cuda.ts'

const operations = {
  importDataset: runImport,
  previewDataset,
  linkImages,
  deleteDataset,
  importPredictions,
  importRun,
  writeExport,
  drawOverlay,
  unpackCuda,
}
export type DataOperations = typeof operations

serveParent(operations)

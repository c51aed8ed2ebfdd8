import { runImport } from '../datasets/run-import.ts'
import { serveParent } from '../process/serve-parent.ts'

const operations = { importDataset: runImport }
export type DataOperations = typeof operations

serveParent(operations)

import type { ImportedRun } from '../../contract/datasets.ts'
import type { Database } from '../store/database.ts'
import { findRun } from '../store/runs.ts'
import { findDataset } from '../store/samples.ts'

/** Keeps the warnings with the run, so that they stand beside its figures everywhere. */
export function summariseImportedRun(db: Database, runId: number, warnings: string[]): ImportedRun {
  db.prepare('UPDATE runs SET warnings = ? WHERE id = ?').run(JSON.stringify(warnings), runId)
  const { name, datasetId, total, correct, scored } = findRun(db, runId)
  const dataset = findDataset(db, datasetId).name
  return { runId, name, datasetId, dataset, total, correct, accuracy: scored > 0 ? correct / scored : null, warnings }
}

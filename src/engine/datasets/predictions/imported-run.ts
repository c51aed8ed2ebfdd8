import type { ImportedRun } from '../../../contract/datasets.ts'
import type { Database } from '../../store/database.ts'
import { findDataset } from '../../store/datasets.ts'
import { addWarnings, findRun } from '../../store/runs.ts'

/** Keeps the warnings with the run, so that they stand beside its figures everywhere. */
export function summariseImportedRun(db: Database, runId: number, warnings: string[]): ImportedRun {
  addWarnings(db, runId, warnings)
  const { name, datasetId, rule, total, correct, scored } = findRun(db, runId)
  const dataset = findDataset(db, datasetId).name
  return {
    runId,
    name,
    datasetId,
    dataset,
    rule,
    total,
    correct,
    accuracy: scored > 0 ? correct / scored : null,
    warnings,
  }
}

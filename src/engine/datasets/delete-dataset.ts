import type { Trashed } from '../../contract/workspace.ts'
import { InputError } from '../../core/errors.ts'
import { examples } from '../../core/format.ts'
import type { Database } from '../store/database.ts'
import { type Dataset, findDataset } from '../store/datasets.ts'
import { requireUnderived } from '../store/derived-datasets.ts'
import { listRuns, type Run } from '../store/runs.ts'
import { moveToTrash } from '../store/trash.ts'

export function obstacleToDeleting(db: Database, { id, name }: Dataset): string | null {
  const isOn = (run: Run): boolean => run.datasetId === id || findDataset(db, run.datasetId).derivedFrom === id
  const runs = listRuns(db).flatMap((run) => (!run.probe && isOn(run) ? [run.name] : []))
  return runs.length > 0 ? `${name} has runs (${examples(runs.reverse())}). Delete them first.` : null
}

/** To the trash. Image files are left where they are. Call it inside a transaction. */
export function deleteDataset(db: Database, request: { dataset: string | number }): Trashed {
  const dataset = findDataset(db, request.dataset)
  requireUnderived(dataset)
  const obstacle = obstacleToDeleting(db, dataset)
  if (obstacle) throw new InputError(obstacle)
  return moveToTrash(db, 'dataset', dataset)
}

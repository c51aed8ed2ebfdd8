import type { DatasetSummary } from '../../contract/datasets.ts'
import type { OnProgress } from '../../contract/jobs.ts'
import { InputError } from '../../core/errors.ts'
import { examples } from '../../core/format.ts'
import type { Database } from '../store/database.ts'
import { findDataset, removeDataset, saveWarnings } from '../store/datasets.ts'
import { storedImages, writeImages } from '../store/imported-rows.ts'
import { listRuns } from '../store/runs.ts'
import { checkImages } from './check-images.ts'
import { chosenFolder } from './find-images.ts'
import { DatasetSummaries } from './summaries.ts'

interface StoredDataset {
  /** Its name or id. */
  dataset: string | number
}

/** Points the dataset at the pictures in a folder. Those that the folder lacks stay where they are. */
export async function linkImages(
  db: Database,
  request: StoredDataset & { images: string },
  report: OnProgress,
): Promise<DatasetSummary> {
  const { id, name } = findDataset(db, request.dataset)
  const search = { chosen: chosenFolder(request.images), fallbacks: [] }
  const { images, warnings, wrongFolder } = await checkImages(storedImages(db, name), search, report)
  if (wrongFolder) throw new InputError(wrongFolder)
  db.transaction(() => {
    writeImages(db, id, images)
    saveWarnings(db, id, { images: warnings })
  }).immediate()
  return new DatasetSummaries(db).get(id)
}

/** Image files are left where they are. */
export function deleteDataset(db: Database, { dataset }: StoredDataset): void {
  db.transaction(() => {
    const { id, name } = findDataset(db, dataset)
    const runs = listRuns(db).flatMap((run) => (run.datasetId === id ? [run.name] : []))
    if (runs.length > 0) throw new InputError(`${name} has runs (${examples(runs.reverse())}). Delete them first.`)
    removeDataset(db, id)
  }).immediate()
}

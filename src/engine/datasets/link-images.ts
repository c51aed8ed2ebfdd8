import { normalize } from 'node:path'
import type { DatasetSummary } from '../../contract/datasets.ts'
import type { OnProgress } from '../../contract/jobs.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from '../store/database.ts'
import { findDataset, saveWarnings } from '../store/datasets.ts'
import { requireUnderived } from '../store/derived-datasets.ts'
import { imagesWithSizeInUse, moveFolder } from '../store/folders.ts'
import { storedImages, writeImages } from '../store/imported-rows.ts'
import { checkImages } from './check-images.ts'
import { chosenFolder } from './find-images.ts'
import { DatasetSummaries } from './summaries.ts'

interface StoredDataset {
  /** Its name or id. */
  dataset: string | number
}

/** Points the dataset at the images in a folder. Those that it lacks, or with no folder all, are checked where they are. */
export async function linkImages(
  db: Database,
  request: StoredDataset & { images?: string | undefined },
  report: OnProgress,
): Promise<DatasetSummary> {
  const dataset = findDataset(db, request.dataset)
  requireUnderived(dataset)
  const { id, name, folder } = dataset
  const chosen = request.images === undefined ? null : chosenFolder(request.images)
  const stored = folder ? imagesWithSizeInUse(db, id) : storedImages(db, name)
  const { images, warnings, wrongFolder } = await checkImages(stored, { chosen, fallbacks: [] }, report)
  if (wrongFolder) throw new InputError(wrongFolder)
  db.transaction(() => {
    writeImages(db, id, images)
    // The chosen folder may lie above the one that the names start from.
    const moved =
      folder &&
      chosen &&
      images.find(({ name, path }) => path?.startsWith(chosen.path) && path.endsWith(normalize(`/${name}`)))
    if (moved) moveFolder(db, id, (moved.path as string).slice(0, -moved.name.length - 1))
    saveWarnings(db, id, { images: warnings })
  }).immediate()
  return new DatasetSummaries(db).get(id)
}

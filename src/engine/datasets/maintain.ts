import type { DatasetSummary } from '../../contract/datasets.ts'
import { InputError } from '../../core/errors.ts'
import { findDataset } from '../store/samples.ts'
import { checkImages } from './check-images.ts'
import type { OnProgress } from './data-child.ts'
import { chosenFolder } from './find-images.ts'
import { DatasetSummaries, saveWarnings } from './summaries.ts'
import { withDatabase } from './with-database.ts'
import { examples } from './wording.ts'
import { storedImages, writeImages } from './write-dataset.ts'

interface StoredDataset {
  workspace: string
  /** Its name or id. */
  dataset: string | number
}

/** Points the dataset at the pictures in a folder. Those that the folder lacks stay where they are. */
export function linkImages(request: StoredDataset & { images: string }, report: OnProgress): Promise<DatasetSummary> {
  return withDatabase(request.workspace, async (db) => {
    const { id, name } = findDataset(db, request.dataset)
    const search = { chosen: chosenFolder(request.images), fallbacks: [] }
    const { images, warnings, wrongFolder } = await checkImages(storedImages(db, name), search, report)
    if (wrongFolder) throw new InputError(wrongFolder)
    db.transaction(() => {
      writeImages(db, id, images)
      saveWarnings(db, id, { images: warnings })
    }).immediate()
    return new DatasetSummaries(db).get(id)
  })
}

/** Image files are left where they are. */
export function deleteDataset({ workspace, dataset }: StoredDataset): Promise<void> {
  return withDatabase(workspace, (db) =>
    db
      .transaction(() => {
        const { id, name } = findDataset(db, dataset)
        const runs = db.prepare<[number], string>('SELECT name FROM runs WHERE dataset_id = ?').pluck().all(id)
        if (runs.length > 0) throw new InputError(`${name} has runs (${examples(runs)}). Delete them first.`)
        db.prepare('DELETE FROM datasets WHERE id = ?').run(id)
      })
      .immediate(),
  )
}

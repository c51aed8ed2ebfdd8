import type { ImportedDataset } from '../../contract/datasets.ts'
import { InputError } from '../../core/errors.ts'
import { checkImages } from './check-images.ts'
import type { OnProgress } from './data-child.ts'
import { EmbeddedImages } from './embedded-images.ts'
import { chosenFolder, foldersBeside } from './find-images.ts'
import type { DatasetImport } from './import-dataset.ts'
import { labelWarnings } from './label-warnings.ts'
import { listImages } from './list-images.ts'
import { readDataset } from './read-dataset.ts'
import { DatasetSummaries, saveWarnings } from './summaries.ts'
import { withDatabase } from './with-database.ts'
import { counted } from './wording.ts'
import { storedImages, writeDataset } from './write-dataset.ts'

/** Reads and checks everything first, so that the write lock is held only for the one transaction that saves it. */
export async function runImport(request: DatasetImport, report: OnProgress): Promise<ImportedDataset> {
  const { workspace, limit } = request
  const name = request.name.trim()
  if (!name) throw new InputError('Give the dataset a name.')
  const chosen = request.images ? chosenFolder(request.images) : null
  const embedded = new EmbeddedImages(workspace)
  return withDatabase(workspace, async (db) => {
    const read = await readDataset(request, { report, keepImage: embedded.keep })
    const samples = limit
      ? [...Map.groupBy(read.samples, ({ split }) => split).values()].flatMap((members) => members.slice(0, limit))
      : read.samples
    const listed = listImages(samples, storedImages(db, name))
    const { images, warnings } = await checkImages(listed, { chosen, fallbacks: foldersBeside(read.folders) }, report)
    const labels = [...read.warnings, ...labelWarnings(samples, images)]
    const { added, updated, unlisted, outdated, datasetId } = db
      .transaction(() => {
        const written = writeDataset(db, name, samples, images, report)
        saveWarnings(db, written.datasetId, { labels, images: warnings })
        return written
      })
      .immediate()
    const { id, fingerprint, ...summary } = new DatasetSummaries(db).get(datasetId)
    if (unlisted > 0 && !limit) {
      summary.warnings.push(`Kept ${counted(unlisted, 'earlier sample')} that this import does not list.`)
    }
    if (outdated > 0) {
      summary.warnings.push(
        `The image or expression of ${counted(outdated, 'sample')} changed. Existing results and tags are for the earlier one.`,
      )
    }
    return { datasetId, ...summary, added, updated }
  }).catch((error) => {
    embedded.discard()
    throw error
  })
}

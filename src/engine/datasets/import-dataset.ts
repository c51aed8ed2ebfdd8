import type { ImportedDataset } from '../../contract/datasets.ts'
import type { OnProgress } from '../../contract/jobs.ts'
import { InputError } from '../../core/errors.ts'
import { examples, plural } from '../../core/format.ts'
import { freeDatasetName } from '../../core/sample.ts'
import { inUseAmong } from '../store/corrections.ts'
import type { Database } from '../store/database.ts'
import { workspaceOf } from '../store/database.ts'
import { listDatasets, saveWarnings } from '../store/datasets.ts'
import { storedImages, storedSplits } from '../store/imported-rows.ts'
import { addSourceFiles } from '../store/source-files.ts'
import { checkImages } from './check-images.ts'
import { EmbeddedImages } from './embedded-images.ts'
import { chosenFolder, foldersBeside } from './find-images.ts'
import { labelWarnings, splitWarnings } from './label-warnings.ts'
import { listImages } from './list-images.ts'
import type { DatasetSource } from './read-dataset.ts'
import { readDataset } from './read-dataset.ts'
import { DatasetSummaries } from './summaries.ts'
import { writeDataset } from './write-dataset.ts'

export interface DatasetImport extends DatasetSource {
  name: string
  /** Takes only the first samples of each split. */
  limit?: number | undefined
  /** Also where a run or people's work rests on the samples that it changes. It takes their pictures as they are now. */
  replace?: boolean | undefined
}

/**
 * Creates the dataset or updates it by sample id, all or nothing. It reads and checks everything first, so that the
 * write lock is held only for the one transaction that saves it.
 */
export async function importDataset(
  db: Database,
  request: DatasetImport,
  report: OnProgress,
): Promise<ImportedDataset> {
  const { limit } = request
  const name = request.name.trim()
  if (!name) throw new InputError('Give the dataset a name.')
  const chosen = request.images ? chosenFolder(request.images) : null
  const embedded = new EmbeddedImages(workspaceOf(db))
  try {
    const read = await readDataset(request, { report, keepImage: embedded.keep })
    const samples = limit
      ? [...Map.groupBy(read.samples, ({ split }) => split).values()].flatMap((members) => members.slice(0, limit))
      : read.samples
    const listed = listImages(samples, storedImages(db, name))
    const own = new Set(request.replace ? samples.map(({ image }) => image) : [])
    for (const image of listed) if (own.has(image.name)) image.hash = null
    const { images, warnings } = await checkImages(listed, { chosen, fallbacks: foldersBeside(read.folders) }, report)
    const splits = [...samples, ...storedSplits(db, name)].map(({ split }) => split)
    const labels = [...read.warnings, ...labelWarnings(samples, images), ...splitWarnings(splits)]
    const { added, updated, unlisted, outdated, keptEdits, datasetId } = db
      .transaction(() => {
        const written = writeDataset(db, name, samples, images, report)
        if (!request.replace) refuseIfInUse(db, name, written.replaced)
        addSourceFiles(db, written.datasetId, read.files)
        saveWarnings(db, written.datasetId, { labels, images: warnings })
        return written
      })
      .immediate()
    const { id, fingerprint, ...summary } = new DatasetSummaries(db).get(datasetId)
    if (unlisted > 0 && !limit) {
      summary.warnings.push(`Kept ${plural(unlisted, 'earlier sample')} that this import does not list.`)
    }
    if (keptEdits > 0) {
      summary.warnings.push(
        `Kept your edits of ${plural(keptEdits, 'sample')} as corrections, since the file has another label.`,
      )
    }
    if (outdated > 0) {
      summary.warnings.push(
        `The image or expression of ${plural(outdated, 'sample')} changed. Existing results and tags are for the earlier one.`,
      )
    }
    return { datasetId, ...summary, added, updated }
  } catch (error) {
    embedded.discard()
    throw error
  }
}

function refuseIfInUse(db: Database, name: string, replaced: readonly number[]): void {
  const ids = inUseAmong(db, replaced)
  if (ids.length === 0) return
  const freeName = freeDatasetName(
    name,
    listDatasets(db).map((dataset) => dataset.name),
  )
  throw new InputError(
    `Nothing was imported. It would change the image, expression or box of ${plural(ids.length, 'sample')} in "${name}" that runs or people's work rest on (${examples(ids)}).`,
    { code: 'samples-in-use', freeName },
  )
}

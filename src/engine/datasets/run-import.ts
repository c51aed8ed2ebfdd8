import { InputError } from '../../core/errors.ts'
import { openDatabase } from '../store/database.ts'
import { checkImages, type DatasetImage } from './check-images.ts'
import type { OnProgress } from './data-child.ts'
import { chosenFolder, foldersBeside } from './find-images.ts'
import type { DatasetImport, ImportedDataset } from './import-dataset.ts'
import { readDataset } from './read-dataset.ts'
import { storedImages, writeDataset } from './write-dataset.ts'

export async function runImport(request: DatasetImport, report: OnProgress): Promise<ImportedDataset> {
  const name = request.name.trim()
  if (!name) throw new InputError('Give the dataset a name.')
  const chosen = request.images ? chosenFolder(request.images) : null
  const read = await readDataset(request, report)
  const db = openDatabase(request.workspace)
  try {
    const listed = new Map<string, DatasetImage>(storedImages(db, name).map((image) => [image.name, image]))
    for (const { image, width, height } of read.samples) {
      listed.set(image, { name: image, path: listed.get(image)?.path ?? null, width, height })
    }
    const search = { chosen, fallbacks: foldersBeside(read.folders) }
    const { images, warnings } = await checkImages([...listed.values()], search, report)
    const written = db.transaction(() => writeDataset(db, name, read.samples, images, report)).immediate()
    const samples = db.prepare('SELECT count(*) FROM samples WHERE dataset_id = ?').pluck().get(written.datasetId)
    return {
      ...written,
      samples: samples as number,
      images: images.length,
      missingImages: images.filter(({ path }) => !path).length,
      warnings,
    }
  } finally {
    db.close()
  }
}

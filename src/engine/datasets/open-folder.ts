import { basename, relative, sep } from 'node:path'
import { InputError } from '../../core/errors.ts'
import type { Database } from '../store/database.ts'
import { insertDataset, listDatasets, saveWarnings } from '../store/datasets.ts'
import { refreshFingerprint } from '../store/fingerprint.ts'
import { imagesWithSizeInUse } from '../store/folders.ts'
import { writeImages } from '../store/imported-rows.ts'
import { checkImages } from './check-images.ts'
import { chosenFolder, imagesIn } from './find-images.ts'

const MAX_IMAGES = 20_000

interface Request {
  path: string
  name?: string | undefined
}

/** Makes a dataset of a folder's images, with no samples yet. A folder opened before is read again. */
export async function openFolder(db: Database, request: Request): Promise<{ datasetId: number; warnings: string[] }> {
  const folder = chosenFolder(request.path)
  const paths = imagesIn(folder)
  if (paths.length === 0) throw new InputError(`${folder.path} holds no JPEG, PNG, WebP, GIF, TIFF, BMP or AVIF image.`)
  if (paths.length > MAX_IMAGES) {
    throw new InputError(`${folder.path} holds ${paths.length} images, and the limit is ${MAX_IMAGES}.`)
  }
  const name = request.name?.trim()
  const opened = listDatasets(db).find((dataset) => dataset.folder === folder.path && (!name || dataset.name === name))
  // Boxes are in the pixels that their image had when they were made, so that size stays.
  const known = new Map(opened && imagesWithSizeInUse(db, opened.id).map((image) => [image.name, image]))
  const found = paths
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((path) => ({ name: relative(folder.path, path).replaceAll(sep, '/'), path }))
  for (const image of found) known.set(image.name, { width: null, height: null, ...known.get(image.name), ...image })
  const listed = [...known.values()]
  const { images, warnings } = await checkImages(listed, { chosen: null, fallbacks: [] }, () => {})
  const write = (): number => {
    const datasetId = opened?.id ?? createFolderDataset(db, name || basename(folder.path), folder.path)
    saveWarnings(db, datasetId, { images: warnings })
    writeImages(db, datasetId, images)
    refreshFingerprint(db, datasetId)
    return datasetId
  }
  return { datasetId: db.transaction(write).immediate(), warnings }
}

function createFolderDataset(db: Database, name: string, folder: string): number {
  const namesake = listDatasets(db).find((dataset) => dataset.name === name)
  if (!namesake) return insertDataset(db, name, folder)
  const moved = namesake.folder ? ' If its folder has moved here, link its images on the Datasets page.' : ''
  throw new InputError(`A dataset named "${name}" exists. Give this one another name.${moved}`)
}

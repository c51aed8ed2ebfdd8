import { basename, relative, sep } from 'node:path'
import { InputError } from '../../core/errors.ts'
import type { Database } from '../store/database.ts'
import { insertDataset, listDatasets } from '../store/datasets.ts'
import { refreshFingerprint } from '../store/fingerprint.ts'
import { writeImages } from '../store/imported-rows.ts'
import { checkImages } from './check-images.ts'
import { chosenFolder, picturesIn } from './find-images.ts'

const MAX_PICTURES = 20_000

interface Request {
  path: string
  name?: string | undefined
}

/** Makes a dataset of a folder's pictures, with no samples yet. A folder opened before gains its new pictures. */
export async function openFolder(db: Database, request: Request): Promise<{ datasetId: number; warnings: string[] }> {
  const folder = chosenFolder(request.path)
  const paths = picturesIn(folder)
  if (paths.length === 0) throw new InputError(`${folder.path} holds no JPEG, PNG, WebP, GIF, TIFF, BMP or AVIF picture.`)
  if (paths.length > MAX_PICTURES) {
    throw new InputError(`${folder.path} holds ${paths.length} pictures, and the limit is ${MAX_PICTURES}.`)
  }
  const listed = paths
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((path) => ({ name: relative(folder.path, path).replaceAll(sep, '/'), path, width: null, height: null }))
  const { images, warnings } = await checkImages(listed, { chosen: null, fallbacks: [] }, () => {})
  const write = (): number => {
    const datasetId = datasetOf(db, folder.path, request.name?.trim())
    writeImages(db, datasetId, images)
    refreshFingerprint(db, datasetId)
    return datasetId
  }
  return { datasetId: db.transaction(write).immediate(), warnings }
}

function datasetOf(db: Database, folder: string, chosenName: string | undefined): number {
  const datasets = listDatasets(db)
  const opened = datasets.find((dataset) => dataset.folder === folder && (!chosenName || dataset.name === chosenName))
  if (opened) return opened.id
  const name = chosenName || basename(folder)
  if (datasets.some((dataset) => dataset.name === name)) {
    throw new InputError(`A dataset named "${name}" exists. Give this one another name.`)
  }
  return insertDataset(db, name, folder)
}

import { basename, relative, sep } from 'node:path'
import { InputError } from '../../core/errors.ts'
import { checkImages } from '../datasets/check-images.ts'
import { chosenFolder, picturesIn } from '../datasets/find-images.ts'
import { refreshFingerprint } from '../datasets/fingerprint.ts'
import { writeImages } from '../datasets/write-dataset.ts'
import { type Database, openDatabase } from '../store/database.ts'

const MAX_PICTURES = 20_000

interface Request {
  workspace: string
  path: string
  name?: string | undefined
}

/** Makes a dataset of a folder's pictures, with no samples yet. A folder opened before gains its new pictures. */
export async function openFolder(request: Request): Promise<{ datasetId: number; warnings: string[] }> {
  const folder = chosenFolder(request.path)
  const paths = picturesIn(folder)
  if (paths.length === 0) throw new InputError(`${folder.path} holds no JPEG, PNG, WebP, GIF, TIFF or AVIF picture.`)
  if (paths.length > MAX_PICTURES) {
    throw new InputError(`${folder.path} holds ${paths.length} pictures, and the limit is ${MAX_PICTURES}.`)
  }
  const listed = paths
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((path) => ({ name: relative(folder.path, path).replaceAll(sep, '/'), path, width: null, height: null }))
  const { images, warnings } = await checkImages(listed, { chosen: null, fallbacks: [] }, () => {})
  const db = openDatabase(request.workspace)
  try {
    const write = (): number => {
      const datasetId = datasetOf(db, folder.path, request.name?.trim())
      writeImages(db, datasetId, images)
      refreshFingerprint(db, datasetId)
      return datasetId
    }
    return { datasetId: db.transaction(write).immediate(), warnings }
  } finally {
    db.close()
  }
}

function datasetOf(db: Database, folder: string, chosenName: string | undefined): number {
  const datasets = db
    .prepare<[], { id: number; name: string; folder: string | null }>('SELECT id, name, folder FROM datasets')
    .all()
  const opened = datasets.find((dataset) => dataset.folder === folder && (!chosenName || dataset.name === chosenName))
  if (opened) return opened.id
  const name = chosenName || basename(folder)
  if (datasets.some((dataset) => dataset.name === name)) {
    throw new InputError(`A dataset named "${name}" exists. Give this one another name.`)
  }
  return Number(db.prepare('INSERT INTO datasets (name, folder) VALUES (?, ?)').run(name, folder).lastInsertRowid)
}

import { hash } from 'node:crypto'
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { ImageId } from '../../contract/traces.ts'
import { InputError, messageOf } from '../../core/errors.ts'
import { partsOf } from '../../core/geometry/image-address.ts'
import type { Images } from '../models/vision/images.ts'
import type { Database } from '../store/database.ts'
import { workspaceOf } from '../store/database.ts'
import { groundedImages } from '../store/groundings.ts'
import { imagePathOf } from '../store/samples.ts'
import { isFile } from './find-images.ts'

/** Copies that no kept grounding shows outlive a restart, so that a page still opens, but must not pile up. */
const DROPPED_KEPT = 20

function droppedFolder(workspace: string): string {
  return join(workspace, 'dropped')
}

/** A changed image's is an address, which only `decode` reads. Null when the file is missing. */
export function imagePath(db: Database, id: ImageId): string | null {
  const path = typeof id === 'string' ? join(droppedFolder(workspaceOf(db)), id) : imagePathOf(db, id)
  return path && isFile(partsOf(path).file) ? path : null
}

export function existingImagePath(db: Database, id: ImageId): string {
  const path = imagePath(db, id)
  if (path) return path
  if (typeof id === 'string') throw new InputError('This image is no longer in the workspace. Drop it again.')
  throw new InputError('This image is missing.', { code: 'image-missing' })
}

/** Copies a dropped file into the workspace, if it is an image. */
export async function keepDropped({ db, images }: { db: Database; images: Images }, file: File): Promise<string> {
  const bytes = await file.bytes()
  const id = hash('sha256', bytes)
  const folder = droppedFolder(workspaceOf(db))
  const path = join(folder, id)
  await mkdir(folder, { recursive: true })
  await writeFile(path, bytes)
  try {
    await images.inspect(path)
  } catch (error) {
    await rm(path, { force: true })
    throw new InputError(messageOf(error).replace(path, () => file.name))
  }
  const grounded = groundedImages(db)
  const spare = (await readdir(folder)).filter((name) => !grounded.has(name))
  const copies = await Promise.all(
    spare.map(async (name) => ({ name, time: (await stat(join(folder, name))).mtimeMs })),
  )
  for (const { name } of copies.sort((a, b) => b.time - a.time).slice(DROPPED_KEPT)) {
    await rm(join(folder, name), { force: true })
  }
  return id
}

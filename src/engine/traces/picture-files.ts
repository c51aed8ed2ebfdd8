import { hash } from 'node:crypto'
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { PictureId } from '../../contract/traces.ts'
import { InputError, messageOf } from '../../core/errors.ts'
import { isFile } from '../datasets/find-images.ts'
import type { Services } from '../services.ts'

/** Copies outlive a restart, so that a page still opens, but must not pile up in the workspace. */
const DROPPED_KEPT = 20

function droppedFolder(workspace: string): string {
  return join(workspace, 'dropped')
}

/** Null when the file is missing. */
export function picturePath({ db, workspace }: Services, id: PictureId): string | null {
  const path =
    typeof id === 'string'
      ? join(droppedFolder(workspace), id)
      : db.prepare<[number], string | null>('SELECT path FROM images WHERE id = ?').pluck().get(id)
  return path && isFile(path) ? path : null
}

export function existingPicturePath(services: Services, id: PictureId): string {
  const path = picturePath(services, id)
  if (path) return path
  throw new InputError(
    typeof id === 'string'
      ? 'This picture is no longer in the workspace. Drop it again.'
      : 'This image is missing. Link its folder on the Datasets page.',
  )
}

/** Copies a dropped file into the workspace, if it is a picture. */
export async function keepDropped({ workspace, pictures }: Services, file: File): Promise<PictureId> {
  const bytes = await file.bytes()
  const id = hash('sha256', bytes)
  const folder = droppedFolder(workspace)
  const path = join(folder, id)
  await mkdir(folder, { recursive: true })
  await writeFile(path, bytes)
  try {
    await pictures.inspect(path)
  } catch (error) {
    await rm(path, { force: true })
    throw new InputError(messageOf(error).replace(path, () => file.name))
  }
  const copies = await Promise.all(
    (await readdir(folder)).map(async (name) => ({ name, time: (await stat(join(folder, name))).mtimeMs })),
  )
  for (const { name } of copies.sort((a, b) => b.time - a.time).slice(DROPPED_KEPT)) {
    await rm(join(folder, name), { force: true })
  }
  return id
}

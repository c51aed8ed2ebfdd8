import { randomUUID } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { realpath, rename, rm, stat } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { InputError, messageOf } from '../../core/errors.ts'
import { type Database, databaseFile } from '../store/database.ts'
import { datasetUsing } from '../store/source-files.ts'

/** Writes a file that the user named. A failure leaves the file that was there, and no database or dataset's file is replaced. */
export async function replaceFile(
  db: Database,
  path: string,
  content: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  const target = await realpath(path).catch(() => path)
  // Also its journal and its backups, which begin with its name.
  if (
    basename(target)
      .toLowerCase()
      .startsWith(basename(databaseFile('.')))
  )
    throw new InputError(`${path} belongs to a workspace's database. Choose another file.`)
  const old = await stat(path).catch(() => null)
  const dataset = old?.isFile() && datasetUsing(db, resolve(path), target)
  if (dataset) throw new InputError(`${path} is a source of the dataset "${dataset}". Choose another file.`)
  const unfinished = `${target}.${randomUUID().slice(0, 8)}.part`
  try {
    // A pipe or a device has nothing to keep.
    if (old && !old.isFile()) return await pipeline(content, createWriteStream(path))
    await pipeline(content, createWriteStream(unfinished, { mode: old?.mode ?? 0o666, flush: true }))
    await rename(unfinished, target)
  } catch (error) {
    await rm(unfinished, { force: true }).catch(() => {})
    throw new InputError(`Cannot save ${path}: ${messageOf(error).split(',')[0]}.`)
  }
}

import { statSync } from 'node:fs'
import { basename } from 'node:path'
import type { Services } from './services.ts'

export interface StampedFile {
  path: string
  /** Taken before the file was hashed. */
  stamp: string
}

/** It changes whenever the file is written or replaced. */
export function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path)
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`
  } catch {
    return 'unreadable'
  }
}

export function hasChanged({ path, stamp }: StampedFile): boolean {
  return stampOf(path) !== stamp
}

/** A call reads the file again, and is stored under the hash from before. It fails unless both were of one picture. */
export async function whileUnchanged<Reply>(
  { vision }: Pick<Services, 'vision'>,
  picture: StampedFile,
  read: () => Promise<Reply>,
): Promise<Reply> {
  const replaced = (): Error => new Error(`The picture ${basename(picture.path)} was replaced while it was in use.`)
  if (hasChanged(picture)) throw replaced()
  const reply = await read()
  if (!hasChanged(picture)) return reply
  // The embedded models keep their encodings of a picture by its hash.
  vision.stop()
  throw replaced()
}

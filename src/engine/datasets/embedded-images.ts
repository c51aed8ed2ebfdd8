import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export function nameOfPacked(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex')
}

/** Unpacks images into the workspace, each once, under the hash of its bytes. */
export class EmbeddedImages {
  readonly #folder: string
  readonly #limit: number
  readonly #written: string[] = []

  /** Past `limit` new files, `keep` only says where an image would lie. */
  constructor(workspace: string, limit = Number.POSITIVE_INFINITY) {
    this.#folder = join(workspace, 'unpacked')
    this.#limit = limit
  }

  readonly keep = (bytes: Uint8Array): string => {
    const path = join(this.#folder, nameOfPacked(bytes))
    if (this.#written.length >= this.#limit || existsSync(path)) return path
    mkdirSync(this.#folder, { recursive: true })
    const partial = `${path}.${process.pid}.part`
    writeFileSync(partial, bytes)
    renameSync(partial, path)
    this.#written.push(path)
    return path
  }

  /** Removes what this import added. */
  discard(): void {
    for (const path of this.#written.splice(0)) rmSync(path, { force: true })
  }
}

import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import envPaths from 'env-paths'
import type { OnProgress, Progress } from '../../../contract/jobs.ts'
import { InputError, messageOf } from '../../../core/errors.ts'
import { withLock } from '../../store/file-lock.ts'
import {
  type CatalogueEntry,
  catalogue,
  entryOf,
  filesNeeded,
  type ModelFile,
  type ModelVariant,
  variantOf,
} from './catalogue.ts'
import { addressOf, download, sha256Of, sizeOf } from './download.ts'

export interface WeightsStatus {
  /** Nothing is left to download. */
  ready: boolean
  bytes: number
  bytesPresent: number
}

export function downloading(id: string, done: number, total: number): Progress {
  return { step: `Downloading ${id}`, done, total, download: id }
}

export function defaultModelsFolder(): string {
  return process.env.GROUNDSCOPE_MODELS || join(envPaths('groundscope', { suffix: '' }).cache, 'models')
}

/** The catalogue's files on disk, each at `FOLDER/MODEL_ID/NAME`. */
export class Weights {
  readonly #folder: () => string
  readonly #entries: readonly CatalogueEntry[]
  /** For a read-only folder, which takes no stamps. */
  readonly #checked = new Set<string>()

  constructor(folder: () => string, entries: readonly CatalogueEntry[] = catalogue) {
    this.#folder = folder
    this.#entries = entries
  }

  get folder(): string {
    return resolve(this.#folder())
  }

  folderOf(id: string): string {
    return join(this.folder, entryOf(id, this.#entries).id)
  }

  status(model: string | ModelVariant): WeightsStatus {
    const { id } = variantOf(model)
    const status = { ready: true, bytes: 0, bytesPresent: 0 }
    for (const file of filesNeeded(entryOf(id, this.#entries), variantOf(model))) {
      const path = join(this.folderOf(id), file.name)
      const complete = file.bytesEstimated ? existsSync(path) : sizeOf(path) === file.bytes
      status.ready &&= complete
      status.bytes += file.bytes
      status.bytesPresent += complete ? file.bytes : Math.min(file.bytes, sizeOf(`${path}.part`))
    }
    return status
  }

  /** Downloads what is missing, and checks the hash of every file that is new or has changed. */
  async ensure(model: string | ModelVariant, onProgress?: OnProgress, signal?: AbortSignal): Promise<void> {
    const { id } = variantOf(model)
    const entry = entryOf(id, this.#entries)
    const folder = this.folderOf(id)
    const report = (): void => {
      const { bytes, bytesPresent } = this.status(model)
      onProgress?.(downloading(id, bytesPresent, bytes))
    }
    for (const file of filesNeeded(entry, variantOf(model))) {
      const path = join(folder, file.name)
      if (!existsSync(path)) {
        createFolder(folder)
        await withLock(join(folder, '.lock'), () => this.#fetch(entry, file, path, report, signal), report, signal)
        report()
      }
      await this.#verify(file, path, signal)
    }
  }

  async #fetch(
    entry: CatalogueEntry,
    file: ModelFile,
    path: string,
    report: () => void,
    signal?: AbortSignal,
  ): Promise<void> {
    // Another process may have held the lock for this very file.
    if (existsSync(path)) return
    const address = addressOf(entry, file)
    const part = `${path}.part`
    await download(address, part, report, signal).catch((error) => {
      signal?.throwIfAborted()
      throw new Error(`${messageOf(error)} Try again, or get the file another way and save it as ${path}.`)
    })
    if ((await sha256Of(part, signal)) !== file.sha256) {
      rmSync(part)
      throw new Error(`${address.url} did not have the catalogue's hash, so the download was discarded. Try again.`)
    }
    renameSync(part, path)
    await this.#stamp(file, path)
  }

  async #verify(file: ModelFile, path: string, signal?: AbortSignal): Promise<void> {
    const stamp = stampOf(file, path)
    if (this.#checked.has(path + stamp)) return
    if (existsSync(`${path}.checked`) && readFileSync(`${path}.checked`, 'utf8') === stamp) return
    if ((await sha256Of(path, signal)) !== file.sha256)
      throw new InputError(
        `${path} does not have the catalogue's sha256, ${file.sha256}. Delete it to download it again.`,
      )
    await this.#stamp(file, path)
  }

  async #stamp(file: ModelFile, path: string): Promise<void> {
    const stamp = stampOf(file, path)
    this.#checked.add(path + stamp)
    await writeFile(`${path}.checked`, stamp).catch(() => {})
  }
}

function stampOf(file: ModelFile, path: string): string {
  const { size, mtimeMs } = statSync(path)
  return `${file.sha256} ${size} ${mtimeMs}`
}

export function createFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true })
  } catch (error) {
    throw new InputError(`Cannot store weights in ${folder} (${messageOf(error)}). Choose another models folder.`)
  }
}

import { existsSync, mkdirSync } from 'node:fs'
import { readFile, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import PQueue from 'p-queue'
import type { FetchedDataset } from '../../../contract/datasets.ts'
import type { OnProgress } from '../../../contract/jobs.ts'
import { messageOf } from '../../../core/errors.ts'
import { plural } from '../../../core/format.ts'
import { download, sha256Of } from '../../models/weights/download.ts'
import type { Database } from '../../store/database.ts'
import { workspaceOf } from '../../store/database.ts'
import { withLock } from '../../store/file-lock.ts'
import { nameOfPacked } from '../embedded-images.ts'
import { importDataset } from '../import-dataset.ts'
import { readFile as readDatasetFile } from '../read-file.ts'
import { annotationFiles, type FetchChoice, planFetch } from './sources.ts'

const DOWNLOADS_AT_ONCE = 8
/** So many failures in a row mean that the server is down, not that an image is gone. */
const MAX_FAILURES_IN_A_ROW = 16

export interface FetchRequest extends FetchChoice {
  name?: string | undefined
}

/** Downloads annotations and the images that they need, then imports them. Whole and partial files are reused. */
export async function fetchRefCoco(db: Database, request: FetchRequest, report: OnProgress): Promise<FetchedDataset> {
  const { benchmark, limit } = request
  const { annotationsUrl, imagesUrl } = planFetch(request)
  const folder = join(workspaceOf(db), 'downloads')
  const images = join(folder, 'train2014')
  const files = annotationFiles(request).map((file) => ({ ...file, path: join(folder, `${file.split}.json`) }))
  let failures: string[] = []

  const downloadAll = async (): Promise<void> => {
    for (const [done, { split, sha256, path }] of files.entries()) {
      report({ step: 'Downloading annotations', done, total: files.length })
      const isIntact = async (part: string): Promise<boolean> => (await sha256Of(part)) === sha256
      await obtain(`${annotationsUrl}/${encodeURIComponent(split)}.json`, path, isIntact)
    }
    // The import that follows gives any warnings.
    const reading = { report, keepImage: nameOfPacked, warn() {} }
    const read = await Promise.all(files.map(({ path }) => readDatasetFile(path, { format: 'minigpt4' }, reading)))
    const samples = read.flatMap((file) => file.samples.slice(0, limit))
    failures = await obtainImages([...new Set(samples.map(({ image }) => image))], imagesUrl, images, report)
  }
  mkdirSync(images, { recursive: true })
  const waiting = (): void => report({ step: 'Waiting for another download', done: 0, total: 1 })
  await withLock(join(folder, '.lock'), downloadAll, waiting)

  report({ step: 'Importing', done: 0, total: 1 })
  const paths = files.map(({ path }) => path)
  const name = request.name ?? benchmark
  const imported = await importDataset(db, { name, paths, images, limit }, report)
  const failed =
    failures.length > 0 && `${plural(failures.length, 'download')} failed. ${failures[0]} Fetch again to continue.`
  // The folder is Groundscope's own choice, so it cannot be the wrong one.
  const warnings = imported.warnings.filter((warning) => !warning.startsWith(images))
  return { ...imported, failedDownloads: failures.length, warnings: failed ? [failed, ...warnings] : warnings }
}

/** Returns why each failed download failed. */
async function obtainImages(names: string[], baseUrl: string, folder: string, report: OnProgress): Promise<string[]> {
  const failures: string[] = []
  let inARow = 0
  let done = 0
  const isJpeg = async (part: string): Promise<boolean> => (await readFile(part)).toString('hex', 0, 2) === 'ffd8'
  const obtainOne = async (name: string): Promise<void> => {
    const path = join(folder, name)
    try {
      if (inARow >= MAX_FAILURES_IN_A_ROW && !existsSync(path)) throw new Error('The server kept failing.')
      if (await obtain(`${baseUrl}/${name}`, path, isJpeg)) inARow = 0
    } catch (error) {
      failures.push(messageOf(error))
      inARow++
    }
    report({ step: 'Downloading images', done: ++done, total: names.length })
  }
  await new PQueue({ concurrency: DOWNLOADS_AT_ONCE }).addAll(names.map((name) => () => obtainOne(name)))
  return failures
}

/** A file has its final name only once it is whole. Returns whether it had to be downloaded. */
async function obtain(url: string, path: string, isIntact: (part: string) => Promise<boolean>): Promise<boolean> {
  if (existsSync(path)) return false
  const part = `${path}.part`
  await download({ url, headers: {} }, part, () => {})
  if (!(await isIntact(part))) {
    await rm(part)
    throw new Error(`${url} is not the expected file, so it was discarded.`)
  }
  await rename(part, path)
  return true
}

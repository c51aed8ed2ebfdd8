import { basename, dirname, join } from 'node:path'
import type { DatasetFormat } from '../../contract/data-formats.ts'
import { InputError } from '../../core/errors.ts'
import { examples } from '../../core/format.ts'
import { checkCount } from './files/read.ts'
import { listFiles } from './list-files.ts'
import { NotADatasetError, readFile } from './read-file.ts'
import type { Reading, ReadSample } from './read-sample.ts'

export interface DatasetSource {
  paths: string[]
  /** A folder to search for the pictures. */
  images?: string | undefined
  /** Recognised from each file unless given. */
  format?: DatasetFormat | undefined
}

export interface ReadDataset {
  samples: ReadSample[]
  formats: DatasetFormat[]
  /** The folders of the files that were read. */
  folders: string[]
  /** With the `instances.json` that the original release keeps its boxes in. */
  files: string[]
  warnings: string[]
}

export async function readDataset(
  { paths, format }: DatasetSource,
  { report, keepImage }: Omit<Reading, 'warn'>,
): Promise<ReadDataset> {
  const files = listFiles(paths, format)
  const warnings = new Set<string>()
  const reading: Reading = { report, keepImage, warn: (message) => void warnings.add(message) }
  const formats = new Set<DatasetFormat>()
  const skipped = new Map<string, Error>()
  const sources: string[] = []
  let samples: ReadSample[] = []
  for (const [done, { path, isOptional }] of files.entries()) {
    report({ step: `Reading ${basename(path)}`, done, total: files.length })
    try {
      const read = await readFile(path, format, reading)
      formats.add(read.format)
      sources.push(path, join(dirname(path), 'instances.json'))
      samples = samples.concat(read.samples)
      checkCount('This import', samples.length)
    } catch (error) {
      if (!isOptional || !(error instanceof NotADatasetError)) throw error
      skipped.set(basename(path), error)
    }
  }
  if (samples.length === 0) throw [...skipped.values()][0] ?? new InputError(`No expressions in ${paths.join(', ')}.`)
  if (skipped.size > 0) warnings.add(`Skipped, being in no dataset format: ${examples([...skipped.keys()])}.`)
  const folders = files.map(({ path }) => dirname(path))
  return { samples, formats: [...formats], folders, files: sources, warnings: [...warnings] }
}

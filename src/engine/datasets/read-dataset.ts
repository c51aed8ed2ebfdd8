import { basename, dirname, join } from 'node:path'
import type { DatasetFormat } from '../../contract/data-formats.ts'
import { InputError } from '../../core/errors.ts'
import { examples } from '../../core/format.ts'
import type { BenchmarkRule } from '../../core/geometry/benchmark-rule.ts'
import { checkFields } from '../../core/mapping/mapping.ts'
import { checkCount } from './files/read.ts'
import { listFiles } from './list-files.ts'
import { UnknownLayoutError } from './mapped/choose-layout.ts'
import { type FileChoice, readFile } from './read-file.ts'
import type { ReadContext, ReadSample } from './read-sample.ts'

export interface DatasetSource extends FileChoice {
  paths: string[]
  /** A folder to search for the images. */
  images?: string | undefined
}

export interface ReadDataset {
  samples: ReadSample[]
  formats: DatasetFormat[]
  /** The one that was asked for, or else the format's. Undefined where neither says. */
  rule: BenchmarkRule | undefined
  /** The folders of the files that were read. */
  folders: string[]
  /** With the `instances.json` that the original release keeps its boxes in. */
  files: string[]
  warnings: string[]
  /** Of some file, only the start was read. */
  isPartial: boolean
}

export async function readDataset(
  source: DatasetSource,
  { report, keepImage }: Omit<ReadContext, 'warn'>,
  isPreview = false,
): Promise<ReadDataset> {
  checkFields(source.map ?? {}, 'dataset')
  const files = listFiles(source.paths, source.format)
  const warnings = new Set<string>()
  const context: ReadContext = { report, keepImage, warn: (message) => void warnings.add(message) }
  const [formats, rules] = [new Set<DatasetFormat>(), new Set<BenchmarkRule | undefined>()]
  const skipped = new Map<string, Error>()
  const sources: string[] = []
  const parts: ReadSample[][] = []
  let [count, isPartial] = [0, false]
  for (const [done, { path, isOptional }] of files.entries()) {
    report({ step: `Reading ${basename(path)}`, done, total: files.length })
    try {
      const read = await readFile(path, source, context, isPreview)
      formats.add(read.format)
      rules.add(read.rule)
      isPartial ||= read.isPartial
      sources.push(path, join(dirname(path), 'instances.json'))
      parts.push(read.samples)
      count += read.samples.length
      checkCount('This import', count)
    } catch (error) {
      if (!isOptional || !(error instanceof UnknownLayoutError)) throw error
      skipped.set(basename(path), error)
    }
  }
  if (count === 0 && !isPartial)
    throw (
      [...skipped.values()][0] ??
      new InputError(`No expressions in ${source.paths.join(', ')}. ${[...warnings].join(' ')}`.trim())
    )
  if (skipped.size > 0) warnings.add(`Skipped, being in no dataset format: ${examples([...skipped.keys()])}.`)
  if (rules.size > 1 && !source.rule)
    warnings.add('These formats count by different rules, and a dataset has one. Choose it, or import them apart.')
  return {
    samples: parts.flat(),
    formats: [...formats],
    rule: source.rule ?? (rules.size === 1 ? [...rules][0] : undefined),
    folders: files.map(({ path }) => dirname(path)),
    files: sources,
    warnings: [...warnings],
    isPartial,
  }
}

import { readdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { OnProgress } from './data-child.ts'
import { readJsonRows } from './files/json.ts'
import { inspect } from './files/read.ts'
import { readOwn } from './formats/own.ts'
import type { DatasetSource } from './import-dataset.ts'
import type { ReadSample } from './read-sample.ts'

export interface ReadDataset {
  samples: ReadSample[]
  /** The folders of the files that were read. */
  folders: string[]
  warnings: string[]
}

export async function readDataset({ paths }: DatasetSource, _report: OnProgress): Promise<ReadDataset> {
  const files = paths
    .map((path) => resolve(path))
    .flatMap((path) =>
      inspect(path).isDirectory()
        ? readdirSync(path).flatMap((name) => (name.endsWith('.jsonl') ? [join(path, name)] : []))
        : [path],
    )
  return { samples: files.flatMap((file) => readOwn(readJsonRows(file))), folders: files.map(dirname), warnings: [] }
}

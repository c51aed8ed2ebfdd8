import { readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { DatasetFormat } from '../../contract/data-formats.ts'
import { InputError, messageOf } from '../../core/errors.ts'
import { containerOf, ENDINGS } from './files/open-file.ts'
import { inspect } from './files/read.ts'
import { containerOfFormat } from './read-file.ts'
import { resolveTypedPath } from './typed-path.ts'

export interface ListedFile {
  path: string
  /** Found in a folder, where files of other kinds may lie too. */
  isOptional: boolean
}

/** Reaches `snapshots/REVISION/data` in a Hugging Face cache. */
const SEARCH_DEPTH = 3
const REFS = /^g?refs\(.+\)\.(p|json)$/i

export function listFiles(paths: string[], format: DatasetFormat | undefined): ListedFile[] {
  const files = paths.flatMap((given): ListedFile[] => {
    const path = resolveTypedPath(given)
    const isFolder = inspect(path).isDirectory()
    if (!isFolder && basename(path) !== 'instances.json') return [{ path, isOptional: false }]
    const found = isFolder ? filesIn(path, format, SEARCH_DEPTH) : refsAmong(namesIn(dirname(path)), dirname(path))
    if (found.length > 0) return found.map((file) => ({ path: file, isOptional: true }))
    // Without refs beside it, it is plain COCO.
    if (!isFolder) return [{ path, isOptional: false }]
    throw new InputError(`${path} holds no dataset file (${ENDINGS}).`)
  })
  return [...new Map(files.map((file) => [file.path, file])).values()]
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !name.startsWith('.'))
      .sort()
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return []
    throw new InputError(`Cannot read ${folder}: ${messageOf(error)}`)
  }
}

/** Google's partition repeats the same expressions, so it is read only where it is alone or named. */
function refsAmong(names: string[], folder: string): string[] {
  const refs = names.filter((name) => REFS.test(name))
  const usual = refs.filter((name) => !name.includes('(google)'))
  return (usual.length > 0 ? usual : refs).map((name) => join(folder, name))
}

function filesIn(folder: string, format: DatasetFormat | undefined, depth: number): string[] {
  const names = namesIn(folder)
  const refs = refsAmong(names, folder)
  if (refs.length > 0) return refs
  const files = names.filter((name) => {
    // A .tsv or a workbook beside a dataset is a list of something else far more often than not.
    const container = /\.(tsv|xlsx)$/i.test(name) && format !== 'vlmevalkit' ? undefined : containerOf(name)
    return (
      container &&
      (!format || container === containerOfFormat(format) || (container === 'parquet' && format !== 'jsonl'))
    )
  })
  const paths = files.map((name) => join(folder, name))
  if (depth === 0 || files.some((name) => !/^dataset_infos?\.json$/.test(name))) return paths
  const folders = names.filter((name) => !name.includes('.') && name !== 'images')
  return folders.flatMap((name) => filesIn(join(folder, name), format, depth - 1))
}

import { readdirSync, statSync } from 'node:fs'
import { dirname, join, posix, resolve, win32 } from 'node:path'
import { InputError } from '../../core/errors.ts'
import { IMAGE_FILE } from '../../core/image-files.ts'
import { inspect } from './files/read.ts'
import { cocoIdOf, lastPart } from './image-names.ts'
import { resolveTypedPath } from './typed-path.ts'

export interface ImageFolder {
  path: string
  /** Levels of subfolders to search. */
  depth: number
}

/** Reaches `images/mscoco/images/train2014` from the top of the original release. */
const SEARCH_DEPTH = 4
/** Ends the search of a folder such as `/`. */
const MAX_FOLDERS = 20_000
/** For a name that has none. */
const USUAL_ENDINGS = ['.jpg', '.jpeg', '.png', '.webp']
const SPLIT = /^(train|val|test)/

export function chosenFolder(typed: string): ImageFolder {
  const path = resolveTypedPath(typed)
  if (!inspect(path).isDirectory()) throw new InputError(`${path} is not a folder.`)
  return { path, depth: SEARCH_DEPTH }
}

/** Where images lie when nobody says: beside the annotations, or in `images` there or one level up. */
export function foldersBeside(folders: string[]): ImageFolder[] {
  return [...new Set(folders)].flatMap((path) => [
    { path, depth: 0 },
    { path: join(path, 'images'), depth: SEARCH_DEPTH },
    ...(/annotations$/i.test(path) ? ['JPEGImages', 'images'] : []).map((name) => ({
      path: join(path, '..', name),
      depth: SEARCH_DEPTH,
    })),
    ...(/refcoco[+g]?$/i.test(path) ? [{ path: join(path, '..', 'images'), depth: SEARCH_DEPTH }] : []),
  ])
}

export function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false
  } catch {
    return false
  }
}

/** The path of each image that is found: by its name as written, else by its COCO id or its bare file name. */
export function findImages(names: string[], folders: ImageFolder[]): Map<string, string> {
  const found = new Map<string, string>()
  const namesakes = Map.groupBy(names, looseKey)
  for (const folder of folders) {
    let index: Map<string, string[]> | undefined
    for (const name of names.filter((name) => !found.has(name))) {
      let path: string | undefined = resolve(folder.path, name)
      if (!isFile(path)) {
        index ??= Map.groupBy(imagesIn(folder), looseKey)
        const endings = IMAGE_FILE.test(name) ? [''] : ['', ...USUAL_ENDINGS]
        const files = [...new Set(endings.flatMap((ending) => index?.get(looseKey(name + ending)) ?? []))].filter(
          (file) => !isInOtherFolder(name, file, folder),
        )
        // `cats/1.jpg` must never be taken for `dogs/1.jpg`.
        const isCertain = namesakes.get(looseKey(name))?.length === 1 && (files.length === 1 || cocoIdOf(name) !== null)
        path = isCertain ? files[0] : files.find((file) => folded(file).endsWith(`/${folded(name)}`))
      }
      if (path) found.set(name, path)
    }
  }
  return found
}

/**
 * `val/1.jpg` is not `train/1.jpg`. A file at the top of the searched folder may be it, unless that folder is itself a
 * split of another name. An absolute name's folders are those of another machine, and a COCO id is unique.
 */
function isInOtherFolder(name: string, file: string, top: ImageFolder): boolean {
  if (cocoIdOf(name) !== null) return false
  const [written, actual] = [name, file].map((path) => posix.basename(posix.dirname(folded(path)))) as [string, string]
  if (written === '.' || written === actual) return false
  if (SPLIT.test(written) && SPLIT.test(actual)) return true
  return !win32.isAbsolute(name) && dirname(file) !== top.path && !folded(file).includes(`/${written}/`)
}

function folded(path: string): string {
  return path.replaceAll('\\', '/').normalize().toLowerCase()
}

function looseKey(name: string): string {
  return String(cocoIdOf(name) ?? folded(lastPart(name)))
}

export function imagesIn(top: ImageFolder): string[] {
  const images: string[] = []
  const queue = [top]
  for (const { path, depth } of queue) {
    try {
      for (const entry of readdirSync(path, { withFileTypes: true })) {
        if (entry.name.startsWith('.')) continue
        if (IMAGE_FILE.test(entry.name)) images.push(join(path, entry.name))
        else if (depth > 0 && !entry.isFile() && queue.length < MAX_FOLDERS) {
          queue.push({ path: join(path, entry.name), depth: depth - 1 })
        }
      }
    } catch {
      // An absent or forbidden folder holds no images.
    }
  }
  return images
}

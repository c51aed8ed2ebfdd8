import { hash as digest } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import PQueue from 'p-queue'
import type { OnProgress } from '../../contract/jobs.ts'
import { examples, formatCount, plural } from '../../core/format.ts'
import { uprightSize } from '../models/vision/pixels/decode.ts'
import type { DatasetImage } from '../store/imported-rows.ts'
import { findImages, type ImageFolder, isFile } from './find-images.ts'

export interface CheckedImages {
  images: DatasetImage[]
  warnings: string[]
  /** The warning, also among the others, that the chosen folder holds none of the images. */
  wrongFolder: string | null
}

export interface ImageSearch {
  /** The folder that the user named, if any. It outranks a path that an image already has. */
  chosen: ImageFolder | null
  fallbacks: ImageFolder[]
}

/** Finds each image's file, and learns its size and hash or compares them with those that are known. */
export async function checkImages(
  listed: DatasetImage[],
  { chosen, fallbacks }: ImageSearch,
  report: OnProgress,
): Promise<CheckedImages> {
  report({ step: 'Finding images', done: 0, total: listed.length })
  const names = listed.map(({ name }) => name)
  const inChosen = findImages(names, chosen ? [chosen] : [])
  const nearby = findImages(names, inChosen.size < names.length ? fallbacks : [])
  const resized: string[] = []
  const replaced: string[] = []
  const unreadable: string[] = []
  let done = 0

  const check = async (image: DatasetImage): Promise<DatasetImage> => {
    const known = image.path && isFile(image.path) ? image.path : undefined
    const path = inChosen.get(image.name) ?? known ?? nearby.get(image.name) ?? null
    const size = path ? await uprightSize(path) : null
    if (++done % 200 === 0) report({ step: 'Checking images', done, total: listed.length })
    if (path && !size) unreadable.push(image.name)
    const { width = null, height = null } = image.width && image.height ? image : (size ?? {})
    const fits = size?.width === width && size.height === height
    if (size && !fits) {
      resized.push(`${image.name} is ${size.width} x ${size.height}, not ${width} x ${height}`)
    }
    const hash = path && fits ? digest('sha256', await readFile(path)) : null
    if (hash && image.hash && hash !== image.hash) replaced.push(image.name)
    return { name: image.name, path, width, height, hash: image.hash ?? hash }
  }
  const images = await new PQueue({ concurrency: 8 }).addAll(listed.map((image) => () => check(image)))

  const warnings: string[] = []
  const missing = images.filter(({ path }) => !path).map(({ name }) => name)
  const wrongFolder =
    chosen && inChosen.size === 0
      ? `${chosen.path} holds none of the images, such as ${names[0]}. Is it the wrong folder?`
      : null
  if (wrongFolder) warnings.push(wrongFolder)
  else if (missing.length > 0) {
    warnings.push(
      `${formatCount(missing.length)} of ${plural(names.length, 'image')} not found (${examples(missing, 1)}). Link their folder to see and run them.`,
    )
  }
  if (resized.length > 0) {
    warnings.push(
      `The size of ${plural(resized.length, 'image')} differs from the annotation (${examples(resized.sort(), 1)}). Boxes and scores will be wrong on resized or rotated copies: link the originals.`,
    )
  }
  if (replaced.length > 0) {
    warnings.push(
      `The file of ${plural(replaced.length, 'image')} was replaced by another of the same size (${examples(replaced.sort())}). Its boxes, results and tags are for the earlier one.`,
    )
  }
  if (unreadable.length > 0) {
    const advice = unreadable.some((name) => /\.hei[cf]$/i.test(name)) ? ' Export HEIC photographs as JPEG.' : ''
    warnings.push(
      `${plural(unreadable.length, 'image')} cannot be read (${examples(unreadable.sort())}). Only their own samples will fail.${advice}`,
    )
  }
  return { images, warnings, wrongFolder }
}

import type { OnProgress } from '../../../contract/jobs.ts'
import type { Size } from '../../../core/geometry/box.ts'
import { decode, toSharp } from '../../models/vision/pixels/decode.ts'

export interface PageImage {
  dataUrl: string
  /** Of the file, in whose pixels the boxes are. */
  size: Size
}

const LONGEST_SIDE = 640
const SHORTEST_SIDE = 64
const QUALITY = 70

/** Encoded anew, so that nothing of the file's metadata, such as a place, comes along. */
async function encode(path: string, mostBytes: number): Promise<PageImage> {
  const pixels = await decode(path)
  for (let side = LONGEST_SIDE; ; side = Math.round(side * 0.8)) {
    const small = toSharp(pixels).resize(side, side, { fit: 'inside', withoutEnlargement: true })
    const dataUrl = `data:image/jpeg;base64,${(await small.jpeg({ quality: QUALITY }).toBuffer()).toString('base64')}`
    if (dataUrl.length <= mostBytes || side < SHORTEST_SIDE)
      return { dataUrl, size: { width: pixels.width, height: pixels.height } }
  }
}

/** By id, and within `mostBytes` together. One that cannot be read is left out. */
export async function pageImages(
  paths: ReadonlyMap<number, string>,
  mostBytes: number,
  report: OnProgress,
): Promise<Map<number, PageImage>> {
  const images = new Map<number, PageImage>()
  let left = mostBytes
  for (const [done, [id, path]] of [...paths].entries()) {
    report({ step: 'Adding images', done, total: paths.size })
    const image = await encode(path, left / (paths.size - done)).catch(() => null)
    if (image) images.set(id, image)
    left -= image?.dataUrl.length ?? 0
  }
  return images
}

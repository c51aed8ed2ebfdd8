import { stat } from 'node:fs/promises'
import { LRUCache } from 'lru-cache'
import { type Box, clip, type Size, shifted } from '../../../../core/geometry/box.ts'
import { partsOf } from '../../../../core/geometry/image-address.ts'
import type { ImageView, Mark } from '../../../../core/pipeline/ports.ts'
import type { Image } from '../calls.ts'
import { decode, type Pixels, pixelsOf, toSharp } from './decode.ts'
import { drawNumbers } from './numbers.ts'
import { drawTags, marginOf } from './tags.ts'

const FRAME_GREY = 48
const RED = [255, 0, 0]
/** The least that sharp accepts; a weaker blur cannot be seen. */
const MIN_SIGMA = 0.3

/** Makes views of images. The last few stay decoded and blurred, since each has several candidates to show. */
export class Views {
  readonly #recent: LRUCache<string, Pixels, () => Promise<Pixels>>

  constructor(bytes = 320_000_000) {
    this.#recent = new LRUCache({
      max: 96,
      maxSize: bytes,
      // An image too large to stay is still kept until the next.
      sizeCalculation: ({ data }) => Math.min(data.length, bytes),
      fetchMethod: (_key, _stale, { context }) => context(),
      // Work that is pushed out of the cache half done still has a caller.
      ignoreFetchAbort: true,
    })
  }

  /** The result may be shared, and must not be changed. */
  async of(path: string, view: ImageView): Promise<Pixels> {
    const { size, mtimeMs } = await stat(partsOf(path).file).catch(() => ({ size: 0, mtimeMs: 0 }))
    const key = `${path} ${size} ${mtimeMs}`
    const image = await this.#recent.forceFetch(key, { context: () => decode(path) })
    switch (view.kind) {
      case 'whole':
        return image
      case 'crop':
        return crop(image, wholePixels(view.box, image))
      case 'numbered':
        return drawNumbers(
          image,
          view.boxes.map((box) => wholePixels(box, image)),
        )
      case 'tagged':
        return tagged(image, view.marks)
      case 'marked': {
        const { box, blurSigma, outlineWidth } = view
        const blurred = await this.#recent.forceFetch(`${key} ${blurSigma}`, {
          context: () => blur(image, blurSigma),
        })
        return mark(image, blurred, wholePixels(box, image), Math.round(outlineWidth))
      }
    }
  }
}

async function blur(image: Pixels, sigma: number): Promise<Pixels> {
  // By default sharp cuts the Gaussian off at a fifth of its height, which blurs less than the sigma says.
  return sigma < MIN_SIGMA ? image : pixelsOf(toSharp(image).blur({ sigma, minAmplitude: 0.01 }))
}

/** Inside the image, and at least one pixel. */
function wholePixels(box: Box, size: Size): Box {
  const { x1, y1, x2, y2 } = clip(box, size)
  const left = Math.min(Math.round(x1), size.width - 1)
  const top = Math.min(Math.round(y1), size.height - 1)
  return { x1: left, y1: top, x2: Math.max(Math.round(x2), left + 1), y2: Math.max(Math.round(y2), top + 1) }
}

/** What a detector is to see. */
export async function pixelsFor({ path, region }: Image): Promise<Pixels> {
  const image = await decode(path)
  return region ? crop(image, wholePixels(region, image)) : image
}

function tagged(image: Pixels, marks: Mark[]): Pixels {
  const margin = marginOf(image)
  const canvas = { width: image.width + 2 * margin, height: image.height + 2 * margin }
  const moved = marks.map(({ number, box }) => ({ number, box: shifted(wholePixels(box, image), margin, margin) }))
  return drawTags(pad(image, canvas, margin, margin, FRAME_GREY), moved, margin)
}

function crop(image: Pixels, box: Box): Pixels {
  const [width, height] = [box.x2 - box.x1, box.y2 - box.y1]
  const cropped = { width, height, data: new Uint8Array(width * height * 3) }
  copy(image, box, cropped, 0, 0)
  return cropped
}

/** The image on a larger grey canvas. */
export function pad(image: Pixels, canvas: Size, left: number, top: number, grey: number): Pixels {
  const padded = { ...canvas, data: new Uint8Array(canvas.width * canvas.height * 3).fill(grey) }
  copy(image, { x1: 0, y1: 0, x2: image.width, y2: image.height }, padded, left, top)
  return padded
}

/** Copies a region of `source` to `target`, with its top left corner at (`left`, `top`). */
function copy(source: Pixels, { x1, y1, x2, y2 }: Box, target: Pixels, left: number, top: number): void {
  for (let y = y1; y < y2; y++) {
    const row = source.data.subarray((y * source.width + x1) * 3, (y * source.width + x2) * 3)
    target.data.set(row, ((top + y - y1) * target.width + left) * 3)
  }
}

/** The outline lies inside the box, so that it shows where the box touches the image's edge. */
function mark(image: Pixels, blurred: Pixels, box: Box, outline: number): Pixels {
  const marked = { ...blurred, data: new Uint8Array(blurred.data) }
  copy(image, box, marked, box.x1, box.y1)
  for (let y = box.y1; y < box.y2; y++)
    for (let x = box.x1; x < box.x2; x++)
      if (Math.min(x - box.x1, y - box.y1, box.x2 - 1 - x, box.y2 - 1 - y) < outline)
        marked.data.set(RED, (y * marked.width + x) * 3)
  return marked
}

import { readFile, stat } from 'node:fs/promises'
import sharp, { type Sharp } from 'sharp'
import { InputError, messageOf } from '../../../../core/errors.ts'
import type { Size } from '../../../../core/geometry/box.ts'

const MAX_PIXELS = 100_000_000
const MAX_BYTES = 500_000_000

/** Rows of red, green and blue bytes. */
export interface Pixels extends Size {
  data: Uint8Array
}

export async function readPictureFile(path: string): Promise<Buffer> {
  try {
    if ((await stat(path)).size > MAX_BYTES) throw new Error(`it is over the limit of ${MAX_BYTES / 1e6} MB`)
    return await readFile(path)
  } catch (error) {
    throw unreadable(path, (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'there is no such file' : error)
  }
}

/** The one way from a file to pixels, for viewer and models alike: upright, 8-bit sRGB, transparency on white. */
export async function decode(path: string): Promise<Pixels> {
  const file = await readPictureFile(path)
  try {
    // Warnings pass, since cameras and COCO have slightly irregular JPEGs; a cut-off file does not.
    const image = sharp(file, { autoOrient: true, failOn: 'error', limitInputPixels: false })
    const { width, height } = await image.metadata()
    if (width * height > MAX_PIXELS)
      throw new Error(`at ${width} x ${height} it is over the limit of ${MAX_PIXELS / 1e6} megapixels`)
    return await pixelsOf(image.flatten({ background: '#fff' }).toColourspace('srgb'))
  } catch (error) {
    throw unreadable(path, error)
  }
}

export async function pixelsOf(image: Sharp): Promise<Pixels> {
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true })
  return { data, width: info.width, height: info.height }
}

export function toSharp({ data, width, height }: Pixels): Sharp {
  return sharp(data, { raw: { width, height, channels: 3 } })
}

function unreadable(path: string, cause: unknown): InputError {
  return new InputError(`Cannot read the image ${path}: ${messageOf(cause).split('\n')[0]}.`)
}

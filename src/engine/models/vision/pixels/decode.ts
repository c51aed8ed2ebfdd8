import { createReadStream } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import sharp, { type Sharp } from 'sharp'
import { InputError, messageOf } from '../../../../core/errors.ts'
import type { Size } from '../../../../core/geometry/box.ts'
import { partsOf } from '../../../../core/geometry/image-address.ts'
import { BMP_HEADER_BYTES, readBmp, sizeOfBmp } from './bmp.ts'
import { derive } from './derive.ts'
import { withByteLevels } from './levels.ts'

const MAX_PIXELS = 100_000_000
const MAX_BYTES = 500_000_000

const HEIC_BRAND = /^ftyphe[iv]/
const HEIC =
  'it is a HEIC photograph, for which Groundscope has no decoder. Export it as JPEG from your photo app, or run "heif-convert IN.heic OUT.jpg"'
const UNKNOWN_FORMAT =
  'it has an unsupported image format, or is damaged. Save it as JPEG, PNG, WebP, GIF, AVIF, BMP or a TIFF of at most 32 bits a channel'

/** Rows of red, green and blue bytes. */
export interface Pixels extends Size {
  data: Uint8Array
}

export async function readImageFile(path: string): Promise<Buffer> {
  try {
    if ((await stat(path)).size > MAX_BYTES) throw new Error(`it is over the limit of ${MAX_BYTES / 1e6} MB`)
    return await readFile(path)
  } catch (error) {
    throw unreadable(path, (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'there is no such file' : error)
  }
}

/** The one way from a file to pixels, for viewer and models alike: upright, 8-bit sRGB, transparency on white. */
export async function decode(address: string): Promise<Pixels> {
  const { file: path, transforms } = partsOf(address)
  const file = await readImageFile(path)
  try {
    const image = await pixelsOf((await imageIn(file)).flatten({ background: '#fff' }).toColourspace('srgb'))
    return transforms.reduce(derive, image)
  } catch (error) {
    throw unreadable(path, error)
  }
}

async function imageIn(file: Buffer): Promise<Sharp> {
  const bmp = sizeOfBmp(file)
  if (bmp) return sharp(readBmp(file, withinLimit(bmp)), { raw: { ...bmp, channels: 4 } })
  // Warnings pass, since cameras and COCO have slightly irregular JPEGs; a cut-off file does not.
  const image = sharp(file, { autoOrient: true, failOn: 'error', limitInputPixels: false })
  const metadata = await image.metadata().catch((error) => {
    if (HEIC_BRAND.test(file.toString('latin1', 4, 12))) throw new Error(HEIC)
    if (/unsupported image format|tiff2vips/.test(messageOf(error))) throw new Error(UNKNOWN_FORMAT)
    throw error
  })
  if (metadata.compression === 'hevc') throw new Error(HEIC)
  return withByteLevels(image, withinLimit(metadata))
}

function withinLimit<Sized extends Size>(size: Sized): Sized {
  if (size.width * size.height <= MAX_PIXELS) return size
  throw new Error(`at ${size.width} x ${size.height} it is over the limit of ${MAX_PIXELS / 1e6} megapixels`)
}

/** From the file's header alone. Null for a file that `decode` is sure to refuse. */
export async function uprightSize(path: string): Promise<Size | null> {
  try {
    const { autoOrient, compression } = await sharp(path).metadata()
    return compression === 'hevc' ? null : autoOrient
  } catch {
    return buffer(createReadStream(path, { end: BMP_HEADER_BYTES })).then(sizeOfBmp, () => null)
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

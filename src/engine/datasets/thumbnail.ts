import { decode, toSharp } from '../models/vision/pixels/decode.ts'

const SIDE = 420

/** A small JPEG in base64, for an image that is not stored yet. Null where it is missing or cannot be read. */
export async function thumbnailOf(path: string | null | undefined): Promise<string | null> {
  try {
    const small = path ? toSharp(await decode(path)).resize(SIDE, SIDE, { fit: 'inside' }) : null
    return (await small?.jpeg().toBuffer())?.toString('base64') ?? null
  } catch {
    return null
  }
}

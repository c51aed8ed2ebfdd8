import type { Size } from '../../../../core/geometry/box.ts'

/** The file's header and the shortest of the image's headers that Windows writes. */
export const BMP_HEADER_BYTES = 54
const [PLAIN, WITH_MASKS] = [0, 3]
const PLAIN_MASKS: Record<number, number[]> = { 16: [0x7c00, 0x3e0, 0x1f, 0], 24: [0xff0000, 0xff00, 0xff, 0] }

/** Null for any other kind of file. */
export function sizeOfBmp(file: Buffer): Size | null {
  if (file.length < BMP_HEADER_BYTES || file.toString('latin1', 0, 2) !== 'BM') return null
  if (![40, 52, 56, 108, 124].includes(file.readUInt32LE(14))) return null
  return { width: Math.abs(file.readInt32LE(18)), height: Math.abs(file.readInt32LE(22)) }
}

/** Rows of red, green, blue and alpha. sharp has no reader for this format. */
export function readBmp(file: Buffer, { width, height }: Size): Uint8Array {
  const [start, bits, compression] = [file.readUInt32LE(10), file.readUInt16LE(28), file.readUInt32LE(30)]
  if (![PLAIN, WITH_MASKS].includes(compression) || ![1, 4, 8, 16, 24, 32].includes(bits))
    throw new Error('it is a compressed or unusual BMP. Save it as PNG, and open that')
  const stride = Math.ceil((width * bits) / 32) * 4
  if (width * height === 0 || start + stride * height > file.length) throw new Error('this BMP is empty or cut off')
  const paint = bits <= 8 ? fromPalette(file, bits, start) : fromMasks(file, bits, compression)
  const isTopFirst = file.readInt32LE(22) < 0
  const pixels = new Uint8Array(width * height * 4).fill(255)
  for (let y = 0; y < height; y++) {
    const row = start + (isTopFirst ? y : height - 1 - y) * stride
    for (let x = 0; x < width; x++) paint(row, x, pixels, (y * width + x) * 4)
  }
  return pixels
}

type Paint = (row: number, x: number, pixels: Uint8Array, at: number) => void

function fromPalette(file: Buffer, bits: number, end: number): Paint {
  const palette = file.subarray(14 + file.readUInt32LE(14), end)
  return (row, x, pixels, at) => {
    const index = (file.readUInt8(row + ((x * bits) >> 3)) >> (8 - bits - ((x * bits) % 8))) % 2 ** bits
    if (index * 4 >= palette.length) throw new Error('this BMP uses a colour that its palette lacks')
    for (let channel = 0; channel < 3; channel++) pixels[at + channel] = palette[index * 4 + 2 - channel] as number
  }
}

function fromMasks(file: Buffer, bits: number, compression: number): Paint {
  const stated = Array.from({ length: file.readUInt32LE(14) >= 56 ? 4 : 3 }, (_, channel) => 54 + channel * 4)
  const masks = compression === PLAIN ? PLAIN_MASKS[Math.min(bits, 24)] : stated.map((at) => file.readUInt32LE(at))
  return (row, x, pixels, at) => {
    const value = file.readUIntLE(row + (x * bits) / 8, bits / 8)
    masks?.forEach((mask, channel) => {
      if (mask) pixels[at + channel] = Math.round((((value & mask) >>> 0) / mask) * 255)
    })
  }
}

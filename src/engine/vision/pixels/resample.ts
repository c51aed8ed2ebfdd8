import type { Size } from '../../../core/geometry/box.ts'
import type { Pixels } from './decode.ts'
import type { Kernel } from './kernels.ts'

const FRACTION_BITS = 22
const HALF = 1 << (FRACTION_BITS - 1)

interface FixedTaps {
  first: number
  weights: Int32Array
}

/** Resizes with Pillow's arithmetic, to the byte. sharp has none of the kernels that the models were published with. */
export function resample(source: Pixels, { width, height }: Size, kernel: Kernel): Pixels {
  const wide = source.width === width ? source : resampleRows(source, tapsOf(source.width, width, kernel))
  return source.height === height ? wide : resampleColumns(wide, tapsOf(source.height, height, kernel))
}

/** Levels from 0 to 255 that are not rounded. */
export interface FinePixels extends Size {
  data: Float32Array
}

/** For reference code that resizes in floating point. */
export function resampleFinely(source: Pixels, { width, height }: Size, kernel: Kernel): FinePixels {
  const wide = resampleAxis(source.data, source.width, width, 3, kernel)
  return { width, height, data: resampleAxis(wide, source.height, height, width * 3, kernel) }
}

/** Neighbours along the axis are `step` values apart. */
function resampleAxis(data: ArrayLike<number>, from: number, to: number, step: number, kernel: Kernel): Float32Array {
  const taps = tapsOf(from, to, kernel)
  const out = new Float32Array((data.length / from) * to)
  for (let line = 0, target = 0; line < data.length; line += from * step)
    for (const { first, weights } of taps)
      for (let offset = 0; offset < step; offset++) {
        let sum = 0
        for (let tap = 0, at = line + first * step + offset; tap < weights.length; tap++, at += step)
          sum += (data[at] as number) * (weights[tap] as number)
        out[target++] = sum / 2 ** FRACTION_BITS
      }
  return out
}

export function square(side: number): Size {
  return { width: side, height: side }
}

/** The same shape, with its longer side at `side`. */
export function fitWithin({ width, height }: Size, side: number): Size {
  const scale = side / Math.max(width, height)
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) }
}

function tapsOf(from: number, to: number, kernel: Kernel): FixedTaps[] {
  return Array.from({ length: to }, (_, index) => {
    const { first, weights } = kernel(((index + 0.5) * from) / to, from / to, from)
    const scale = 2 ** FRACTION_BITS / weights.reduce((sum, weight) => sum + weight)
    return { first, weights: new Int32Array(weights.map((weight) => weight * scale + Math.sign(weight) / 2)) }
  })
}

function resampleRows({ data, width, height }: Pixels, columns: FixedTaps[]): Pixels {
  const out = new Uint8ClampedArray(columns.length * height * 3)
  for (let y = 0, to = 0; y < height; y++)
    for (const { first, weights } of columns) {
      let red = HALF
      let green = HALF
      let blue = HALF
      for (let tap = 0, at = (y * width + first) * 3; tap < weights.length; tap++) {
        const weight = weights[tap] as number
        red = (red + Math.imul(data[at++] as number, weight)) | 0
        green = (green + Math.imul(data[at++] as number, weight)) | 0
        blue = (blue + Math.imul(data[at++] as number, weight)) | 0
      }
      out[to++] = red >> FRACTION_BITS
      out[to++] = green >> FRACTION_BITS
      out[to++] = blue >> FRACTION_BITS
    }
  return { data: new Uint8Array(out.buffer), width: columns.length, height }
}

function resampleColumns({ data, width }: Pixels, rows: FixedTaps[]): Pixels {
  const stride = width * 3
  const out = new Uint8ClampedArray(stride * rows.length)
  for (const [y, { first, weights }] of rows.entries()) {
    const source = data.subarray(first * stride)
    const target = out.subarray(y * stride, (y + 1) * stride)
    if (weights.length === 4) blendFourRows(source, weights, target)
    else blendRows(source, weights, target)
  }
  return { data: new Uint8Array(out.buffer), width, height: rows.length }
}

function blendRows(source: Uint8Array, weights: Int32Array, target: Uint8ClampedArray): void {
  for (let x = 0; x < target.length; x++) {
    let sum = HALF
    for (let tap = 0, at = x; tap < weights.length; tap++, at += target.length)
      sum = (sum + Math.imul(source[at] as number, weights[tap] as number)) | 0
    target[x] = sum >> FRACTION_BITS
  }
}

/** The same unrolled, for a bicubic enlargement, which nearly every picture gets. */
function blendFourRows(source: Uint8Array, weights: Int32Array, target: Uint8ClampedArray): void {
  const [a = 0, b = 0, c = 0, d = 0] = weights
  const stride = target.length
  for (let x = 0; x < stride; x++) {
    const upper = Math.imul(source[x] as number, a) + Math.imul(source[x + stride] as number, b)
    const lower = Math.imul(source[x + 2 * stride] as number, c) + Math.imul(source[x + 3 * stride] as number, d)
    target[x] = (HALF + upper + lower) >> FRACTION_BITS
  }
}

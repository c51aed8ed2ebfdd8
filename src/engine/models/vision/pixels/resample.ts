import type { Size } from '../../../../core/geometry/box.ts'
import { runKernel } from '../runtime/wasm.ts'
import type { Pixels } from './decode.ts'
import type { Kernel, Taps } from './kernels.ts'

const FRACTION_BITS = 22

/** Resizes with Pillow's arithmetic, to the byte. sharp has none of the kernels that the models were published with. */
export function resample(source: Pixels, { width, height }: Size, kernel: Kernel): Pixels {
  const wide = resampleAxis(source.data, source.width, width, 3, kernel)
  return { width, height, data: resampleAxis(wide, source.height, height, width * 3, kernel) }
}

/** Neighbours along the axis are `step` values apart. */
function resampleAxis(data: Uint8Array, from: number, to: number, step: number, kernel: Kernel): Uint8Array {
  if (from === to) return data
  const taps = tapsOf(from, to, kernel).flatMap(({ first, weights }) => [first, weights.length, ...weights])
  const lines = data.length / from / step
  return new Uint8Array(
    runKernel('resampleAxis', [data, new Int32Array(taps)], lines * to * step, [lines, from, to, step]),
  )
}

/** Levels from 0 to 255 that are not rounded. */
export interface FinePixels extends Size {
  data: Float32Array
}

/** For reference code that resizes in floating point. */
export function resampleFinely(source: Pixels, { width, height }: Size, kernel: Kernel): FinePixels {
  const wide = fineAxis(source.data, source.width, width, 3, kernel)
  return { width, height, data: fineAxis(wide, source.height, height, width * 3, kernel) }
}

function fineAxis(data: ArrayLike<number>, from: number, to: number, step: number, kernel: Kernel): Float32Array {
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

/** The same shape, with its longer side at `side`. */
export function fitWithin({ width, height }: Size, side: number): Size {
  const scale = side / Math.max(width, height)
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) }
}

/** With whole weights that sum to 2 ** FRACTION_BITS. */
function tapsOf(from: number, to: number, kernel: Kernel): Taps[] {
  return Array.from({ length: to }, (_, index) => {
    const { first, weights } = kernel(((index + 0.5) * from) / to, from / to, from)
    const scale = 2 ** FRACTION_BITS / weights.reduce((sum, weight) => sum + weight)
    return { first, weights: weights.map((weight) => (weight * scale + Math.sign(weight) / 2) | 0) }
  })
}

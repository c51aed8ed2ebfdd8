import type { Pixels } from './decode.ts'

const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x))

/** Each weighs a distance from 0 up to its radius. */
const FILTERS = {
  bilinear: { radius: 1, weigh: (x: number): number => 1 - x },
  bicubic: {
    radius: 2,
    weigh: (x: number): number => (x < 1 ? (1.5 * x - 2.5) * x * x + 1 : -0.5 * (((x - 5) * x + 8) * x - 4)),
  },
  lanczos: { radius: 3, weigh: (x: number): number => sinc(x) * sinc(x / 3) },
}
export type Filter = keyof typeof FILTERS

const FRACTION_BITS = 22
const HALF = 1 << (FRACTION_BITS - 1)

/** What one output pixel is made of: the weights of the input pixels from `first` on. */
interface Taps {
  first: number
  weights: Int32Array
}

/**
 * Pillow's resize, to the byte. The models were trained and published with it, and sharp's kernels
 * enlarge differently enough to move a detector's logits.
 */
export function resample(source: Pixels, width: number, height: number, filter: Filter): Pixels {
  const wide = source.width === width ? source : resampleRows(source, tapsOf(source.width, width, filter))
  return source.height === height ? wide : resampleColumns(wide, tapsOf(source.height, height, filter))
}

function tapsOf(from: number, to: number, filter: Filter): Taps[] {
  const { radius, weigh } = FILTERS[filter]
  const stretch = Math.max(1, from / to)
  return Array.from({ length: to }, (_, index) => {
    const centre = ((index + 0.5) * from) / to
    const first = Math.max(0, Math.trunc(centre - radius * stretch + 0.5))
    const end = Math.min(from, Math.trunc(centre + radius * stretch + 0.5))
    const weights: number[] = []
    for (let at = first; at < end; at++) {
      const distance = Math.abs(at + 0.5 - centre) / stretch
      weights.push(distance < radius ? weigh(distance) : 0)
    }
    const scale = 2 ** FRACTION_BITS / weights.reduce((sum, weight) => sum + weight)
    return { first, weights: new Int32Array(weights.map((weight) => weight * scale + Math.sign(weight) / 2)) }
  })
}

function resampleRows({ data, width, height }: Pixels, columns: Taps[]): Pixels {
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

function resampleColumns({ data, width }: Pixels, rows: Taps[]): Pixels {
  const stride = width * 3
  const out = new Uint8ClampedArray(stride * rows.length)
  let to = 0
  for (const { first, weights } of rows)
    for (let x = 0; x < stride; x += 3) {
      let red = HALF
      let green = HALF
      let blue = HALF
      for (let tap = 0, at = first * stride + x; tap < weights.length; tap++, at += stride) {
        const weight = weights[tap] as number
        red = (red + Math.imul(data[at] as number, weight)) | 0
        green = (green + Math.imul(data[at + 1] as number, weight)) | 0
        blue = (blue + Math.imul(data[at + 2] as number, weight)) | 0
      }
      out[to++] = red >> FRACTION_BITS
      out[to++] = green >> FRACTION_BITS
      out[to++] = blue >> FRACTION_BITS
    }
  return { data: new Uint8Array(out.buffer), width, height: rows.length }
}

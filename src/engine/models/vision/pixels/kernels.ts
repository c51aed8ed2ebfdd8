/** What one output pixel is made of: the relative weights of the input pixels from `first` on. */
export interface Taps {
  first: number
  weights: number[]
}

/**
 * One axis of a resize, for the output pixel at `centre` among `length` input pixels, `scale` of which make one.
 * Each model gets the kernel of its reference code, since a detector's logits move with it.
 */
export type Kernel = (centre: number, scale: number, length: number) => Taps

/** `weigh` takes a distance from 0 up to the radius. The kernel widens when it shrinks an image. */
function pillow(radius: number, weigh: (distance: number) => number): Kernel {
  return (centre, scale, length) => {
    const stretch = Math.max(1, scale)
    const first = Math.max(0, Math.trunc(centre - radius * stretch + 0.5))
    const end = Math.min(length, Math.trunc(centre + radius * stretch + 0.5))
    const weights: number[] = []
    for (let at = first; at < end; at++) {
      const distance = Math.abs(at + 0.5 - centre) / stretch
      weights.push(distance < radius ? weigh(distance) : 0)
    }
    return { first, weights }
  }
}

const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x))

export const BILINEAR = pillow(1, (x) => 1 - x)
export const BICUBIC = pillow(2, (x) => (x < 1 ? (1.5 * x - 2.5) * x * x + 1 : -0.5 * (((x - 5) * x + 8) * x - 4)))
export const LANCZOS = pillow(3, (x) => sinc(x) * sinc(x / 3))

/** A Gaussian against aliasing, then linear interpolation, with the image mirrored at its edges. */
export const SCIKIT_LINEAR: Kernel = (centre, scale, length) => {
  const sigma = Math.max(0, (scale - 1) / 2)
  const radius = Math.round(4 * sigma)
  const left = Math.floor(centre - 0.5)
  const share = centre - 0.5 - left
  const first = Math.max(0, left - radius - 1)
  const weights = new Array<number>(Math.min(length, left + radius + 3) - first).fill(0)
  const add = (at: number, weight: number): void => {
    const index = Math.max(first, length - 1 - Math.abs(length - 1 - Math.abs(at))) - first
    weights[index] = (weights[index] ?? 0) + weight
  }
  for (let offset = -radius; offset <= radius; offset++) {
    const bell = offset === 0 ? 1 : Math.exp(-0.5 * (offset / sigma) ** 2)
    add(left + offset, bell * (1 - share))
    add(left + offset + 1, bell * share)
  }
  return { first, weights }
}

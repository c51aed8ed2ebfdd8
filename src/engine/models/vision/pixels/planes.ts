import { Tensor } from 'onnxruntime-node'
import type { Pixels } from './decode.ts'
import type { FinePixels } from './resample.ts'

type Rgb = readonly [number, number, number]

/** Applied after dividing by 255. */
export interface Normalisation {
  mean: Rgb
  deviation: Rgb
}

export const CLIP: Normalisation = {
  mean: [0.48145466, 0.4578275, 0.40821073],
  deviation: [0.26862954, 0.26130258, 0.27577711],
}

export const IMAGENET: Normalisation = { mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] }

/** The float32 tensor [1, 3, height, width] that vision models take. */
export function toPlanes({ data, width, height }: Pixels | FinePixels, { mean, deviation }: Normalisation): Tensor {
  const count = width * height
  const planes = new Float32Array(3 * count)
  for (const channel of [0, 1, 2] as const) {
    const plane = planes.subarray(channel * count, (channel + 1) * count)
    fillPlane(plane, data.subarray(channel), 1 / 255 / deviation[channel], mean[channel] / deviation[channel])
  }
  return new Tensor('float32', planes, [1, 3, height, width])
}

function fillPlane(plane: Float32Array, levels: ArrayLike<number>, gain: number, offset: number): void {
  for (let pixel = 0; pixel < plane.length; pixel++) plane[pixel] = (levels[pixel * 3] as number) * gain - offset
}

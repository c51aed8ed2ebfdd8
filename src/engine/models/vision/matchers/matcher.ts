import { type Box, square } from '../../../../core/geometry/box.ts'
import type { MatchCall, MatchResult } from '../calls.ts'
import type { Kernel } from '../pixels/kernels.ts'
import { type Normalisation, toPlanes } from '../pixels/planes.ts'
import { resample } from '../pixels/resample.ts'
import { Views } from '../pixels/views.ts'
import type { Graph } from '../runtime/graphs.ts'
import { Memo } from '../runtime/memo.ts'
import { floatsOf, indices, int64, type Tensors } from '../runtime/tensors.ts'

const SIDE = 224
const TOKENS = 64
const END = 1
const CENTRED: Normalisation = { mean: [0.5, 0.5, 0.5], deviation: [0.5, 0.5, 0.5] }
/** A run finishes one image before the next, so few need to stay decoded. */
const DECODED_BYTES = 80_000_000

/** How well each phrase describes what is in each box. */
export type Matcher = (call: MatchCall) => Promise<MatchResult>

/** Makes the image graph's input from a part of an image. */
export function cropper(kernel: Kernel): (path: string, box: Box) => Promise<Tensors> {
  const views = new Views(DECODED_BYTES)
  return async (path, box) => ({
    pixels: toPlanes(resample(await views.of(path, { kind: 'crop', box }), square(SIDE), kernel), CENTRED),
  })
}

/** Each phrase is paid for once, and takes 3 KB. */
export function textEncoder(
  graph: Graph,
  idsOf: (phrase: string) => number[],
  padding: number,
): (phrase: string) => Promise<Float32Array> {
  const texts = new Memo<Float32Array>(5000)
  return (phrase) =>
    texts.get(phrase, async () => {
      const ids = [...idsOf(phrase).slice(0, TOKENS - 1), END]
      const padded = indices(TOKENS).map((at) => ids[at] ?? padding)
      return floatsOf(await graph({ ids: int64(padded, [1, TOKENS]) }), 'embedding')
    })
}

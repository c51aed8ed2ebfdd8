import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Tokenizer } from '@huggingface/tokenizers'
import { type Box, square, toXyxy } from '../../../core/geometry/box.ts'
import type { MatchCall, ModelChoice, Picture, ScoreBoxesResult } from './calls.ts'
import { BICUBIC } from './pixels/kernels.ts'
import { type Normalisation, toPlanes } from './pixels/planes.ts'
import { resample } from './pixels/resample.ts'
import { Views } from './pixels/views.ts'
import type { Graphs } from './runtime/graphs.ts'
import { Memo } from './runtime/memo.ts'
import { floatsOf, indices, int64 } from './runtime/tensors.ts'

const SIDE = 224
const TOKENS = 64
/** It ends a phrase, and pads it. */
const END = 1
const UNKNOWN = 2
const FIRST_BYTE = 3
const CENTRED: Normalisation = { mean: [0.5, 0.5, 0.5], deviation: [0.5, 0.5, 0.5] }
/** The checkpoint's `logit_scale` and `logit_bias`. */
const SCALE = Math.exp(4.764997)
const BIAS = -12.932437
/** A run finishes one picture before the next, so few need to stay decoded. */
const DECODED_BYTES = 80_000_000

/** How well each phrase describes the crop of each box. */
export type Matcher = (call: MatchCall) => Promise<ScoreBoxesResult>

/** The publisher's tokenizer spells an unknown character in bytes, which this library leaves out. */
function idsOf(tokenizer: Tokenizer, phrase: string): number[] {
  const { ids, tokens } = tokenizer.encode(phrase)
  return ids.flatMap((id, at) =>
    id === UNKNOWN ? [...Buffer.from(tokens[at] ?? '')].map((byte) => FIRST_BYTE + byte) : id,
  )
}

/** Crops and phrases are encoded apart, so each is paid for once. */
export async function loadSiglip(graphs: Graphs, { precision }: ModelChoice): Promise<Matcher> {
  const description = JSON.parse(await readFile(join(graphs.folder, 'tokenizer.json'), 'utf8'))
  const tokenizer = new Tokenizer({ ...description, added_tokens: [], post_processor: null }, {})
  const suffix = precision === 'int8' ? '-int8' : ''
  const imageGraph = await graphs.bundled(`siglip-image${suffix}`)
  const textGraph = await graphs.bundled(`siglip-text${suffix}`)
  const views = new Views(DECODED_BYTES)
  // Each takes 3 KB.
  const crops = new Memo<Float32Array>(5000)
  const texts = new Memo<Float32Array>(5000)

  const encodeCrop = ({ path, hash }: Picture, box: Box): Promise<Float32Array> =>
    crops.get(`${hash} ${toXyxy(box)}`, async () => {
      const crop = resample(await views.of(path, { kind: 'crop', box }), square(SIDE), BICUBIC)
      return floatsOf(await imageGraph({ pixels: toPlanes(crop, CENTRED) }), 'embedding')
    })

  const encodeText = (phrase: string): Promise<Float32Array> =>
    texts.get(phrase, async () => {
      const ids = idsOf(tokenizer, phrase).slice(0, TOKENS - 1)
      const padded = indices(TOKENS).map((at) => ids[at] ?? END)
      return floatsOf(await textGraph({ ids: int64(padded, [1, TOKENS]) }), 'embedding')
    })

  return async ({ picture, phrases, boxes }) => {
    const images: Float32Array[] = []
    for (const box of boxes) images.push(await encodeCrop(picture, box))
    const logits: number[][] = []
    for (const phrase of phrases) {
      const text = await encodeText(phrase)
      logits.push(images.map((image) => SCALE * image.reduce((sum, x, at) => sum + x * (text[at] as number), 0) + BIAS))
    }
    return { logits }
  }
}

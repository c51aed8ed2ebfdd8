import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Tokenizer } from '@huggingface/tokenizers'
import { type Box, toXyxy } from '../../../../core/geometry/box.ts'
import type { ModelChoice, Picture } from '../calls.ts'
import { BICUBIC } from '../pixels/kernels.ts'
import type { Graphs } from '../runtime/graphs.ts'
import { Memo } from '../runtime/memo.ts'
import { floatsOf } from '../runtime/tensors.ts'
import { cropper, dot, graphIn, type Matcher, textEncoder } from './matcher.ts'

const PADDING = 1
const UNKNOWN = 2
const FIRST_BYTE = 3
/** The checkpoint's `logit_scale` and `logit_bias`. */
const SCALE = Math.exp(4.764997)
const BIAS = -12.932437

/** The publisher's tokenizer spells an unknown character in bytes, which this library leaves out. */
function idsOf(tokenizer: Tokenizer, phrase: string): number[] {
  const { ids, tokens } = tokenizer.encode(phrase)
  return ids.flatMap((id, at) =>
    id === UNKNOWN ? [...Buffer.from(tokens[at] ?? '')].map((byte) => FIRST_BYTE + byte) : id,
  )
}

/** Sees each box's crop and nothing else. Crops and phrases are encoded apart, so each is paid for once. */
export async function loadSiglip(graphs: Graphs, choice: ModelChoice): Promise<Matcher> {
  const description = JSON.parse(await readFile(join(graphs.folder, 'tokenizer.json'), 'utf8'))
  const tokenizer = new Tokenizer({ ...description, added_tokens: [], post_processor: null }, {})
  const imageGraph = await graphIn(graphs, 'siglip-image', choice)
  const textGraph = await graphIn(graphs, 'siglip-text', choice)
  const encodeText = textEncoder(textGraph, (phrase) => idsOf(tokenizer, phrase), PADDING)
  const crop = cropper(BICUBIC)
  const crops = new Memo<Float32Array>(5000)

  const encodeCrop = ({ path, hash }: Picture, box: Box): Promise<Float32Array> =>
    crops.get(`${hash} ${toXyxy(box)}`, async () => floatsOf(await imageGraph(await crop(path, box)), 'embedding'))

  return async ({ picture, phrases, boxes }) => {
    const images: Float32Array[] = []
    for (const box of boxes) images.push(await encodeCrop(picture, box))
    const logits: number[][] = []
    for (const phrase of phrases) {
      const text = await encodeText(phrase)
      logits.push(images.map((image) => SCALE * dot(image, text) + BIAS))
    }
    return { logits }
  }
}

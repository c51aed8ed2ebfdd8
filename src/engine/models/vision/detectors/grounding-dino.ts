import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Tokenizer } from '@huggingface/tokenizers'
import { Tensor } from 'onnxruntime-node'
import { BILINEAR } from '../pixels/kernels.ts'
import { IMAGENET, toPlanes } from '../pixels/planes.ts'
import { resample } from '../pixels/resample.ts'
import { sampleInOneKernel } from '../rewrites/deformable-attention.ts'
import { projectOnTheTextSide } from '../rewrites/two-way-attention.ts'
import { Export } from '../runtime/export.ts'
import type { Graphs } from '../runtime/graphs.ts'
import { floatsOf, int64, rowsOf } from '../runtime/tensors.ts'
import { detectorByPhrase } from './by-phrase.ts'
import { boxesFromCentres, type Detector } from './detector.ts'

const SIDE = 800
const MAX_TOKENS = 256
const [START, END, FULL_STOP] = [101, 102, 1012]

/** One phrase a pass: the published export loses recall on later phrases of a list. */
export async function loadGroundingDino(graphs: Graphs, path: string): Promise<Detector> {
  const model = await Export.read(path)
  const tokens = ['int64', 1, 'free'] as const
  model.require(
    'Grounding DINO',
    {
      pixel_values: ['float32', 1, 3, 'any', 'any'],
      pixel_mask: ['int64', 1, 'any', 'any'],
      input_ids: tokens,
      token_type_ids: tokens,
      attention_mask: tokens,
    },
    { logits: ['float32', 1, 'any', MAX_TOKENS], pred_boxes: ['float32', 1, 'any', 4] },
  )
  const [height, width] = [model.sizeOf('pixel_values', 2) ?? SIDE, model.sizeOf('pixel_values', 3) ?? SIDE]
  const description = JSON.parse(await readFile(join(graphs.folder, 'tokenizer.json'), 'utf8'))
  const tokenizer = new Tokenizer({ ...description, added_tokens: [] }, {})
  // To the model, a full stop or a question mark ends the phrase.
  const wordPieces = (phrase: string): number[] =>
    tokenizer.encode(phrase.replace(/[.?]/g, ' '), { add_special_tokens: false }).ids.slice(0, MAX_TOKENS - 3)

  const rewrites = [projectOnTheTextSide, sampleInOneKernel]
  const parts = await model.cut(graphs, 'dino', ['pixel_values', 'pixel_mask'], ['logits', 'pred_boxes'], rewrites)
  return detectorByPhrase(parts, {
    imageInputs: (image) => ({
      pixel_values: toPlanes(resample(image, { width, height }, BILINEAR), IMAGENET),
      pixel_mask: new Tensor('int64', new BigInt64Array(width * height).fill(1n), [1, height, width]),
    }),
    textInputs: (phrase) => {
      const ids = [START, ...wordPieces(phrase), FULL_STOP, END]
      const all = (value: number): Tensor => int64(new Array(ids.length).fill(value), [1, ids.length])
      return { input_ids: int64(ids, [1, ids.length]), token_type_ids: all(0), attention_mask: all(1) }
    },
    read: (outputs, image, phrase) => {
      const end = 1 + Math.max(1, wordPieces(phrase).length)
      const rows = rowsOf(floatsOf(outputs, 'logits'), MAX_TOKENS)
      return {
        boxAt: boxesFromCentres(floatsOf(outputs, 'pred_boxes'), image, image),
        logits: Float32Array.from(rows, (row) => Math.max(...row.subarray(1, end))),
      }
    },
  })
}

import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type Box, toXyxy } from '../../../../core/geometry/box.ts'
import type { Image, ModelChoice } from '../calls.ts'
import { BILINEAR } from '../pixels/kernels.ts'
import type { Graphs } from '../runtime/graphs.ts'
import { Memo } from '../runtime/memo.ts'
import { dot, float32, floatsOf, indices, rowsOf } from '../runtime/tensors.ts'
import { cropper, type Matcher, textEncoder } from './matcher.ts'
import { readSentencePiece } from './sentence-piece.ts'

const GRID = 14
const WIDTH = 768
const PADDING = 0
/** More than the 63 tokens that the model reads can hold. */
const MOST_CHARACTERS = 1024
/** The checkpoint's `logit_scale` and `logit_bias`. */
const SCALE = 112.668907
const BIAS = -16.771725
/** Of a patch's logit, in the logarithm of its weight. */
const FOCUS = 0.4
/** Each takes 1.2 MB, and an image's queries share about ten. */
const WINDOWS_KEPT = 32

/** Row by row: what the head would pool from each patch alone, and the embedding of that. */
interface Patches {
  values: Float32Array[]
  embeddings: Float32Array[]
}

/** Along one side of a window: how much of each patch lies between two edges, and less of it far from their middle. */
function profileOf(from: number, to: number, start: number, end: number): number[] {
  const [low, high] = [from, to].map((edge) => (GRID * (edge - start)) / (end - start)) as [number, number]
  const spread = (high - low) / 2 + 0.2
  return indices(GRID).map((at) => {
    const covered = Math.max(0, Math.min(high, at + 1) - Math.max(low, at))
    return covered * Math.exp(-0.5 * ((at + 0.5 - (low + high) / 2) / spread) ** 2)
  })
}

function weightsOf(box: Box, window: Box): number[] {
  const across = profileOf(box.x1, box.x2, window.x1, window.x2)
  return profileOf(box.y1, box.y2, window.y1, window.y2).flatMap((row) => across.map((column) => row * column))
}

function meanOf({ values }: Patches, weights: number[]): Float32Array {
  const total = weights.reduce((sum, weight) => sum + weight, 0)
  const mean = new Float32Array(WIDTH)
  for (const [patch, value] of values.entries()) {
    const share = (weights[patch] as number) / total
    if (share > 0) for (let at = 0; at < WIDTH; at++) mean[at] = (mean[at] as number) + share * (value[at] as number)
  }
  return mean
}

/** Sees each box in a window, and pools the box's own patches, which have attended to all the others. */
export async function loadSiglip2(graphs: Graphs, { precision }: ModelChoice): Promise<Matcher> {
  const idsOf = readSentencePiece(await readFile(join(graphs.folder, 'tokenizer.model')))
  const patchGraph = await graphs.bundled('siglip2-patches', precision)
  const headGraph = await graphs.bundled('siglip2-head')
  const textGraph = await graphs.bundled('siglip2-text', precision)
  const encodeText = textEncoder(textGraph, (phrase) => idsOf(phrase.slice(0, MOST_CHARACTERS)), PADDING)
  const crop = cropper(BILINEAR)
  const windows = new Memo<Patches>(WINDOWS_KEPT)

  async function embed(pooled: Float32Array[]): Promise<Float32Array[]> {
    const rows = new Float32Array(pooled.length * WIDTH)
    for (const [at, row] of pooled.entries()) rows.set(row, at * WIDTH)
    return rowsOf(floatsOf(await headGraph({ pooled: float32(rows, [pooled.length, WIDTH]) }), 'embeddings'), WIDTH)
  }

  const encodeWindow = ({ path, hash }: Image, window: Box): Promise<Patches> =>
    windows.get(`${hash} ${toXyxy(window)}`, async () => {
      const outputs = await patchGraph(await crop(path, window))
      const rows = (name: string): Float32Array[] => rowsOf(floatsOf(outputs, name), WIDTH)
      return { values: rows('values'), embeddings: rows('embeddings') }
    })

  return async ({ image, phrases, boxes, look, wantsEmbeddings }) => {
    const regions: { patches: Patches; weights: number[] }[] = []
    for (const [at, box] of boxes.entries()) {
      const window = look?.windows[at] ?? box
      regions.push({ patches: await encodeWindow(image, window), weights: weightsOf(box, window) })
    }
    const focusedOn = (text: Float32Array): Float32Array[] =>
      regions.map(({ patches, weights }) => {
        const fitOf = (patch: number): number => SCALE * dot(patches.embeddings[patch] as Float32Array, text)
        const focused = weights.map((weight, patch) => weight && weight * Math.exp(FOCUS * fitOf(patch)))
        return meanOf(patches, focused)
      })
    const pooled = (): Float32Array[] => regions.map(({ patches, weights }) => meanOf(patches, weights))
    if (wantsEmbeddings) {
      const embeddings = regions.length > 0 ? await embed(pooled()) : []
      for (const phrase of phrases) embeddings.push(await encodeText(phrase))
      return { logits: [], embeddings }
    }
    const even = look?.focused ? null : await embed(pooled())
    const logits: number[][] = []
    for (const phrase of phrases) {
      const text = await encodeText(phrase)
      logits.push((even ?? (await embed(focusedOn(text)))).map((region) => SCALE * dot(region, text) + BIAS))
    }
    return { logits }
  }
}

import { square } from '../../../../core/geometry/box.ts'
import type { Image, ModelChoice } from '../calls.ts'
import { BICUBIC } from '../pixels/kernels.ts'
import { CLIP, toPlanes } from '../pixels/planes.ts'
import { resample } from '../pixels/resample.ts'
import { pixelsFor } from '../pixels/views.ts'
import type { Graphs } from '../runtime/graphs.ts'
import { Memo } from '../runtime/memo.ts'
import { dot, floatsOf, indices, int64, rowsOf } from '../runtime/tensors.ts'
import { loadClipTokenizer } from './clip-tokenizer.ts'
import { type BoxAt, boxesFromCentres, type Detector } from './detector.ts'

const SIDE = 768
const MAX_TOKENS = 16
const EMBEDDING = 512

interface EncodedImage {
  boxAt: BoxAt
  embeddings: Float32Array
  shift: Float32Array
  scale: Float32Array
}

/** Image and text are encoded apart, so each image and each phrase is paid for once. */
export async function loadOwlVit(graphs: Graphs, { precision }: ModelChoice): Promise<Detector> {
  const tokenize = await loadClipTokenizer(graphs.folder, MAX_TOKENS)
  const imageGraph = await graphs.bundled('owlvit-image', precision)
  const textGraph = await graphs.bundled('owlvit-text', precision)
  // An image takes 1.2 MB, and a phrase 2 KB.
  const images = new Memo<EncodedImage>(128)
  const texts = new Memo<Float32Array>(20_000)

  async function encodeImage(source: Image): Promise<EncodedImage> {
    const image = await pixelsFor(source)
    const size = { width: image.width, height: image.height }
    const outputs = await imageGraph({ pixels: toPlanes(resample(image, square(SIDE), BICUBIC), CLIP) })
    return {
      boxAt: boxesFromCentres(floatsOf(outputs, 'boxes'), size, size),
      embeddings: floatsOf(outputs, 'embeddings'),
      shift: floatsOf(outputs, 'shift'),
      scale: floatsOf(outputs, 'scale'),
    }
  }

  async function encodeTexts(phrases: string[]): Promise<Float32Array[]> {
    const rows = phrases.map(tokenize)
    const width = Math.max(...rows.map((ids) => ids.length))
    const padded = rows.flatMap((ids) => indices(width).map((at) => ids[at] ?? 0))
    const ends = rows.map((ids, row) => row * width + ids.length - 1)
    const outputs = await textGraph({ ids: int64(padded, [rows.length, width]), ends: int64(ends) })
    return rowsOf(floatsOf(outputs, 'embeddings'), EMBEDDING)
  }

  return async (source, phrases) => {
    // The file is decoded on another thread while the phrases are encoded.
    const [image, encoded] = await Promise.all([
      images.get(source.hash, () => encodeImage(source)),
      texts.getAll(phrases, encodeTexts),
    ])
    return encoded.map((text) => ({ boxAt: image.boxAt, logits: logitsOf(image, text) }))
  }
}

function logitsOf({ embeddings, shift, scale }: EncodedImage, text: Float32Array): Float32Array {
  return shift.map((offset, box) => {
    const embedding = embeddings.subarray(box * EMBEDDING, (box + 1) * EMBEDDING)
    return (dot(embedding, text) + offset) * (scale[box] as number)
  })
}

import type { Size } from '../../../../core/geometry/box.ts'
import { square } from '../../../../core/geometry/box.ts'
import type { Pixels } from '../pixels/decode.ts'
import { BICUBIC, SCIKIT_LINEAR } from '../pixels/kernels.ts'
import { CLIP, toPlanes } from '../pixels/planes.ts'
import { type FinePixels, resample, resampleFinely } from '../pixels/resample.ts'
import { pad } from '../pixels/views.ts'
import { fuseAttention } from '../rewrites/fused-attention.ts'
import { Export } from '../runtime/export.ts'
import type { Graphs } from '../runtime/graphs.ts'
import { floatsOf, indices, int64 } from '../runtime/tensors.ts'
import { detectorByPhrase } from './by-phrase.ts'
import { loadClipTokenizer } from './clip-tokenizer.ts'
import { boxesFromCentres, type Detector } from './detector.ts'

const TOKENS = 16

/** The two generations share their tensors, and differ in how an image becomes a square. */
interface Generation {
  name: string
  side: number
  /** What the boxes are fractions of. */
  frameOf(image: Size): Size
  fit(image: Pixels, size: Size): Pixels | FinePixels
}

const squareAround = ({ width, height }: Size): Size => square(Math.max(width, height))

export const OWL_VIT: Generation = {
  name: 'OWL-ViT',
  side: 768,
  frameOf: (image) => image,
  fit: (image, size) => resample(image, size, BICUBIC),
}

export const OWL_V2: Generation = {
  name: 'OWLv2',
  side: 960,
  frameOf: squareAround,
  fit: (image, size) => resampleFinely(pad(image, squareAround(image), 0, 0, 0), size, SCIKIT_LINEAR),
}

export async function loadOwlExport(graphs: Graphs, path: string, generation: Generation): Promise<Detector> {
  const model = await Export.read(path)
  const tokens = ['int64', 1, TOKENS] as const
  model.require(
    generation.name,
    { pixel_values: ['float32', 1, 3, 'any', 'any'], input_ids: tokens, attention_mask: tokens },
    { logits: ['float32', 1, 'any', 1], pred_boxes: ['float32', 1, 'any', 4] },
  )
  const size = square(model.sizeOf('pixel_values', 2) ?? generation.side)
  const tokenize = await loadClipTokenizer(graphs.folder, TOKENS)
  const parts = await model.cut(graphs, 'owl', ['pixel_values'], ['logits', 'pred_boxes'], [fuseAttention])
  return detectorByPhrase(parts, {
    imageInputs: (image) => ({ pixel_values: toPlanes(generation.fit(image, size), CLIP) }),
    textInputs: (phrase) => {
      const ids = tokenize(phrase)
      const padded = indices(TOKENS).map((at) => ids[at] ?? 0)
      const mask = indices(TOKENS).map((at) => Number(at < ids.length))
      return { input_ids: int64(padded, [1, TOKENS]), attention_mask: int64(mask, [1, TOKENS]) }
    },
    read: (outputs, image) => ({
      boxAt: boxesFromCentres(floatsOf(outputs, 'pred_boxes'), generation.frameOf(image), image),
      logits: floatsOf(outputs, 'logits'),
    }),
  })
}

import { LRUCache } from 'lru-cache'
import { clip, type Size } from '../../../core/geometry/box.ts'
import { resampled } from '../../../core/geometry/contour.ts'
import { type EncodedMask, encodeRegion, regionOf } from '../../../core/geometry/mask.ts'
import { holdsPixel, type Region, regionWith } from '../../../core/geometry/region.ts'
import type { Segmentation } from '../../../core/sample.ts'
import type { EncodedImage, Image, MaskPrompt, RefineCall, SegmentCall, SegmentResult } from './calls.ts'
import { decode } from './pixels/decode.ts'
import { BILINEAR } from './pixels/kernels.ts'
import { IMAGENET, toPlanes } from './pixels/planes.ts'
import { fitWithin, resample } from './pixels/resample.ts'
import type { Graphs } from './runtime/graphs.ts'
import { Memo } from './runtime/memo.ts'
import { float32, floatsOf, int64 } from './runtime/tensors.ts'

const SIDE = 1024
const PRIOR_SIDE = 256
/** The logit that stands for a pixel of an earlier mask. A much larger one resists the clicks. */
const PRIOR_LOGIT = 4

export interface Segmenter {
  /** Takes seconds on a CPU. */
  encode(image: Image): Promise<EncodedImage>
  segment(call: SegmentCall): Promise<SegmentResult>
  /** On an encoding that another process made. */
  refine(call: RefineCall): Promise<Partial<SegmentResult>>
}

/** Each half loads when first used, so a process that only answers clicks never holds the encoder. */
export async function loadSam(graphs: Graphs): Promise<Segmenter> {
  const [imageGraph, maskGraph] = [graphs.bundledLater('sam-image'), graphs.bundledLater('sam-mask')]
  // An image takes 4 MB.
  const images = new Memo<EncodedImage>(64)
  const handedOver = new LRUCache<string, EncodedImage>({ max: 4 })

  async function encode({ path }: Image): Promise<EncodedImage> {
    const image = await decode(path)
    const fitted = fitWithin(image, SIDE)
    const outputs = await imageGraph({ pixels: toPlanes(resample(image, fitted, BILINEAR), IMAGENET) })
    return { width: image.width, height: image.height, fitted, embedding: floatsOf(outputs, 'embedding') }
  }

  async function maskOf(encoded: EncodedImage, { box, clicks = [], prior }: MaskPrompt): Promise<EncodedMask> {
    const { width, height, fitted, embedding } = encoded
    const { x1, y1, x2, y2 } = clip(box, encoded)
    const points = [...clicks, { x: x1, y: y1 }, { x: x2, y: y2 }]
    const placed = points.flatMap(({ x, y }) => [(x * fitted.width) / width, (y * fitted.height) / height])
    const outputs = await maskGraph({
      embedding: float32(embedding, [1, embedding.length / 256, 256]),
      points: float32(placed, [points.length, 2]),
      kinds: int64([...clicks.map(({ isInside }) => Number(isInside)), 2, 3]),
      prior: float32(logitsOf(prior ?? [], encoded), [1, 1, PRIOR_SIDE, PRIOR_SIDE]),
      has_prior: float32([Number(Boolean(prior))], [1]),
      fitted: int64([fitted.height, fitted.width]),
    })
    return encodeRegion(aboveZero(floatsOf(outputs, 'logits'), fitted, encoded))
  }

  const segment = async ({ image, box }: SegmentCall): Promise<SegmentResult> => ({
    mask: await maskOf(await images.get(image.hash, () => encode(image)), { box }),
  })
  async function refine({ image, encoded, ...prompt }: RefineCall): Promise<Partial<SegmentResult>> {
    if (encoded) handedOver.set(image.hash, encoded)
    const known = handedOver.get(image.hash)
    return known ? { mask: await maskOf(known, prompt) } : {}
  }
  return { encode, segment, refine }
}

function logitsOf(mask: Segmentation, { fitted, ...image }: EncodedImage): Float32Array {
  const shrunk = (side: number): number => Math.ceil((side * PRIOR_SIDE) / SIDE)
  const cells = resampled(regionOf(mask, image), { width: shrunk(fitted.width), height: shrunk(fitted.height) })
  const logits = new Float32Array(PRIOR_SIDE ** 2).fill(-PRIOR_LOGIT)
  for (let x = 0; x < cells.width; x++)
    for (let y = 0; y < cells.height; y++) if (holdsPixel(cells, x, y)) logits[y * PRIOR_SIDE + x] = PRIOR_LOGIT
  return logits
}

/** Where the logits are above zero after a bilinear resize. It finds the crossings down each column, and makes no copy. */
function aboveZero(logits: Float32Array, from: Size, to: Size): Region {
  const positions: number[] = []
  for (let x = 0; x < to.width; x++) {
    const source = Math.max(0, ((x + 0.5) * from.width) / to.width - 0.5)
    const left = Math.floor(source)
    const [right, share] = [Math.min(left + 1, from.width - 1), source - left]
    let above = 0
    for (let row = 0; row < from.height; row++) {
      const first = logits[row * from.width + left] as number
      const value = first + share * ((logits[row * from.width + right] as number) - first)
      if (value > 0 !== above > 0) {
        const crossing = row === 0 ? 0 : ((row - 0.5 + above / (above - value)) * to.height) / from.height - 0.5
        positions.push(x * to.height + Math.ceil(crossing))
      }
      above = value
    }
    if (above > 0) positions.push((x + 1) * to.height)
  }
  return regionWith(positions, to)
}

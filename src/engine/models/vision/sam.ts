import type { Tensor } from 'onnxruntime-node'
import { clip, type Size } from '../../../core/geometry/box.ts'
import { encodeMask } from '../../../core/geometry/mask.ts'
import type { SegmentCall, SegmentResult } from './calls.ts'
import { decode } from './pixels/decode.ts'
import { BILINEAR } from './pixels/kernels.ts'
import { IMAGENET, toPlanes } from './pixels/planes.ts'
import { fitWithin, resample } from './pixels/resample.ts'
import type { Graphs } from './runtime/graphs.ts'
import { Memo } from './runtime/memo.ts'
import { float32, floatsOf, int64 } from './runtime/tensors.ts'

const SIDE = 1024

interface EncodedImage extends Size {
  fitted: Size
  embedding: Tensor
}

export type Segmenter = (call: SegmentCall) => Promise<SegmentResult>

export async function loadSam(graphs: Graphs): Promise<Segmenter> {
  const imageGraph = await graphs.bundled('sam-image')
  const maskGraph = await graphs.bundled('sam-mask')
  // An image takes 4 MB, and nearly all of the time.
  const images = new Memo<EncodedImage>(64)

  async function encodeImage(path: string): Promise<EncodedImage> {
    const image = await decode(path)
    const fitted = fitWithin(image, SIDE)
    const { embedding } = await imageGraph({ pixels: toPlanes(resample(image, fitted, BILINEAR), IMAGENET) })
    return { width: image.width, height: image.height, fitted, embedding: embedding as Tensor }
  }

  return async ({ image, box }) => {
    const { width, height, fitted, embedding } = await images.get(image.hash, () => encodeImage(image.path))
    const { x1, y1, x2, y2 } = clip(box, { width, height })
    const [xScale, yScale] = [fitted.width / width, fitted.height / height]
    const outputs = await maskGraph({
      embedding,
      corners: float32([x1 * xScale, y1 * yScale, x2 * xScale, y2 * yScale], [2, 2]),
      fitted: int64([fitted.height, fitted.width]),
      size: int64([height, width]),
    })
    const data = new Uint8Array(floatsOf(outputs, 'logits').map((logit) => (logit > 0 ? 1 : 0)))
    return { mask: encodeMask({ width, height, data }) }
  }
}

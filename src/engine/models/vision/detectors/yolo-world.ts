import type { Box, Size } from '../../../../core/geometry/box.ts'
import { square } from '../../../../core/geometry/box.ts'
import type { Image } from '../calls.ts'
import { resizeAsOpenCv } from '../pixels/opencv-resize.ts'
import { type Normalisation, toPlanes } from '../pixels/planes.ts'
import { fitWithin } from '../pixels/resample.ts'
import { pad, pixelsFor } from '../pixels/views.ts'
import { foldTextIntoClassifier, mixBeforeEnlarging, spellOutSoftmax } from '../rewrites/yolo-layers.ts'
import { Export, type Layout } from '../runtime/export.ts'
import type { Graphs } from '../runtime/graphs.ts'
import { Memo } from '../runtime/memo.ts'
import { float32, floatsOf, type Tensors } from '../runtime/tensors.ts'
import { CLIP_WIDTH, loadClipText } from './clip-text.ts'
import { type BoxAt, boxWithin, type Detector, type Scored } from './detector.ts'

const GREY = 114
const AS_IT_IS: Normalisation = { mean: [0, 0, 0], deviation: [1, 1, 1] }
/** The model was trained with a blank class after the real ones. */
const BLANK = ' '

/** Corners in the letterbox, and probabilities: the graph ends in a sigmoid. */
interface Anchors {
  count: number
  box(anchor: number): Box
  score(anchor: number, phrase: number): number
}

/** Ultralytics' export has one output, with a row for centre x, centre y, width, height and each class. */
function channelFirst(values: Float32Array, classes: number): Anchors {
  const count = values.length / (4 + classes)
  const at = (row: number, anchor: number): number => values[row * count + anchor] as number
  const edge = (axis: number, anchor: number, side: number): number => at(axis, anchor) + side * at(axis + 2, anchor)
  return {
    count,
    box: (a) => ({ x1: edge(0, a, -0.5), y1: edge(1, a, -0.5), x2: edge(0, a, 0.5), y2: edge(1, a, 0.5) }),
    score: (anchor, phrase) => at(4 + phrase, anchor),
  }
}

/** The export of the authors' own code has a row of corners and a row of scores for each anchor. */
function anchorFirst(boxes: Float32Array, scores: Float32Array, classes: number): Anchors {
  const at = (index: number): number => boxes[index] as number
  return {
    count: boxes.length / 4,
    box: (a) => ({ x1: at(a * 4), y1: at(a * 4 + 1), x2: at(a * 4 + 2), y2: at(a * 4 + 3) }),
    score: (anchor, phrase) => scores[anchor * classes + phrase] as number,
  }
}

interface EncodedImage {
  image: Size
  left: number
  top: number
  tensors: Tensors
}

export async function loadYoloWorld(graphs: Graphs, path: string): Promise<Detector> {
  const model = await Export.read(path)
  const original = model.file.inputs.some(({ name }) => name === 'text_features')
  const [textInput, only] = [original ? 'text_features' : 'txt_feats', model.file.outputs[0]?.name ?? 'output0']
  const outputs: Layout = original
    ? { scores: ['float32', 1, 'any', 'any'], boxes: ['float32', 1, 'any', 4] }
    : { [only]: ['float32', 1, 'any', 'any'] }
  const inputs: Layout = { images: ['float32', 1, 3, 'any', 'any'], [textInput]: ['float32', 1, 'free', CLIP_WIDTH] }
  model.require('YOLO-World', inputs, outputs)
  const side = model.sizeOf('images', 2) ?? 640
  const embed = await loadClipText(graphs)
  const parts = await model.cut(graphs, 'yolo', ['images'], Object.keys(outputs), [
    mixBeforeEnlarging,
    foldTextIntoClassifier,
    spellOutSoftmax,
  ])
  const images = new Memo<EncodedImage>(16)
  const answers = new Memo<Scored[]>(16)

  async function encodeImage(source: Image): Promise<EncodedImage> {
    const image = await pixelsFor(source)
    const fitted = fitWithin(image, side)
    const [left, top] = [(side - fitted.width) >> 1, (side - fitted.height) >> 1]
    const letterbox = pad(resizeAsOpenCv(image, fitted), square(side), left, top, GREY)
    const tensors = await parts.image({ images: toPlanes(letterbox, AS_IT_IS) })
    return { image: { width: image.width, height: image.height }, left, top, tensors }
  }

  async function score({ image, left, top, tensors }: EncodedImage, phrases: string[]): Promise<Scored[]> {
    const classes = phrases.length + 1
    const features = new Float32Array(classes * CLIP_WIDTH)
    for (const [row, phrase] of [...phrases, BLANK].entries()) features.set(await embed(phrase), row * CLIP_WIDTH)
    const text = await parts.text({ [textInput]: float32(features, [1, classes, CLIP_WIDTH]) })
    const found = await parts.join({ ...tensors, ...text })
    const anchors = original
      ? anchorFirst(floatsOf(found, 'boxes'), floatsOf(found, 'scores'), classes)
      : channelFirst(floatsOf(found, only), classes)
    const fitted = fitWithin(image, side)
    const x = (value: number): number => ((value - left) * image.width) / fitted.width
    const y = (value: number): number => ((value - top) * image.height) / fitted.height
    const boxAt: BoxAt = (anchor) => {
      const box = anchors.box(anchor)
      return boxWithin({ x1: x(box.x1), y1: y(box.y1), x2: x(box.x2), y2: y(box.y2) }, image)
    }
    return phrases.map((_, phrase) => ({
      boxAt,
      logits: new Float32Array(anchors.count).map((_, anchor) => logitOf(anchors.score(anchor, phrase))),
    }))
  }

  // The text feeds the neck, so a phrase's scores depend on the whole list.
  return (source, phrases) =>
    answers.get(JSON.stringify([source.hash, phrases]), async () =>
      score(await images.get(source.hash, () => encodeImage(source)), phrases),
    )
}

function logitOf(probability: number): number {
  const bounded = Math.min(Math.max(probability, 1e-9), 1 - 1e-7)
  return Math.log(bounded / (1 - bounded))
}

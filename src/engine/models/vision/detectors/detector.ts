import { area, type Box, clip, iou, type Size } from '../../../../core/geometry/box.ts'
import type { DetectCall, Image, PackedDetections, ScoreBoxesCall, ScoreBoxesResult } from '../calls.ts'

/** Made on demand, as few of the thousands matter. Null stands for a box outside the image. */
export type BoxAt = (index: number) => Box | null

/** All of a detector's boxes, each with its logit for one phrase. */
export interface Scored {
  boxAt: BoxAt
  logits: Float32Array
}

/** Answers in the order of the phrases, of which there is at least one. */
export type Detector = (image: Image, phrases: string[]) => Promise<Scored[]>

export async function detect(detector: Detector, call: DetectCall): Promise<PackedDetections> {
  const concepts = [...new Set(call.concepts)]
  const phrases = concepts.map((concept) => call.template.replaceAll('{concept}', () => concept))
  const scored = phrases.length ? await detector(call.image, phrases) : []
  const rows: number[] = []
  scored.forEach(({ boxAt, logits }, phrase) => {
    const concept = call.concepts.indexOf(concepts[phrase] as string)
    logits.forEach((logit, index) => {
      const score = 1 / (1 + Math.exp(-logit))
      const box = score >= call.minScore && boxAt(index)
      if (box) rows.push(box.x1, box.y1, box.x2, box.y2, score, concept)
    })
  })
  return { rows: new Float64Array(rows) }
}

export async function scoreBoxes(detector: Detector, call: ScoreBoxesCall): Promise<ScoreBoxesResult> {
  const scored = call.phrases.length ? await detector(call.image, call.phrases) : []
  return {
    logits: scored.map(({ boxAt, logits }) => {
      const boxes = Array.from(logits, (_, index) => boxAt(index))
      return call.boxes.map((box) => logitAt(boxes, logits, box, call.minOverlap))
    }),
  }
}

function logitAt(boxes: (Box | null)[], logits: Float32Array, target: Box, minOverlap: number): number {
  let best = Number.NEGATIVE_INFINITY
  let nearest = { overlap: -1, logit: 0 }
  boxes.forEach((box, index) => {
    const overlap = box ? iou(box, target) : 0
    const logit = logits[index] as number
    if (overlap > minOverlap) best = Math.max(best, logit)
    if (overlap > nearest.overlap) nearest = { overlap, logit }
  })
  return nearest.overlap > minOverlap ? best : nearest.logit
}

export function boxWithin(box: Box, image: Size): Box | null {
  const clipped = clip(box, image)
  return area(clipped) > 0 ? clipped : null
}

/** From rows of centre and size, as fractions of a frame that shares the image's top left corner. */
export function boxesFromCentres(rows: Float32Array, frame: Size, image: Size): BoxAt {
  return (row) => {
    const [x = 0, y = 0, width = 0, height = 0] = rows.subarray(row * 4, row * 4 + 4)
    const [x1, x2] = [(x - width / 2) * frame.width, (x + width / 2) * frame.width]
    return boxWithin({ x1, y1: (y - height / 2) * frame.height, x2, y2: (y + height / 2) * frame.height }, image)
  }
}

import type { Detection } from '../../../core/agent/ports.ts'
import { area, type Box, clip, iou, type Size } from '../../../core/geometry/box.ts'
import type { DetectCall, DetectResult, Picture, ScoreBoxesCall, ScoreBoxesResult } from '../calls.ts'

/** All of a detector's boxes, each with its logit for one phrase. Null stands for a box outside the picture. */
export interface Scored {
  boxes: (Box | null)[]
  logits: Float32Array
}

/** Answers in the order of the phrases, of which there is at least one. */
export type Detector = (picture: Picture, phrases: string[]) => Promise<Scored[]>

export async function detect(detector: Detector, call: DetectCall): Promise<DetectResult> {
  const concepts = [...new Set(call.concepts)]
  const phrases = concepts.map((concept) => call.template.replaceAll('{concept}', () => concept))
  const scored = phrases.length ? await detector(call.picture, phrases) : []
  const detections: Detection[] = []
  scored.forEach(({ boxes, logits }, phrase) => {
    boxes.forEach((box, index) => {
      const score = 1 / (1 + Math.exp(-(logits[index] as number)))
      if (box && score >= call.minScore) detections.push({ box, score, concept: concepts[phrase] as string })
    })
  })
  return { detections: detections.sort((a, b) => b.score - a.score) }
}

export async function scoreBoxes(detector: Detector, call: ScoreBoxesCall): Promise<ScoreBoxesResult> {
  const scored = call.phrases.length ? await detector(call.picture, call.phrases) : []
  return { logits: scored.map((phrase) => call.boxes.map((box) => logitAt(phrase, box, call.minOverlap))) }
}

function logitAt({ boxes, logits }: Scored, target: Box, minOverlap: number): number {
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

export function boxWithin(box: Box, picture: Size): Box | null {
  const clipped = clip(box, picture)
  return area(clipped) > 0 ? clipped : null
}

/** From rows of centre and size, as fractions of a frame that shares the picture's top left corner. */
export function boxesFromCentres(rows: Float32Array, frame: Size, picture: Size): (Box | null)[] {
  return Array.from({ length: rows.length / 4 }, (_, row) => {
    const [x = 0, y = 0, width = 0, height = 0] = rows.subarray(row * 4, row * 4 + 4)
    const [x1, x2] = [(x - width / 2) * frame.width, (x + width / 2) * frame.width]
    return boxWithin({ x1, y1: (y - height / 2) * frame.height, x2, y2: (y + height / 2) * frame.height }, picture)
  })
}

import { type Box, iou, type Size } from '../geometry/box.ts'
import type { Trace } from '../pipeline/trace.ts'

/** As much of a trace as it takes to compare two answers. */
export interface Reply extends Pick<Trace, 'prediction'> {
  /** Where it is calibrated. */
  confidence: number | null
  error: string | null
}

export function replyIn({ prediction, confidence, error }: Trace): Reply {
  return { prediction, confidence: confidence?.value ?? null, error: error?.message ?? null }
}

export const EFFECTS = {
  same: 'Same answer',
  shifted: 'The answer shifts',
  moved: 'Another answer',
  lost: 'No answer',
  gained: 'An answer appears',
  failed: 'The model failed',
}

export interface Effect {
  kind: keyof typeof EFFECTS
  /** From 0 to 1: one less the overlap of the two answers. Null after a failure, which tells nothing. */
  change: number | null
}

/** A box trembles by this much at any change of the input. */
const TREMBLE = 0.1
/** Of the image's diagonal. Points have no IoU, and two that lie this far apart have nothing in common. */
const FAR_APART = 0.1

function overlapOf(a: Box, b: Box, { width, height }: Size): number {
  if (!a.isPoint && !b.isPoint) return iou(a, b)
  const distance = Math.hypot(a.x1 + a.x2 - b.x1 - b.x2, a.y1 + a.y2 - b.y1 - b.y2) / 2
  return Math.max(0, 1 - distance / (FAR_APART * Math.hypot(width, height)))
}

/** What a change of the input did to the answer. Of several boxes, the one that changed most counts. */
export function effectOf(before: readonly Box[], { prediction: after, error }: Reply, image: Size): Effect {
  if (error !== null) return { kind: 'failed', change: null }
  if (JSON.stringify(before) === JSON.stringify(after)) return { kind: 'same', change: 0 }
  if (before.length === 0 || after.length === 0) return { kind: after.length === 0 ? 'lost' : 'gained', change: 1 }
  const kept = (some: readonly Box[], others: readonly Box[]): number[] =>
    some.map((box) => Math.max(...others.map((other) => overlapOf(box, other, image))))
  const change = 1 - Math.min(...kept(before, after), ...kept(after, before))
  return { kind: change <= TREMBLE ? 'same' : change < 0.5 ? 'shifted' : 'moved', change }
}

import type { Dispatcher } from 'undici'
import { z } from 'zod'
import { formatCount } from '../../../core/format.ts'
import { area, clip, fromXyxy, LARGEST_FRACTION, type Size } from '../../../core/geometry/box.ts'
import type { Detection } from '../../../core/pipeline/ports.ts'
import { ServerFault } from './faults.ts'
import { postJson } from './limited-fetch.ts'

export const MAX_SENT_BOXES = 10_000

export interface DetectorRequest {
  /** A data URL. */
  image: string
  size: Size
  concepts: string[]
}

export interface DetectorReply {
  detections: Detection[]
  notes: string[]
  durationMs: number
}

const sentSchema = z.object({
  bbox_xyxy: z.tuple([z.number(), z.number(), z.number(), z.number()]),
  score: z.number().min(0).max(1),
  concept: z.string(),
})
type Sent = z.infer<typeof sentSchema>

const replySchema = z.object({
  detections: z
    .array(z.unknown())
    .max(MAX_SENT_BOXES, `over the limit of ${formatCount(MAX_SENT_BOXES)} boxes; send only the best`)
    .pipe(z.array(sentSchema)),
})

function refusal(cause: string): ServerFault {
  return new ServerFault('request', `did not answer as a detector must (${cause})`)
}

/** Boxes in another convention would be scored as misses, and the detector blamed. */
function requirePixelCorners(sent: Sent[], { width, height }: Size): void {
  const inverted = sent.find(({ bbox_xyxy: [x1, y1, x2, y2] }) => x2 < x1 || y2 < y1)
  if (inverted)
    throw refusal(
      `[${inverted.bbox_xyxy.join(', ')}] has inverted corners; bbox_xyxy is left, top, right, bottom, not x, y, width, height`,
    )
  const numbers = sent.flatMap(({ bbox_xyxy }) => bbox_xyxy)
  if (numbers.some((value) => value > 0) && numbers.every((value) => value <= LARGEST_FRACTION))
    throw refusal(`its boxes are fractions of the image; bbox_xyxy is in pixels, here of ${width} x ${height}`)
}

export async function askDetector(
  url: string,
  { image, size, concepts }: DetectorRequest,
  dispatcher: Dispatcher,
  signal: AbortSignal,
): Promise<DetectorReply> {
  const started = performance.now()
  const response = await postJson(url, { image, concepts }, dispatcher, signal)
  const parsed = replySchema.safeParse(await response.json())
  if (!parsed.success) throw refusal(z.prettifyError(parsed.error).slice(0, 200))
  const sent = parsed.data.detections
  requirePixelCorners(sent, size)
  const detections = sent
    .map(({ bbox_xyxy, score, concept }) => ({ box: clip(fromXyxy(bbox_xyxy), size), score, concept }))
    .filter(({ box }) => area(box) > 0)
  const dropped = sent.length - detections.length
  const notes = dropped > 0 ? [`${dropped} of ${sent.length} boxes had no area in the image, and were left out.`] : []
  return { detections, notes, durationMs: performance.now() - started }
}

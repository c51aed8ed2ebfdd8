import { type Box, toXyxy } from '../../geometry/box.ts'
import { type Attempt, record } from '../attempt.ts'

/** Stage 7. */
export async function segment(attempt: Attempt, box: Box): Promise<void> {
  const found = await attempt.models.segment(box)
  const prompt = toXyxy(box).map(Math.round).join(', ')
  record(attempt, { stage: 'segment', role: 'segmenter', prompt, reply: 'a mask', thinking: null }, found)
  attempt.trace.masks?.push(found.mask)
}

import { area, areaFraction, iou, type Size } from '../../geometry/box.ts'
import type { Detection } from '../ports.ts'
import type { Candidate, RawBox, Trace } from '../trace.ts'

export interface FilterRules {
  threshold: number
  minArea: number
  nmsOverlap: number
  primary: number
  /** Boxes of these concepts pass at any size. */
  spared?: readonly string[]
}

/** Stage 4. Gives every box its fate, best score first, and numbers the survivors from the largest. */
export function filterDetections(
  found: readonly Detection[],
  image: Size,
  rules: FilterRules,
): { detections: RawBox[]; candidates: Candidate[] } {
  const detections = found
    .map(({ box, score, concept }): RawBox => ({ box, score, concept, fate: 'other' }))
    .sort((a, b) => b.score - a.score)
  const survivors: { raw: RawBox; index: number }[] = []
  detections.forEach((raw, index) => {
    if (raw.score < rules.threshold) raw.fate = 'low-score'
    else if (areaFraction(raw.box, image) < rules.minArea && !rules.spared?.includes(raw.concept))
      raw.fate = 'too-small'
    else {
      const winner = survivors.find((survivor) => iou(survivor.raw.box, raw.box) > rules.nmsOverlap)
      if (winner) Object.assign(raw, { fate: 'suppressed', suppressedBy: winner.index })
      else survivors.push({ raw, index })
    }
  })
  const candidates = survivors
    .sort((a, b) => area(b.raw.box) - area(a.raw.box))
    .map(({ raw, index }, number): Candidate => {
      const primary = number < rules.primary
      if (primary) raw.fate = 'primary'
      return { number, detection: index, box: raw.box, concept: raw.concept, score: raw.score, primary }
    })
  return { detections, candidates }
}

/** For a method that picks its primary candidates by something other than size. */
export function makePrimary({ candidates, detections }: Trace, chosen: readonly Candidate[]): void {
  for (const candidate of candidates) {
    candidate.primary = chosen.includes(candidate)
    Object.assign(detections[candidate.detection] ?? {}, { fate: candidate.primary ? 'primary' : 'other' })
  }
}

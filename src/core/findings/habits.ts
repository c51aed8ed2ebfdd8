import { ByImage, differenceOf } from '../statistics/statistics.ts'
import { LEAST_IMAGES } from './level.ts'

/** A habit is this many times as frequent as expected, and this much of all samples more. */
const LEAST_RATIO = 1.5
const LEAST_EXCESS = 0.03

export interface Lean {
  share: number
  expectedShare: number
  /** One-sided. It is 1 for a lean too slight to matter, however sure. */
  pValue: number
}

export function isMarked(share: number, expectedShare: number): boolean {
  return share >= LEAST_RATIO * expectedShare && share - expectedShare >= LEAST_EXCESS
}

/** Whether samples have something more often than they are expected to: a paired t-test, clustered by image. */
export function leanOf(has: Int8Array, expected: Int8Array, images: Int32Array): Lean {
  const shareOf = (marks: Int8Array): number => marks.reduce((sum, mark) => sum + mark, 0) / marks.length
  const [share, expectedShare] = [shareOf(has), shareOf(expected)]
  if (!isMarked(share, expectedShare)) return { share, expectedShare, pValue: 1 }
  const leads = new ByImage()
  for (let at = 0; at < has.length; at++)
    leads.add(images[at] as number, (has[at] as number) - (expected[at] as number))
  const { nonZeroImages } = leads
  if (nonZeroImages < LEAST_IMAGES) return { share, expectedShare, pValue: 1 }
  // No test can be surer than the sign test is when every image that differs leans the same way.
  return { share, expectedShare, pValue: Math.max((differenceOf(leads).pValue ?? 1) / 2, 2 ** -nonZeroImages) }
}

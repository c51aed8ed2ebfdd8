import { areaFraction, type Box, type Size } from '../geometry/box.ts'

/** The target's share of the image, in percent. The paper reports recall under 5% and under 20%. */
export type SizeBucket = 'under-5' | '5-10' | '10-20' | 'over-20'

/** By the smallest of several targets. Null without a target or without the image's size. */
export function sizeBucketOf(truth: readonly Box[] | null, image: Size | null): SizeBucket | null {
  if (!truth?.length || !image) return null
  const share = Math.min(...truth.map((box) => areaFraction(box, image)))
  if (share < 0.05) return 'under-5'
  if (share < 0.1) return '5-10'
  return share < 0.2 ? '10-20' : 'over-20'
}

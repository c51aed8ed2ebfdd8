import { areaFraction, type Box, type Size } from '../geometry/box.ts'
import { wordsOf } from '../language/words.ts'

/** The target's share of the image, in percent. The paper reports recall under 5% and under 20%. */
export const SIZE_BUCKETS = ['under-5', '5-10', '10-20', 'over-20'] as const
export type SizeBucket = (typeof SIZE_BUCKETS)[number]

export const SIZE_LABELS: Record<SizeBucket, string> = {
  'under-5': 'Under 5%',
  '5-10': '5 to 10%',
  '10-20': '10 to 20%',
  'over-20': '20% or more',
}

/** By the smallest of several targets. Null without a target or without the image's size. */
export function sizeBucketOf(truth: readonly Box[] | null, image: Size | null): SizeBucket | null {
  if (!truth?.length || !image) return null
  const share = Math.min(...truth.map((box) => areaFraction(box, image)))
  if (share < 0.05) return 'under-5'
  if (share < 0.1) return '5-10'
  return share < 0.2 ? '10-20' : 'over-20'
}

export const LENGTH_BUCKETS = ['1-2', '3-4', '5-8', 'over-8'] as const
export type LengthBucket = (typeof LENGTH_BUCKETS)[number]

export const LENGTH_LABELS: Record<LengthBucket, string> = {
  '1-2': '1 or 2 words',
  '3-4': '3 or 4 words',
  '5-8': '5 to 8 words',
  'over-8': '9 words or more',
}

export function lengthBucketOf(expression: string): LengthBucket {
  const { length } = wordsOf(expression)
  if (length <= 2) return '1-2'
  if (length <= 4) return '3-4'
  return length <= 8 ? '5-8' : 'over-8'
}

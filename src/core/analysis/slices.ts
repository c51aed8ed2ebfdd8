import type { Blame, Outcome } from './score.ts'
import { ByImage, type Rate, rateOf, share } from './statistics.ts'

/** A finished result. The scores are null without a label. */
export interface ScoredResult {
  image: number
  outcome: Outcome
  correct: number | null
  blame: Blame | null
  recalled: number | null
  maskIou: number | null
}

/** The figures of any group of results. */
export interface Slice extends Rate {
  candidateRecall: number | null
  /** Of the finished samples. */
  rejectionRate: number | null
  /** The mean over the samples that have a true mask, and their number. */
  maskIou: number | null
  masks: number
}

export function sliceOf(results: readonly ScoredResult[]): Slice {
  const hits = new ByImage()
  let [offered, recalled, rejected, masks, maskSum] = [0, 0, 0, 0, 0]
  for (const result of results) {
    if (result.correct !== null) hits.add(result.image, result.correct)
    if (result.outcome === 'rejected') rejected++
    if (result.recalled !== null) offered++
    if (result.maskIou !== null) masks++
    recalled += result.recalled ?? 0
    maskSum += result.maskIou ?? 0
  }
  return {
    ...rateOf(hits),
    candidateRecall: share(recalled, offered),
    rejectionRate: share(rejected, results.length),
    maskIou: share(maskSum, masks),
    masks,
  }
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

export function countsOf<Value>(values: readonly Value[]): Map<Value, number> {
  const counts = new Map<Value, number>()
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1)
  return counts
}

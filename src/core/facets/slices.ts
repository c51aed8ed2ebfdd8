import type { Blame, Outcome } from '../scoring/score.ts'
import { ByImage, type Rate, rateOf, share } from '../statistics/statistics.ts'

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

/** Sums results as they come, so that one pass over a run serves all its groups. */
export class SliceSums {
  readonly #hits = new ByImage()
  #results = 0
  #offered = 0
  #recalled = 0
  #rejected = 0
  #masks = 0
  #maskSum = 0

  add({ image, outcome, correct, recalled, maskIou }: Omit<ScoredResult, 'blame'>): void {
    this.#results++
    if (correct !== null) this.#hits.add(image, correct)
    if (outcome === 'rejected') this.#rejected++
    if (recalled !== null) {
      this.#offered++
      this.#recalled += recalled
    }
    if (maskIou !== null) {
      this.#masks++
      this.#maskSum += maskIou
    }
  }

  get slice(): Slice {
    return {
      ...rateOf(this.#hits),
      candidateRecall: share(this.#recalled, this.#offered),
      rejectionRate: share(this.#rejected, this.#results),
      maskIou: share(this.#maskSum, this.#masks),
      masks: this.#masks,
    }
  }
}

export function sliceOf(results: readonly ScoredResult[]): Slice {
  const sums = new SliceSums()
  for (const result of results) sums.add(result)
  return sums.slice
}

export function countsOf<Value>(values: readonly Value[]): Map<Value, number> {
  const counts = new Map<Value, number>()
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1)
  return counts
}

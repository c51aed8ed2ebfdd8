/** How many samples there are, and how many of them have the value 1 and the value -1. */
export interface Tally {
  count: number
  plus: number
  minus: number
}

export const meanIn = ({ count, plus, minus }: Tally): number => (plus - minus) / count

export function without(whole: Tally, part: Tally): Tally {
  return { count: whole.count - part.count, plus: whole.plus - part.plus, minus: whole.minus - part.minus }
}

const term = (count: number, chance: number): number => (count > 0 ? count * Math.log(chance) : 0)

function yesNoLikelihood({ count, plus }: Tally, mean: number): number {
  return term(plus, mean) + term(count - plus, 1 - mean)
}

/** The highest log likelihood of values 1, 0 and -1 with this mean. The chance of -1 is the root of a quadratic. */
function pairedLikelihood({ count, plus, minus }: Tally, mean: number): number {
  const linear = (2 * count - plus + minus) * mean - plus - minus
  const root = Math.sqrt(Math.max(0, linear ** 2 + 8 * count * minus * mean * (1 - mean)))
  const ofMinus = (root - linear) / (4 * count)
  return term(plus, ofMinus + mean) + term(minus, ofMinus) + term(count - plus - minus, 1 - 2 * ofMinus - mean)
}

/** Of a concave function, by golden sections. */
function highestBetween(low: number, high: number, of: (at: number) => number): number {
  const cut = (from: number, to: number): number => from + (to - from) * 0.381966
  let [near, far, best] = [low, high, cut(low, high)]
  let highest = of(best)
  for (let step = 0; step < 24; step++) {
    const tried = cut(best, far)
    const value = of(tried)
    if (value > highest) [near, best, highest] = [best, tried, value]
    else [near, far] = [tried, near]
  }
  return highest
}

/**
 * The signed root of the likelihood ratio for "both have the same mean", were the samples independent. A t statistic
 * would overrate a small group with rare failures, and the search looks far into that tail.
 */
export function signedRoot(group: Tally, rest: Tally, isPaired: boolean): number {
  if (group.count === 0 || rest.count === 0) return 0
  const [own, others] = [meanIn(group), meanIn(rest)]
  if (own === others) return 0
  const likelihood = isPaired ? pairedLikelihood : yesNoLikelihood
  const shared = (mean: number): number => likelihood(group, mean) + likelihood(rest, mean)
  const together = isPaired
    ? highestBetween(own, others, shared)
    : shared((group.plus + rest.plus) / (group.count + rest.count))
  const apart = likelihood(group, own) + likelihood(rest, others)
  return Math.sign(own - others) * Math.sqrt(Math.max(0, 2 * (apart - together)))
}

/** One value for each sample, to be explained. */
export interface Outcome {
  /** 1 or 0. Of a pair of runs: 1 where only the first is right, -1 where only the second is, and otherwise 0. */
  values: Int8Array
  /** Each sample's image, as a small whole number. */
  images: Int32Array
  isPaired: boolean
}

export interface Contrast extends Tally {
  /** In standard errors; above zero where the group's mean is above the rest's. */
  z: number
  /** How many times the variance is that of independent samples. At least 1. */
  designEffect: number
  images: number
  restImages: number
}

/** Tests groups against the rest: a likelihood-ratio test with Rao and Scott's correction for samples that share an image. */
export class Contrasts {
  readonly all: Tally
  readonly images: number
  /** That of a group made of whole images. */
  readonly designEffect: number
  readonly #outcome: Outcome
  readonly #mean: number
  /** By image: its samples, and the sum of their distances from the mean. */
  readonly #sizes: Int32Array
  readonly #sums: Float64Array
  readonly #imageSquares: number
  /** The same of the group in hand; all zero between tests. */
  readonly #groupSizes: Int32Array
  readonly #groupSums: Float64Array

  constructor(outcome: Outcome) {
    const { values, images } = outcome
    const slots = images.reduce((most, image) => Math.max(most, image), 0) + 1
    this.#outcome = outcome
    this.all = this.tally(new Int32Array(values.length).map((_, row) => row))
    this.#mean = meanIn(this.all)
    this.#sizes = new Int32Array(slots)
    this.#sums = new Float64Array(slots)
    this.#groupSizes = new Int32Array(slots)
    this.#groupSums = new Float64Array(slots)
    for (let row = 0; row < values.length; row++) {
      ;(this.#sizes[images[row] as number] as number)++
      ;(this.#sums[images[row] as number] as number) += (values[row] as number) - this.#mean
    }
    this.images = this.#sizes.reduce((count, size) => count + Number(size > 0), 0)
    this.#imageSquares = this.#sums.reduce((total, sum) => total + sum * sum, 0)
    this.designEffect = Math.max(1, this.#imageSquares / this.#squares(this.all) || 1)
  }

  tally(rows: Int32Array): Tally {
    const { values } = this.#outcome
    let [sum, changed] = [0, 0]
    for (let at = 0; at < rows.length; at++) {
      const value = values[rows[at] as number] as number
      sum += value
      changed += value & 1
    }
    return { count: rows.length, plus: (changed + sum) / 2, minus: (changed - sum) / 2 }
  }

  #squares({ count, plus, minus }: Tally): number {
    return plus + minus - 2 * this.#mean * (plus - minus) + count * this.#mean ** 2
  }

  of(rows: Int32Array): Contrast {
    const { values, images, isPaired } = this.#outcome
    const [sizes, sums, mean] = [this.#groupSizes, this.#groupSums, this.#mean]
    const touched: number[] = []
    for (let at = 0; at < rows.length; at++) {
      const image = images[rows[at] as number] as number
      const value = values[rows[at] as number] as number
      if ((sizes[image] as number)++ === 0) touched.push(image)
      ;(sums[image] as number) += value - mean
    }
    // The sandwich variance of the score, over what it would be were each sample an image of its own.
    const group = this.tally(rows)
    const share = rows.length / values.length
    let [clustered, covered] = [share ** 2 * this.#imageSquares, 0]
    for (const image of touched) {
      const sum = sums[image] as number
      clustered += sum * (sum - 2 * share * (this.#sums[image] as number))
      if (sizes[image] === this.#sizes[image]) covered++
      sizes[image] = 0
      sums[image] = 0
    }
    const independent = (1 - 2 * share) * this.#squares(group) + share ** 2 * this.#squares(this.all)
    const designEffect = Math.max(1, clustered / independent || 1)
    const z = signedRoot(group, without(this.all, group), isPaired) / Math.sqrt(designEffect)
    return { ...group, z, designEffect, images: touched.length, restImages: this.images - covered }
  }
}

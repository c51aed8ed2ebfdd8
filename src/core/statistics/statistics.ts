import { criticalT, twoSidedP } from './student.ts'

export type Interval = [low: number, high: number]

/** Values summed by image. Expressions of one image succeed and fail together, so the image is the unit of chance. */
export class ByImage {
  count = 0
  sum = 0
  readonly #ids: number[] = []
  readonly #counts: number[] = []
  readonly #sums: number[] = []
  /** Needed only once the images stop coming in rising order. */
  #places: Map<number, number> | undefined
  #place = -1

  add(image: number, sum: number, count = 1): void {
    if (this.#place < 0 || this.#ids[this.#place] !== image) this.#place = this.#placeOf(image)
    ;(this.#counts[this.#place] as number) += count
    ;(this.#sums[this.#place] as number) += sum
    this.count += count
    this.sum += sum
  }

  #placeOf(image: number): number {
    const ids = this.#ids
    if (!this.#places && image < (ids.at(-1) ?? image)) this.#places = new Map(ids.map((id, place) => [id, place]))
    const known = this.#places?.get(image)
    if (known !== undefined) return known
    this.#places?.set(image, ids.length)
    this.#counts.push(0)
    this.#sums.push(0)
    return ids.push(image) - 1
  }

  /** Image by image, less other values of the same samples. */
  less(other: ByImage): ByImage {
    const rest = new ByImage()
    for (let place = 0; place < this.images; place++)
      rest.add(place, (this.#sums[place] as number) - (other.#sums[place] as number), this.#counts[place])
    return rest
  }

  get images(): number {
    return this.#ids.length
  }

  /** The images whose values do not cancel out. */
  get nonZeroImages(): number {
    return this.#sums.reduce((found, sum) => found + Number(sum !== 0), 0)
  }

  /** Of the mean: the cluster-robust sandwich, with the factor G / (G - 1) for G images. */
  get variance(): number {
    // In whole numbers until the end, so that no spread is exactly zero.
    const squares = this.#sums.reduce(
      (total, sum, place) => total + (sum * this.count - (this.#counts[place] as number) * this.sum) ** 2,
      0,
    )
    return ((this.images / (this.images - 1)) * squares) / this.count ** 4
  }
}

export interface Rate {
  /** Finished and labelled: the denominator. */
  scored: number
  correct: number
  images: number
  accuracy: number | null
  /** 95%, clustered by image. Null with fewer than two images. */
  interval: Interval | null
}

export function share(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null
}

/** Wilson's interval, on the number of independent samples that the clustered variance is worth. */
export function rateOf(hits: ByImage): Rate {
  const { count, sum, images } = hits
  const rate = { scored: count, correct: sum, images, accuracy: share(sum, count) }
  if (images < 2) return { ...rate, interval: null }
  const p = sum / count
  // With all right or all wrong there is no spread to measure, so each image counts once.
  const effective = p === 0 || p === 1 ? images : Math.min(count, (p * (1 - p)) / hits.variance)
  const k = criticalT(images - 1) ** 2 / effective
  const centre = (p + k / 2) / (1 + k)
  const half = Math.sqrt(k * p * (1 - p) + (k * k) / 4) / (1 + k)
  return { ...rate, interval: [p === 0 ? 0 : centre - half, p === 1 ? 1 : centre + half] }
}

export interface Difference {
  /** A's accuracy minus B's. */
  difference: number | null
  /** 95%, paired and clustered by image. This and the p-value are null with fewer than two images. */
  interval: Interval | null
  pValue: number | null
}

/** A t-test on values that are 1 where only A is right, -1 where only B is, and otherwise 0. */
export function differenceOf(leads: ByImage): Difference {
  const { count, sum, images } = leads
  if (images < 2) return { difference: share(sum, count), interval: null, pValue: null }
  const difference = sum / count
  const error = Math.sqrt(leads.variance)
  const half = criticalT(images - 1) * error
  // Where every image shows the same lead, t is undefined and the sign test is exact.
  const pValue = sum === 0 ? 1 : error === 0 ? 2 ** (1 - images) : twoSidedP(difference / error, images - 1)
  return { difference, interval: [Math.max(-1, difference - half), Math.min(1, difference + half)], pValue }
}

/** Holm's correction for testing several pairs at once. */
export function holm(pValues: readonly number[]): number[] {
  const sorted = pValues.toSorted((a, b) => a - b)
  return pValues.map((p) =>
    Math.min(1, Math.max(...sorted.filter((other) => other <= p).map((other, rank) => other * (sorted.length - rank)))),
  )
}

export function meanOf(values: readonly number[]): number | null {
  return share(
    values.reduce((sum, value) => sum + value, 0),
    values.length,
  )
}

/** The sample standard deviation, of two values or more. */
export function deviationOf(values: readonly number[]): number {
  // Measured from the first value, so that equal values give exactly zero.
  const offsets = values.map((value) => value - (values[0] ?? 0))
  const mean = meanOf(offsets) ?? 0
  return Math.sqrt(offsets.reduce((sum, offset) => sum + (offset - mean) ** 2, 0) / (values.length - 1))
}

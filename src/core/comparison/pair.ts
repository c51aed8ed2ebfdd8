import { formatCount, plural } from '../format.ts'
import { points, pText, range, signedPoints } from '../scoring/figures.ts'
import { ByImage, type Difference, differenceOf, holm } from '../statistics/statistics.ts'
import type { Projection, TrialOutcome } from './trial.ts'

export const CELLS = ['bothCorrect', 'onlyA', 'onlyB', 'neither'] as const
export type Cell = (typeof CELLS)[number]

export function cellOf(a: number | undefined, b: number | undefined): Cell {
  if (a) return b ? 'bothCorrect' : 'onlyA'
  return b ? 'onlyB' : 'neither'
}

export interface Pair extends Record<Cell, number>, Difference {
  /** The runs' names. */
  a: string
  b: string
  shared: number
  images: number
  /** The shared samples on which either run has an error. With any, there is no interval and no p-value. */
  errors: number
  /** After Holm's correction for all the pairs of the comparison. */
  adjustedPValue: number | null
  significant: boolean
  sentence: string
  /** Of one sample's lead, as the images' clustering inflates it. It tells how many samples a difference needs. */
  variance: number | null
  /** These two where one run is a trial of the other. The projection is the trial's less the other's, in either order. */
  trial?: TrialOutcome
  projected?: Projection | null
}

/** Below this, the t-test calls chance significant far more often than 1 time in 20. */
export const FEWEST_DIFFERING_IMAGES = 10
export const ALPHA = 0.05

interface Contender {
  name: string
  /** 1 or 0 for each shared sample. */
  correct: Uint8Array
  /** The places of the samples that ended in an error. */
  errorRows?: readonly number[]
}

/** Quickest where the samples of an image are neighbours. */
export function sumByImage(images: ArrayLike<number>, valueAt: (row: number) => number): ByImage {
  const sums = new ByImage()
  for (let start = 0, end = 0; start < images.length; start = end) {
    let sum = 0
    while (end < images.length && images[end] === images[start]) sum += valueAt(end++)
    sums.add(images[start] as number, sum, end - start)
  }
  return sums
}

/**
 * Every pair, each in the order of the runs. `images` has the image of each shared sample. Where a run's results chose
 * the samples no test holds, and errors are no answers to test, so there is then no interval and no p-value.
 */
export function comparePairs(runs: readonly Contender[], images: ArrayLike<number>, { isChosen = false } = {}): Pair[] {
  const hits = runs.map(({ correct }) => sumByImage(images, (row) => correct[row] as number))
  const tested = runs.flatMap((a, index) =>
    runs.slice(index + 1).map((b, after) => {
      const leads = (hits[index] as ByImage).less(hits[index + 1 + after] as ByImage)
      const errors = new Set([a, b].flatMap(({ errorRows = [] }) => errorRows)).size
      const counts = { shared: images.length, ...cellsOf(a.correct, b.correct), images: leads.images, errors }
      const differing = leads.nonZeroImages
      const isUntested = isChosen || errors > 0
      const variance = isUntested || differing < FEWEST_DIFFERING_IMAGES ? null : leads.variance * leads.count
      const test = { ...differenceOf(leads), ...(isUntested && { interval: null, pValue: null }) }
      return { pair: { a: a.name, b: b.name, ...counts, ...test, variance }, differing }
    }),
  )
  const adjusted = holm(tested.map(({ pair }) => pair.pValue ?? 1))
  return tested.map(({ pair, differing }, index) => {
    const adjustedPValue = pair.pValue === null ? null : (adjusted[index] as number)
    const significant = differing >= FEWEST_DIFFERING_IMAGES && (adjustedPValue ?? 1) < ALPHA
    const judged = { ...pair, adjustedPValue, significant }
    return {
      ...judged,
      sentence: isChosen && images.length > 0 ? chosenSentence(pair) : sentenceOf(judged, differing, tested.length),
    }
  })
}

function cellsOf(a: Uint8Array, b: Uint8Array): Record<Cell, number> {
  let [inA, inB, bothCorrect] = [0, 0, 0]
  for (let row = 0; row < a.length; row++) {
    inA += a[row] as number
    inB += b[row] as number
    bothCorrect += (a[row] as number) & (b[row] as number)
  }
  const [onlyA, onlyB] = [inA - bothCorrect, inB - bothCorrect]
  return { bothCorrect, onlyA, onlyB, neither: a.length - bothCorrect - onlyA - onlyB }
}

function chosenSentence({ a, b, onlyA, onlyB }: Pick<Pair, 'a' | 'b' | 'onlyA' | 'onlyB'>): string {
  return `${a} is right on ${plural(onlyA, 'sample')} that ${b} misses, and wrong on ${formatCount(onlyB)} that it has right. A run's results chose these samples, so that says nothing of other samples and no test applies.`
}

function sentenceOf(pair: Omit<Pair, 'sentence'>, differing: number, pairs: number): string {
  const { a, b, difference, interval, pValue, adjustedPValue, onlyA, onlyB } = pair
  if (difference === null) return `${a} and ${b} have no scored sample in common yet.`
  if (pair.errors > 0)
    return `On ${plural(pair.errors, 'sample')}, ${a} or ${b} ended in an error. That is no answer of the model, so there is no test until those samples are tried again or left out.`
  if (onlyA + onlyB === 0) return `${a} and ${b} are right on exactly the same samples.`
  if (difference === 0)
    return `${a} and ${b} are level: each is right on ${plural(onlyA, 'sample')} that the other misses.`
  const [ahead, behind] = difference > 0 ? [a, b] : [b, a]
  const gap = points(Math.abs(difference))
  const lead = `${ahead} is ${Number(gap) === 0 ? 'under 0.1' : gap} points ahead of ${behind}`
  if (!interval || pValue === null || differing < FEWEST_DIFFERING_IMAGES) {
    return `${lead}, but their scores differ on only ${plural(differing, 'image')}: too few for this test to tell that from noise.`
  }
  const [low, high] = interval
  const evidence = `95% interval ${range(difference > 0 ? interval : [-high, -low], signedPoints)}, ${pText(pValue)}`
  if (pair.significant) return `${lead}, which is more than noise (${evidence}).`
  if (pValue >= ALPHA) return `${lead}, which could be noise (${evidence}).`
  return `${lead} (${evidence}), but among ${pairs} pairs that could be noise (${pText(adjustedPValue ?? 1)} after Holm's correction).`
}

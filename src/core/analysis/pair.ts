import { plural } from '../format.ts'
import { points, pText, range, signedPoints } from './figures.ts'
import { ByImage, type Difference, differenceOf, holm } from './statistics.ts'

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
  /** After Holm's correction for all the pairs of the comparison. */
  adjustedPValue: number | null
  significant: boolean
  sentence: string
}

/** Below this, the t-test calls chance significant far more often than 1 time in 20. */
const FEWEST_DIFFERING_IMAGES = 10
const ALPHA = 0.05

interface Contender {
  name: string
  /** 1 or 0 for each shared sample. */
  correct: Uint8Array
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

/** Every pair, each in the order of the runs. `images` has the image of each shared sample. */
export function comparePairs(runs: readonly Contender[], images: ArrayLike<number>): Pair[] {
  const tested = runs.flatMap((a, index) =>
    runs.slice(index + 1).map((b) => {
      const kinds = [0, 0, 0, 0] as [number, number, number, number]
      const leads = sumByImage(images, (row) => {
        const [first, second] = [a.correct[row] as number, b.correct[row] as number]
        kinds[(2 * first + second) as 0]++
        return first - second
      })
      const [neither, onlyB, onlyA, bothCorrect] = kinds
      const counts = { shared: images.length, bothCorrect, onlyA, onlyB, neither, images: leads.images }
      return { pair: { a: a.name, b: b.name, ...counts, ...differenceOf(leads) }, differing: leads.nonZeroImages }
    }),
  )
  const adjusted = holm(tested.map(({ pair }) => pair.pValue ?? 1))
  return tested.map(({ pair, differing }, index) => {
    const adjustedPValue = pair.pValue === null ? null : (adjusted[index] as number)
    const significant = differing >= FEWEST_DIFFERING_IMAGES && (adjustedPValue ?? 1) < ALPHA
    const judged = { ...pair, adjustedPValue, significant }
    return { ...judged, sentence: sentenceOf(judged, differing, tested.length) }
  })
}

function sentenceOf(pair: Omit<Pair, 'sentence'>, differing: number, pairs: number): string {
  const { a, b, difference, interval, pValue, adjustedPValue, onlyA, onlyB } = pair
  if (difference === null) return `${a} and ${b} have no scored sample in common yet.`
  if (onlyA + onlyB === 0) return `${a} and ${b} are right on exactly the same samples.`
  if (difference === 0)
    return `${a} and ${b} are level: each is right on ${plural(onlyA, 'sample')} that the other misses.`
  const [ahead, behind] = difference > 0 ? [a, b] : [b, a]
  const lead = `${ahead} is ${points(Math.abs(difference))} points ahead of ${behind}`
  if (!interval || pValue === null || differing < FEWEST_DIFFERING_IMAGES) {
    return `${lead}, but their scores differ on only ${plural(differing, 'image')}: too few for this test to tell that from noise.`
  }
  const [low, high] = interval
  const evidence = `95% interval ${range(difference > 0 ? interval : [-high, -low], signedPoints)}, ${pText(pValue)}`
  if (pair.significant) return `${lead}, which is more than noise (${evidence}).`
  if (pValue >= ALPHA) return `${lead}, which could be noise (${evidence}).`
  return `${lead} (${evidence}), but among ${pairs} pairs that could be noise (${pText(adjustedPValue ?? 1)} after Holm's correction).`
}

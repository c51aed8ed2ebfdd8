import { formatCount, plural } from '../format.ts'
import { points } from '../scoring/figures.ts'

/** The normal quantiles of a two-sided test at 5%, and of a power of 80%. */
const ERRORS_APART = 1.959964 + 0.841621
/** The share of samples on which exactly one of two runs is right, before any has been measured. */
export const ASSUMED_DISAGREEMENT = 0.2
export const DEFAULT_DIFFERENCE = 0.02

/** `variance` is that of one sample's lead: the squared standard error of a difference, times its samples. */
export function samplesNeeded(difference: number, variance = Math.max(ASSUMED_DISAGREEMENT, difference)): number {
  return Math.ceil((variance * ERRORS_APART ** 2) / difference ** 2)
}

export function smallestVisible(samples: number): number {
  const least = ERRORS_APART ** 2 / samples
  // Runs that are d apart disagree on at least d of their samples.
  return Math.max(least, Math.sqrt(ASSUMED_DISAGREEMENT * least))
}

export const POWER_ASSUMPTION = `That is four times in five at p < 0.05, if the runs disagree on ${points(ASSUMED_DISAGREEMENT, 0)}% of the samples and few samples share an image.`

export function inPoints(difference: number): string {
  const value = Number((100 * difference).toPrecision(3))
  return `${value} ${value === 1 ? 'point' : 'points'}`
}

export function visibleSentence(samples: number): string {
  const visible = smallestVisible(samples)
  return visible >= 1
    ? `With ${plural(samples, 'sample')}, no difference between two runs can be told from noise.`
    : `${formatCount(samples)} samples show a difference of ${points(visible)} points or more between two runs.`
}

export function neededSentence(difference: number, variance?: number): string {
  return `To see ${inPoints(difference)} takes about ${plural(samplesNeeded(difference, variance), 'sample')}.`
}

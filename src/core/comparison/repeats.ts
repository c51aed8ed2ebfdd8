import { plural } from '../format.ts'
import { percent, points } from '../scoring/figures.ts'
import type { Interval } from '../statistics/statistics.ts'

/** Of an accuracy over repeats. The deviation is the sample standard deviation. */
export interface Spread {
  mean: number
  deviation: number
}

/** Finished runs on the same samples whose configs differ only in `repeat`. */
export interface Repeats extends Spread {
  runs: { id: number; name: string; accuracy: number }[]
  /** The samples whose answer is not the same in every run. */
  differingAnswers: number
  /** The interval is that of the mean, clustered by image. */
  splits: (Spread & { split: string | null; interval: Interval | null })[]
  meanOverSplits: Spread
}

export function spreadText({ mean, deviation }: Spread): string {
  return `${points(mean)} ± ${points(deviation, 2)}`
}

export function repeatsSentence({ runs, mean, deviation, differingAnswers }: Repeats): string {
  return differingAnswers === 0
    ? `All ${runs.length} repeats gave the same answers (${percent(mean)}). Their deviation of 0 is no measure of uncertainty: use the interval.`
    : `Over ${runs.length} repeats: mean ${percent(mean)}, standard deviation ${points(deviation, 2)} points. Their answers differ on ${plural(differingAnswers, 'sample')}.`
}

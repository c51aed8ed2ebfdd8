import { plural } from '../format.ts'
import { percent, points } from './figures.ts'

/** Finished runs on the same samples whose configs differ only in `repeat`. */
export interface Repeats {
  runs: { id: number; name: string; accuracy: number }[]
  mean: number
  deviation: number
  /** The samples whose answer is not the same in every run. */
  differingAnswers: number
}

export function repeatsSentence({ runs, mean, deviation, differingAnswers }: Repeats): string {
  return differingAnswers === 0
    ? `All ${runs.length} repeats gave the same answers (${percent(mean)}), as models at temperature 0 may. Their deviation of 0 is no measure of uncertainty: use the interval.`
    : `Over ${runs.length} repeats: mean ${percent(mean)}, standard deviation ${points(deviation, 2)} points. Their answers differ on ${plural(differingAnswers, 'sample')}.`
}

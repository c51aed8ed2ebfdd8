import { meanOf } from '../statistics/statistics.ts'
import { PAPER_SPLITS } from './published.ts'

/** The splits that "the mean over splits" takes, everywhere: the paper's eight where all are there, else all. */
export function splitsInMean<Split extends { split: string | null }>(splits: readonly Split[]): Split[] {
  const papers = splits.filter(({ split }) => PAPER_SPLITS.includes(split ?? ''))
  return papers.length === PAPER_SPLITS.length ? papers : [...splits]
}

/** Unweighted. */
export function meanOverSplits(splits: readonly { split: string | null; accuracy: number | null }[]): number | null {
  return meanOf(splitsInMean(splits).map(({ accuracy }) => accuracy ?? 0))
}

export function meanLabel(splits: readonly { split: string | null }[]): string {
  return `mean of ${splitsInMean(splits).length}`
}

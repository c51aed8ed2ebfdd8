import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { ConfigDifference } from '../core/analysis/config-differences.ts'
import type { Pair } from '../core/analysis/pair.ts'
import type { ScoringRule } from '../core/analysis/score.ts'
import type { Rate } from '../core/analysis/statistics.ts'
import type { Bill } from '../core/analysis/usage.ts'
import type { Caveat, Coverage } from './analysis.ts'

export const MOST_RUNS = 6

/** On the shared samples, unless a field says otherwise. */
export interface ComparedRun extends Rate {
  id: number
  name: string
  datasetId: number
  /** In the order of the comparison's `splits`. */
  splits: Rate[]
  meanOverSplits: number | null
  /** These two count cached calls too, so runs compare fairly. Null for another system's predictions. */
  tokensPerSample: number | null
  modelSecondsPerSample: number | null
  wholeRun: { total: number; elapsedMs: number; spent: Bill; saved: Bill } | null
  caveats: Caveat[]
}

export interface Comparison {
  rule: ScoringRule
  /** The labelled samples that every run has finished. */
  shared: number
  images: number
  runs: ComparedRun[]
  splits: Coverage[]
  pairs: Pair[]
  configDifferences: ConfigDifference[]
  caveats: Caveat[]
}

const id = z.number().int()
const runs = z.object({ runIds: z.array(id) })

export const compareContract = {
  runs: oc.input(runs).output(type<Comparison>()),
}

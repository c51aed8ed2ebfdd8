import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { MaskPair } from '../core/comparison/mask-pair.ts'
import { CELLS, type Pair } from '../core/comparison/pair.ts'
import type { Repeats } from '../core/comparison/repeats.ts'
import { PATTERN, type Pattern, type PatternCount } from '../core/comparison/who-is-right.ts'
import type { Bill } from '../core/cost/usage.ts'
import type { ThresholdAccuracy } from '../core/geometry/benchmark-rule.ts'
import type { Box, Size } from '../core/geometry/box.ts'
import type { ConfigDifference } from '../core/runs/differences.ts'
import type { Segmentation } from '../core/sample.ts'
import type { LabelSet } from '../core/scoring/labels.ts'
import type { MaskFigures } from '../core/scoring/masks.ts'
import type { Miss } from '../core/scoring/miss.ts'
import type { ScoringRule } from '../core/scoring/score.ts'
import type { Rate } from '../core/statistics/statistics.ts'
import { type Caveat, type Coverage, TABLE_FORMATS } from './analysis.ts'
import type { ScoredAnswer } from './browse.ts'
import { comparisonFilterSchema } from './filter.ts'

export const MOST_RUNS = 6

/** A cell of one pair, or who of all the runs is right. */
export const listNameSchema = z.union([z.enum(CELLS), z.string().regex(PATTERN) as z.ZodType<Pattern, Pattern>])

/** On the shared samples, unless a field says otherwise. */
export interface ComparedRun extends Rate, MaskFigures {
  id: number
  name: string
  datasetId: number
  /** In the order of the comparison's `splits`. */
  splits: Rate[]
  meanOverSplits: number | null
  /** Null unless its rule is `ref-l4`. */
  thresholdAccuracy: ThresholdAccuracy | null
  /** Null under another rule than the standard one. */
  miss: Partial<Record<Miss, number>> | null
  /** These two count cached calls too, so runs compare fairly. Null for another system's predictions. */
  tokensPerSample: number | null
  modelSecondsPerSample: number | null
  wholeRun: { total: number; elapsedMs: number; spent: Bill; saved: Bill } | null
  caveats: Caveat[]
}

export interface Comparison {
  rule: ScoringRule
  scoredAgainst: LabelSet
  /** The labelled samples that every run has finished. */
  shared: number
  images: number
  runs: ComparedRun[]
  splits: Coverage[]
  pairs: Pair[]
  /** Of the runs that answer with masks, on the shared samples that have a true one. */
  maskPairs: (Omit<MaskPair, 'widestRows'> & { /** As ids in the first run's dataset. */ widest: number[] })[]
  /** With three runs or more. */
  whoIsRight: PatternCount[]
  /** The runs whose results chose the shared samples. With any, no pair has an interval or a p-value. */
  chosenBy: string[]
  /** Each set of the runs that differ only in `repeat`. */
  repeats: Repeats[]
  configDifferences: ConfigDifference[]
  caveats: Caveat[]
}

/** One sample with every run's answer, for a thumbnail. */
export interface SampleCard {
  id: number
  expression: string
  truth: Box[] | null
  /** Other objects that count as right. */
  also: Box[]
  /** The true mask, where some run answers with masks. */
  segmentation: Segmentation | null
  /** Null while the file is missing. */
  imageId: number | null
  size: Size | null
  /** In the order of the runs; null where a run lacks the sample. */
  results: (ScoredAnswer | null)[]
  /** The labelled objects that runs found in place of the target. */
  otherObjects: Box[]
}

const id = z.number().int()
const runs = z.object({
  runIds: z.array(id),
  /** Its conditions on results are about the first run, unless it names one. */
  filter: comparisonFilterSchema.optional(),
})

/** The pair is `a` and `b`. */
const listSchema = runs.extend({ list: listNameSchema, a: id.optional(), b: id.optional() })
export type ListRequest = z.infer<typeof listSchema>

/** Each of `findings` is the grid's query for a finding's samples, with the run that it is about. */
const groupsSchema = listSchema.extend({ findings: z.array(z.string()).max(100).optional() })
export type GroupsRequest = z.infer<typeof groupsSchema>

/** A list's sample ids, in groups. */
export interface ListGroups {
  /** The largest first. The kind is null where the wrong runs miss in different ways. */
  byMiss: { miss: Miss | null; ids: number[] }[]
  /** In the order of the request. A sample can be in several. */
  byFinding: number[][]
  inNoFinding: number[]
}

export const compareContract = {
  runs: oc.input(runs).output(type<Comparison>()),
  tables: oc.input(runs.extend({ format: z.enum(TABLE_FORMATS) })).output(type<string>()),
  groups: oc.input(groupsSchema).output(type<ListGroups>()),
  /** Sample ids, in the first run's dataset. Those of one kind of miss are together, as in `groups`. */
  list: oc.input(listSchema).output(type<number[]>()),
  cards: oc.input(runs.extend({ sampleIds: z.array(id).max(100) })).output(type<SampleCard[]>()),
  /** The sample's id in each run's dataset; null where that has no such sample. */
  twins: oc.input(runs.extend({ sampleId: id })).output(type<(number | null)[]>()),
}

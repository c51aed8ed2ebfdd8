import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { Box, Size } from '../core/geometry/box.ts'
import type { LabelSet } from '../core/scoring/labels.ts'
import type { AgainstLast } from '../core/series/against-last.ts'
import type { History } from '../core/series/history.ts'
import type { Rate } from '../core/statistics/statistics.ts'
import type { ScoredAnswer } from './browse.ts'
import { predictionRules } from './datasets.ts'
import { filterSchema, type SampleFilter } from './filter.ts'
import type { FoundGroup, GroupMeans } from './findings.ts'
import { trashedSchema } from './workspace.ts'

const id = z.number().int()

const sourceSchema = predictionRules.extend({
  folder: z.string().trim().min(1, 'Give a folder'),
  /** Only the files that have this in their names. */
  files: z.string().optional(),
  /** Where the logs make their own dataset: a folder to search for its images. */
  images: z.string().optional(),
})
export type SeriesSource = z.infer<typeof sourceSchema>

export interface Checkpoint {
  step: number
  runId: number
  /** The run's name. */
  run: string
}

export interface ImportedSeries {
  seriesId: number
  name: string
  datasetId: number
  dataset: string
  /** All that it now has. */
  checkpoints: number
  added: (Checkpoint & { total: number; correct: number; accuracy: number | null })[]
  /** The steps that could not be read. The warnings say why. */
  failed: number[]
  warnings: string[]
}

export const seriesRequestSchema = z.object({
  seriesId: id,
  /** Only the steps from this one on. */
  since: id.min(0).optional(),
  filter: filterSchema.optional(),
})
export type SeriesRequest = z.infer<typeof seriesRequestSchema>

export interface SeriesStep extends Checkpoint, Rate {
  /** The replies from which no answer could be read. */
  unreadable: number
  /** Null for the last step. */
  againstLast: AgainstLast | null
}

export type Histories = Record<History, number>

/** All figures are on the samples that every one of its steps has scored. */
export interface SeriesReport {
  id: number
  name: string
  datasetId: number
  dataset: string
  scoredAgainst: LabelSet
  /** The grid's filter for these samples, without a run. */
  filter: SampleFilter
  /** With those before `since`. */
  allSteps: number[]
  samples: number
  images: number
  steps: SeriesStep[]
  /** The step with the most right answers; of several, the latest. */
  best: number
  histories: Histories
  /** Where the first steps' replies are largely unreadable: the histories from the first step at which they are not. */
  readable: { since: number; histories: Histories } | null
  /** What its curve can be split by. */
  breakdowns: { by: string; label: string }[]
  notes: string[]
}

/** The curve of each group of one facet. */
export interface SeriesCurves {
  by: string
  label: string
  groups: { label: string; filter: SampleFilter; samples: number; steps: Rate[] }[]
}

export interface SeriesReplies {
  /** The first three words, in lower case, of those that are most frequent at some step. */
  openings: string[]
  /** Its `openings` count the replies that have each. */
  steps: (Checkpoint & { replies: number; medianWords: number | null; openings: number[] })[]
}

/** A group in which more samples were learned, or forgotten, than in the rest. `filter` opens those samples. */
export interface SeriesFinding extends FoundGroup, GroupMeans {
  kind: 'learned' | 'forgotten'
  sentence: string
  /** The samples of that kind in the group beyond the rate of the rest, as a share of all samples. */
  pointsAtStake: number
}

export interface SeriesFindings {
  findings: SeriesFinding[]
  /** Groups that do not survive the correction for the search. */
  leads: SeriesFinding[]
  summary: string
}

/** Its `iou` is null without a box, and where answers count as points. */
export interface GivenAnswer extends ScoredAnswer {
  reply: string | null
}

export interface SampleAcrossSteps {
  id: number
  series: string
  expression: string
  truth: Box[] | null
  /** Null while the file is missing. */
  imageId: number | null
  size: Size | null
  /** An answer is null where that step lacks the sample. */
  steps: (Checkpoint & { answer: GivenAnswer | null })[]
}

export const seriesContract = {
  report: oc.input(seriesRequestSchema).output(type<SeriesReport>()),
  /** `by` is one of the report's `breakdowns`. */
  curves: oc.input(seriesRequestSchema.extend({ by: z.string() })).output(type<SeriesCurves>()),
  replies: oc.input(seriesRequestSchema).output(type<SeriesReplies>()),
  findings: oc.input(seriesRequestSchema).output(type<SeriesFindings>()),
  /** The ids of those that pass, and first those whose image is at hand. */
  samples: oc.input(z.object({ filter: filterSchema })).output(type<number[]>()),
  sample: oc.input(z.object({ seriesId: id, sampleId: id })).output(type<SampleAcrossSteps>()),
  /** Adds the checkpoints that the series lacks. For one that exists, the name alone reads its folder again. */
  import: oc
    .input(sourceSchema.partial().extend({ name: z.string(), datasetId: id.optional() }))
    .output(type<{ jobId: number }>()),
  /** With the runs that are still named after it. */
  rename: oc.input(z.object({ seriesId: id, name: z.string() })),
  /** To the trash, with its runs. */
  delete: oc.input(z.object({ seriesId: id })).output(trashedSchema),
}

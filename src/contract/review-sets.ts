import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { Bill } from '../core/cost/usage.ts'
import { STRATA } from '../core/facets/facets.ts'
import { formatCount } from '../core/format.ts'
import { LABEL_SETS } from '../core/scoring/labels.ts'
import type { Interval } from '../core/statistics/statistics.ts'
import { TABLE_FORMATS } from './analysis.ts'
import { filterSchema, type SampleFilter } from './filter.ts'
import type { Reviewer } from './review.ts'
import { trashedSchema } from './workspace.ts'

export const MAX_SET_SIZE = 10_000
const id = z.number().int()
const count = z.number().int().min(0)
const name = z.string().trim().min(1, 'Give a name')

/** How a set was drawn, and the counts of that moment. */
export const drawSchema = z.object({
  /** As the grid's address spells it. */
  filter: z.string(),
  seed: count,
  /** A facet's name. Any text, so that a stored set outlives its facet. */
  by: z.string().nullable(),
  /** One, unless it was drawn by strata. */
  strata: z.array(z.object({ name: z.string(), population: count })).min(1),
  /** Of the whole run: the denominator of its accuracy. */
  scored: count,
  /** Set for an audit of labels. Its two strata are its suspects and its random draw, and `scored` counts the labels. */
  audit: z.object({ scope: z.string() }).optional(),
  /** Those under which it was drawn. The source's unless given. */
  labels: z.enum(LABEL_SETS).optional(),
  /** The keys of the people whose reviews count, once somebody has named them. */
  named: z.array(z.string()).optional(),
})
export type Draw = z.infer<typeof drawSchema>

/** Why a member of an audit is suspected, and its place among the suspects. */
export const suspicionSchema = z.object({ rank: count, reasons: z.array(z.string().max(5000)).max(20) })

export interface ReviewSet extends Draw {
  id: number
  /** The same in every workspace, whatever the name. */
  key: string
  name: string
  runId: number
  runName: string
  size: number
  /** Those who have reviewed any of it. */
  reviewers: (Reviewer & { reviewed: number })[]
}

/** The named ones. Else, once two have finished, those who have: a stray tag under a third name must not move kappa. */
export function countedPeople({ reviewers, named, size }: ReviewSet): ReviewSet['reviewers'] {
  const people = reviewers.filter(({ kind }) => kind === 'person')
  if (named) return people.filter(({ key }) => named.includes(key))
  const finished = people.filter(({ reviewed }) => reviewed === size)
  return finished.length > 1 ? finished : people
}

export function populationOf({ strata }: Draw): number {
  return strata.reduce((sum, { population }) => sum + population, 0)
}

/** Such as "200 of 1,204 failures, seed 1". */
export function drawInWords(set: Draw & { size: number }): string {
  if (set.audit) {
    const [suspects, random] = set.strata.map(({ population }) => formatCount(population))
    return `${suspects} suspects and ${random} at random, from ${formatCount(set.scored)} labels ${set.audit.scope}, seed ${set.seed}`
  }
  const what = { '': 'samples', 'verdict=wrong': 'failures' }[set.filter] ?? `samples that pass ${set.filter}`
  const strata = set.by ? `, by ${set.by}` : ''
  return `${formatCount(set.size)} of ${formatCount(populationOf(set))} ${what}${strata}, seed ${set.seed}${set.labels === 'corrected' ? ', under corrected labels' : ''}`
}

export function queueOf({ id, runId }: Pick<ReviewSet, 'id' | 'runId'>): SampleFilter {
  return { run: runId, set: id }
}

/** From 0 to 1, and null while nothing is reviewed. The interval is 95%, clustered by image. */
export interface Share {
  share: number | null
  interval: Interval | null
}

/** By people alone. */
export interface TagReport extends Share {
  tagId: number
  name: string
  colour: string
  /** The failures that it stands for, as a share of all that the run has scored. */
  accuracyLost: Share
  /** Null where fewer than two people overlap, or none of them varies. */
  kappa: number | null
  /** With each settled disagreement in place of its originals. Null until one is settled. */
  settled: Share | null
  /** Each reviewer's own share. A model's comes with its kappa against the people. */
  byReviewer: { reviewerId: number; share: number | null; kappa?: number | null }[]
}

export interface SetReport {
  set: ReviewSet
  /** Samples that one person or more has reviewed, and that two or more have. */
  reviewed: number
  reviewedTwice: number
  agreement: 'cohen' | 'fleiss' | null
  /** Pooled over the tags. */
  kappa: number | null
  disputed: number
  settled: number
  /** Those that were given in this set, the most frequent first. */
  tags: TagReport[]
  /** `compared` counts the samples that a person has reviewed too. */
  models: { reviewerId: number; name: string; modelLabelled: true; compared: number; kappa: number | null }[]
  caveats: string[]
}

export interface SetComparison {
  sets: [SetReport, SetReport]
  /** The difference is the first set's share less the second's. */
  tags: { name: string; shares: [Share, Share]; difference: number | null; interval: Interval | null }[]
}

export interface ImportedTags {
  reviewer: Reviewer
  samples: number
  createdTags: string[]
  warnings: string[]
}

export interface ProposedTags {
  reviewer: Reviewer
  tagged: number
  /** Samples whose image or reply could not be read. They stay open. */
  failed: number
  spent: Bill
  warnings: string[]
}

const drawRequestSchema = z.object({
  name,
  /** Names the run. */
  filter: filterSchema,
  size: count.min(1).max(MAX_SET_SIZE),
  seed: count.max(2 ** 31 - 1),
  by: z.enum(STRATA).optional(),
})
export type DrawRequest = z.infer<typeof drawRequestSchema>

const tagsImportSchema = z.object({
  path: z.string().trim().min(1, 'Give a path'),
  /** Its name or id. */
  run: z.union([z.string(), id]),
  reviewer: name,
  /** A model gave these tags. */
  modelLabelled: z.boolean().optional(),
})
export type TagsImport = z.infer<typeof tagsImportSchema>

/** `model` is a chat role as a config spells it. */
const proposalSchema = z.object({ setId: id, model: z.record(z.string(), z.unknown()) })
export type ProposalRequest = z.infer<typeof proposalSchema>

export const reviewSetsContract = {
  list: oc.output(type<ReviewSet[]>()),
  draw: oc.input(drawRequestSchema).output(type<ReviewSet>()),
  /** Whose reviews count in its report. */
  nameReviewers: oc.input(z.object({ setId: id, reviewerIds: z.array(id).min(1, 'Choose a reviewer') })),
  /** To the trash. Its tags and notes stay. */
  delete: oc.input(z.object({ setId: id })).output(trashedSchema),
  report: oc.input(z.object({ setId: id })).output(type<SetReport>()),
  compare: oc.input(z.object({ setId: id, otherId: id })).output(type<SetComparison>()),
  /** Of the report, or with `otherId` of the comparison. */
  tables: oc
    .input(z.object({ setId: id, otherId: id.optional(), format: z.enum(TABLE_FORMATS) }))
    .output(type<string>()),
  importTags: oc.input(tagsImportSchema).output(type<ImportedTags>()),
  /** Of the samples that this model has yet to tag. */
  estimateProposals: oc.input(proposalSchema).output(type<Bill & { samples: number }>()),
  /** Its job is of the kind `tags`. */
  propose: oc.input(proposalSchema).output(type<{ jobId: number }>()),
}

import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import { FACET_NAMES, METADATA_SOURCES } from '../core/facets/facets.ts'
import type { Box, Size } from '../core/geometry/box.ts'
import type { Segmentation } from '../core/sample.ts'
import type { AnswerMasks } from '../core/scoring/masks.ts'
import type { Miss } from '../core/scoring/miss.ts'
import type { Blame, Outcome } from '../core/scoring/score.ts'
import { filterSchema, type SampleFilter } from './filter.ts'

/** One run's answer to a sample, with its verdict. */
export interface ScoredAnswer {
  outcome: Outcome
  prediction: Box[]
  iou: number | null
  correct: boolean | null
  blame: Blame | null
  miss: Miss | null
  masks?: AnswerMasks | undefined
}

interface CardResult extends ScoredAnswer {
  lostAt: string | null
  /** The labelled object that it found in place of the target. */
  otherObject: Box | null
}

/** One sample in the grid. Its expression and truth are the corrected ones where there is a correction. */
export interface Card {
  id: number
  sourceId: string
  imageId: number
  hasImage: boolean
  size: Size | null
  expression: string
  truth: Box[] | null
  /** The source label, where a correction has replaced it. */
  replacedTruth: Box[] | null
  replacedExpression: string | null
  also: Box[]
  /** The true mask under the labels in use, unless the run has only boxes. */
  segmentation: Segmentation | null
  corrected: boolean
  excluded: boolean
  result: CardResult | null
  tagIds: number[]
  reviewed: boolean
  noted: boolean
}

export const COUNTED = [...FACET_NAMES, ...METADATA_SOURCES, 'iou'] as const
export type Counted = (typeof COUNTED)[number]

export interface Counts {
  total: number
  /** With no condition but the dataset and the run. */
  unfiltered: number
  /** By value, with the facet's own condition left aside. The values of `iou` are the numbers of its bins. */
  facets: Record<Counted, Map<string, number>>
  /** The wrong results that pass the filter, or in a review set all that do, and how many of them are reviewed. */
  progress: { failures: number; reviewed: number }
}

/** Sample ids, but for `position`, which counts from 0 and is null for a sample outside the filter. */
export interface Neighbours {
  position: number | null
  total: number
  previous: number | null
  next: number | null
  /** The next unreviewed failure, or sample of a review set, going round. */
  nextFailure: number | null
}

export interface SavedView {
  id: number
  name: string
  datasetId: number
  filter: SampleFilter
}

const id = z.number().int()
const count = z.number().int().min(0)

const listingSchema = z.object({
  filter: filterSchema,
  /** Calls with the same text see the same list, so that tagging does not move samples under the user's hands. */
  visit: z.string().max(100).optional(),
})
export type Listing = z.infer<typeof listingSchema>

export const browseContract = {
  /** The cards show the tags of `author` beside those of the filter's reviewer, since a digit toggles those. */
  page: oc
    .input(listingSchema.extend({ offset: count, limit: count.max(500), author: id.optional() }))
    .output(type<{ total: number; cards: Card[] }>()),
  ids: oc.input(listingSchema.extend({ offset: count.optional(), limit: count.optional() })).output(type<number[]>()),
  locate: oc.input(listingSchema.extend({ sampleId: id })).output(type<number | null>()),
  counts: oc.input(z.object({ filter: filterSchema })).output(type<Counts>()),
  neighbours: oc.input(z.object({ filter: filterSchema, sampleId: id.nullable() })).output(type<Neighbours>()),
  /** A filter's other fields are passed over, so a script checks its names against these. */
  filterNames: oc.output(type<string[]>()),
  views: {
    list: oc.output(type<SavedView[]>()),
    /** With an id, renames that view or replaces its filter. */
    save: oc.input(z.object({ id: id.optional(), name: z.string(), filter: filterSchema })).output(type<SavedView>()),
    delete: oc.input(z.object({ id })),
  },
}

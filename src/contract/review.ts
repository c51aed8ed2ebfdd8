import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { Miss } from '../core/scoring/miss.ts'
import type { Blame } from '../core/scoring/score.ts'

const id = z.number().int()
const sampleIds = z.array(id)

export const NAME_LIMIT = 80
export const NOTE_LIMIT = 10_000
export const DESCRIPTION_LIMIT = 500

/** Every workspace has these two reviewers. The second holds what was decided where people disagreed. */
export const DEFAULT_REVIEWER = 1
export const SETTLED = 2
export const REVIEWER_KINDS = ['person', 'model', 'settled'] as const

export interface Reviewer {
  id: number
  /** The same in every workspace, whatever the name. */
  key: string
  name: string
  kind: (typeof REVIEWER_KINDS)[number]
}

/** Of a default reviewer, here or from a file, whom nobody has given a name. */
export function isUnnamed({ name }: { name: string }): boolean {
  return /^Default reviewer( \(\d+\))*$/.test(name)
}

export function reviewerLabel({ name, kind }: Pick<Reviewer, 'name' | 'kind'>): string {
  return kind === 'model' ? `${name} (model-labelled)` : name
}

export const TAG_COLOURS = {
  Gold: '#ddcc77',
  Teal: '#44aa99',
  Purple: '#aa4499',
  Rose: '#cc6677',
  Violet: '#8577e0',
  Blue: '#0072b2',
  Sky: '#56b4e9',
  Green: '#009e73',
  Orange: '#e69f00',
  Grey: '#8a94a3',
  Olive: '#999933',
  Pink: '#cc79a7',
  Vermilion: '#d55e00',
}

/** The one that the fewest tags have. */
export function nextTagColour(tags: readonly Tag[]): string {
  const uses = (colour: string): number => tags.filter((tag) => tag.colour === colour).length
  return Object.values(TAG_COLOURS).reduce((least, colour) => (uses(colour) < uses(least) ? colour : least))
}

export const tagSchema = z.object({
  id,
  name: z.string(),
  colour: z.string().regex(/^#[0-9a-f]{6}$/i, 'a colour is written #rrggbb'),
  /** A `sample` tag is about the label and shows in every run. A `result` tag is about one run's prediction. */
  scope: z.enum(['sample', 'result']),
  /** The key that toggles it. */
  digit: id.min(0).max(9).nullable(),
  archived: z.boolean(),
  /** When it applies, for people and for a model that proposes tags. */
  description: z.string().trim().max(DESCRIPTION_LIMIT),
})
export type Tag = z.infer<typeof tagSchema>

const newTagSchema = tagSchema
  .pick({ name: true, colour: true, scope: true, description: true })
  .partial({ description: true })
export type NewTag = z.infer<typeof newTagSchema>

const tagChangeSchema = tagSchema.omit({ scope: true }).partial().required({ id: true })
export type TagChange = z.infer<typeof tagChangeSchema>

/** Without `on`, an edit toggles: off if every sample has it, else on. */
const editSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('tag'), tagId: id, sampleIds, on: z.boolean().optional() }),
  z.object({ kind: z.literal('reviewed'), sampleIds, on: z.boolean().optional() }),
  z.object({
    kind: z.literal('note'),
    sampleId: id,
    text: z.string().max(NOTE_LIMIT),
    /** The versions that its writer has seen. Any other was written elsewhere meanwhile, and stays above this one. */
    over: z.array(z.string()).optional(),
  }),
])
export type Edit = z.infer<typeof editSchema>

export const changeSchema = z.object({
  runId: id.nullable(),
  /** The default reviewer unless given. */
  reviewerId: id.optional(),
  edits: z.array(editSchema),
  /** The reviewed mark comes with a tag or a note and goes with the last one, unless this is set, as it is for an undo. */
  exact: z.boolean().optional(),
})
export type Change = z.infer<typeof changeSchema>

export interface Review {
  tagIds: number[]
  note: string
  reviewed: boolean
}

export type SignedReview = Review & { reviewerId: number }

export interface TagCount {
  tagId: number
  verdict: 'correct' | 'wrong' | 'unscored'
  blame: Blame | null
  miss: Miss | null
  count: number
}

const placeSchema = z.object({ sampleId: id, runId: id.nullable() })

export const reviewContract = {
  /** Of one reviewer, or else of all people together. */
  get: oc.input(placeSchema.extend({ reviewerId: id.optional() })).output(type<Review>()),
  byReviewer: oc.input(placeSchema).output(type<SignedReview[]>()),
  /** Answers once the change is on disk, with the change that undoes it. */
  apply: oc.input(changeSchema).output(type<Change>()),
  /** Gives each edit its value and the samples that it would change now, and stores nothing. The answer is safe to apply twice. */
  resolve: oc.input(changeSchema).output(type<Change>()),
  againstBlame: oc.input(z.object({ runId: id, reviewerId: id.optional() })).output(type<TagCount[]>()),
  reviewers: {
    list: oc.output(type<Reviewer[]>()),
    /** With an id, renames that reviewer. */
    save: oc.input(z.object({ id: id.optional(), name: z.string() })).output(type<Reviewer>()),
  },
  tags: {
    list: oc.output(type<Tag[]>()),
    create: oc.input(newTagSchema).output(type<Tag>()),
    update: oc.input(tagChangeSchema).output(type<Tag>()),
  },
}

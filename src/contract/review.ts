import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { Blame } from '../core/analysis/score.ts'

const id = z.number().int()
const sampleIds = z.array(id)

export const NAME_LIMIT = 80
export const NOTE_LIMIT = 10_000

const tagSchema = z.object({
  id,
  name: z.string(),
  colour: z.string().regex(/^#[0-9a-f]{6}$/i, 'a colour is written #rrggbb'),
  /** A `sample` tag is about the label and shows in every run. A `result` tag is about one run's prediction. */
  scope: z.enum(['sample', 'result']),
  /** The key that toggles it. */
  digit: id.min(0).max(9).nullable(),
  archived: z.boolean(),
})
export type Tag = z.infer<typeof tagSchema>

const newTagSchema = tagSchema.pick({ name: true, colour: true, scope: true })
export type NewTag = z.infer<typeof newTagSchema>

const tagChangeSchema = tagSchema.omit({ scope: true }).partial().required({ id: true })
export type TagChange = z.infer<typeof tagChangeSchema>

/** Without `on`, an edit toggles: off if every sample has it, else on. */
const editSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('tag'), tagId: id, sampleIds, on: z.boolean().optional() }),
  z.object({ kind: z.literal('reviewed'), sampleIds, on: z.boolean().optional() }),
  z.object({ kind: z.literal('note'), sampleId: id, text: z.string().max(NOTE_LIMIT) }),
])
export type Edit = z.infer<typeof editSchema>

const changeSchema = z.object({
  runId: id.nullable(),
  edits: z.array(editSchema),
  /** A new tag or note also marks its result as reviewed, unless this is set, as it is for an undo. */
  exact: z.boolean().optional(),
})
export type Change = z.infer<typeof changeSchema>

export interface Review {
  tagIds: number[]
  note: string
  reviewed: boolean
}

export interface TagCount {
  tagId: number
  verdict: 'correct' | 'wrong' | 'unscored'
  blame: Blame | null
  count: number
}

export const reviewContract = {
  get: oc.input(z.object({ sampleId: id, runId: id.nullable() })).output(type<Review>()),
  /** Answers once the change is on disk, with the change that undoes it. */
  apply: oc.input(changeSchema).output(type<Change>()),
  againstBlame: oc.input(z.object({ runId: id })).output(type<TagCount[]>()),
  tags: {
    list: oc.output(type<Tag[]>()),
    create: oc.input(newTagSchema).output(type<Tag>()),
    update: oc.input(tagChangeSchema).output(type<Tag>()),
  },
}

import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import { MAX_TARGETS } from '../core/answers/answer.ts'
import { segmentationSchema } from '../core/answers/segmentation.ts'
import { LABEL_VERDICTS, type LabelVerdict } from '../core/audit/verdicts.ts'
import { area, boxSchema, type Size } from '../core/geometry/box.ts'

/** How a box came about that was made in Groundscope. It stays with the box through export and import. */
export const originSchema = z.enum(['drawn', 'model-proposed'])
export type Origin = z.infer<typeof originSchema>

const id = z.number().int()

/** SAM's for a box, SAM's after a person's clicks, or one that came from a file. */
const maskOriginSchema = z.enum(['model-proposed', 'refined', 'drawn'])

/** Its origin is null where the dataset's file has it. */
export const labelMaskSchema = z.object({ segmentation: segmentationSchema, origin: maskOriginSchema.nullable() })
export type LabelMask = z.infer<typeof labelMaskSchema>

export const truthSchema = z
  .array(boxSchema.refine((box) => area(box) > 0, 'a box needs a width and a height'))
  .max(MAX_TARGETS)

/** With the boxes that it was made for. */
export const madeMaskSchema = labelMaskSchema.extend({
  truth: z.array(boxSchema).max(MAX_TARGETS),
  origin: maskOriginSchema,
})
export type MadeMask = z.infer<typeof madeMaskSchema>

const labelSchema = z.object({
  expression: z.string().trim().min(1, 'write a few words that name the object').max(2000),
  /** Empty for no object; null while unlabelled. */
  truth: truthSchema.nullable(),
  /** Who placed the boxes: `model-proposed` ones were accepted unchanged. Null for an imported label. */
  origin: originSchema.nullable(),
  /** Other objects that fit the words too. An answer on any of them is right. */
  also: truthSchema,
  excluded: z.boolean(),
  /** Of all its boxes together. It stays with those: other boxes have none, until one is made for them. */
  mask: labelMaskSchema.nullable(),
})
export type Label = z.infer<typeof labelSchema>

/** What people changed of a label. Null leaves the source's value. */
export const correctionSchema = labelSchema.omit({ mask: true }).extend({
  expression: labelSchema.shape.expression.nullable(),
  also: truthSchema.min(1).nullable(),
})
export type Correction = z.infer<typeof correctionSchema>

export const NO_CORRECTION: Correction = { truth: null, origin: null, expression: null, also: null, excluded: false }

export const REASON_LIMIT = 2000

/** What one reviewer said of a source label. */
export const signedVerdictSchema = z.object({
  /** A reviewer's key, or for one known only from a file of errata "file:" and the name. */
  author: z.string().max(200),
  name: z.string().max(200),
  verdict: z.enum(LABEL_VERDICTS),
  correction: correctionSchema,
  reason: z.string().max(REASON_LIMIT),
  changedAt: z.number().int(),
})
export type SignedVerdict = z.infer<typeof signedVerdictSchema>

/** All of people's work on one label. Conflicts and rejections are a field and a value as JSON, and the former an origin. */
const labelStateSchema = z.object({
  correction: correctionSchema,
  verdicts: z.array(signedVerdictSchema),
  conflicts: z.array(z.tuple([z.string(), z.string(), originSchema.nullable()])),
  rejections: z.array(z.tuple([z.string(), z.string()])),
})
export type LabelState = z.infer<typeof labelStateSchema>

export const labelChangeSchema = z.object({ sampleId: id, from: labelStateSchema, to: labelStateSchema })
export type LabelChange = z.infer<typeof labelChangeSchema>

export interface Folder {
  datasetId: number
  name: string
  path: string
  images: number
  expressions: number
}

export interface FolderImage {
  id: number
  name: string
  isMissing: boolean
  size: Size | null
  expressions: number
  /** How many of them have a box and no mask. */
  unmasked: number
  /** Its samples that still need a box. */
  unlabelled: { id: number; expression: string }[]
}

export interface LabelledSample {
  id: number
  sourceId: string
  /** With any correction applied. */
  label: Label
  source: Pick<Label, 'expression' | 'truth'>
  hasImportedMask: boolean
}

const newSampleSchema = z.object({
  imageId: id,
  expression: labelSchema.shape.expression,
  truth: truthSchema,
  origin: originSchema,
  mask: labelSchema.shape.mask.optional(),
  /** Its id in files. Sent again, it adds nothing. */
  sourceId: z.string().min(1).max(100).optional(),
})
export type NewSample = z.infer<typeof newSampleSchema>

const settlementSchema = z.object({
  sampleId: id,
  /** `verdict` is the whole label. */
  field: z.enum(['truth', 'expression', 'verdict']),
  /** Theirs, as JSON. */
  value: z.string(),
  keep: z.enum(['mine', 'theirs']),
})
export type Settlement = z.infer<typeof settlementSchema>

export interface ConflictSide extends Omit<Label, 'origin' | 'mask'> {
  verdicts: LabelVerdict[]
  /** Who says so and why, where that is known. */
  signed: Pick<SignedVerdict, 'name' | 'reason'> | null
}

/** Another person's correction or verdict, where there is a different one here. */
export interface Conflict extends Omit<Settlement, 'keep'>, Record<'mine' | 'theirs', ConflictSide> {
  sourceId: string
  /** Null while the file is missing. */
  imageId: number | null
  size: Size | null
}

/** If the boxes then have no mask, SAM makes one. The answer waits for that only where it is quick. */
const wantsMask = z.boolean().optional()

export const annotateContract = {
  conflicts: oc.input(z.object({ datasetId: id })).output(type<Conflict[]>()),
  /** Answers with what undoes it. */
  settle: oc.input(z.object({ settlements: z.array(settlementSchema) })).output(type<LabelChange[]>()),
  /** A value that equals the source's takes its correction away. Answers with the label as it was. */
  change: oc.input(z.object({ sampleId: id, change: labelSchema.partial(), wantsMask })).output(type<Label>()),
  openFolder: oc
    .input(z.object({ path: z.string().min(1, 'name a folder'), name: z.string().optional() }))
    .output(type<{ datasetId: number; warnings: string[] }>()),
  folders: oc.output(type<Folder[]>()),
  images: oc.input(z.object({ datasetId: id })).output(type<FolderImage[]>()),
  samples: oc.input(z.object({ imageId: id })).output(type<LabelledSample[]>()),
  add: oc.input(newSampleSchema.extend({ wantsMask })).output(type<{ sampleId: number }>()),
  /** Takes the size that the image's file has now, and scales its boxes to it. */
  adoptSize: oc.input(z.object({ imageId: id })),
  /** Takes the image's file, as it is now, for the one that its boxes were made on. */
  acceptFile: oc.input(z.object({ imageId: id })),
  /** Answers with what adds it again. */
  remove: oc.input(z.object({ sampleId: id })).output(type<NewSample>()),
}

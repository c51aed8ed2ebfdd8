import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import { type LabelMask, labelMaskSchema, truthSchema } from './annotate.ts'

const id = z.number().int()

const MOST_CLICKS = 200
/** Each takes SAM a moment. */
export const MOST_MASKED_BOXES = 100

const maskRequestSchema = z.object({
  imageId: id,
  boxes: truthSchema.min(1).max(MOST_MASKED_BOXES),
  /** The boxes that hold the last click get a new part. */
  clicks: z.array(z.object({ x: z.number(), y: z.number(), isInside: z.boolean() })).max(MOST_CLICKS),
  /** A box that it has too keeps its part of that mask, or has it refined. */
  earlier: z.object({ boxes: truthSchema, mask: labelMaskSchema }).nullish(),
})
export type MaskRequest = z.infer<typeof maskRequestSchema>

export interface FilledMasks {
  made: number
  warnings: string[]
}

/** SAM in Annotate and in Label. The first call downloads its weights. */
export const masksContract = {
  /** Answers once clicks on the image are quick. */
  prepare: oc.input(z.object({ imageId: id })).output(type<null>()),
  /** Encodes these images in turn, whenever no other waits, until the request is given up. */
  encodeAhead: oc.input(z.object({ imageIds: z.array(id).max(10) })).output(type<null>()),
  /** It stores nothing. Null where SAM finds nothing in the boxes. */
  make: oc.input(maskRequestSchema).output(type<LabelMask | null>()),
  /** Starts a job that gives a mask to each sample that has boxes and none. */
  fill: oc.input(z.object({ datasetId: id })).output(type<{ jobId: number }>()),
}

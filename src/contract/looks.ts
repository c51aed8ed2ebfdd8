import { oc, type } from '@orpc/contract'
import { z } from 'zod'

/** What is compared: the crop of a sample's target, or its whole image. */
export const LOOK_ATS = ['target', 'image'] as const
export type LookAt = (typeof LOOK_ATS)[number]

export interface LooksStatus {
  /** Those whose file is known, and of them those that are embedded. */
  images: number
  embedded: number
}

export interface Embedded {
  /** The images that got new embeddings. */
  images: number
  warnings: string[]
}

const dataset = z.object({ datasetId: z.number().int() })

export const looksContract = {
  status: oc.input(dataset).output(type<LooksStatus>()),
  /** Starts a job of the kind `embed`, for the images and targets that have no embedding yet. */
  embed: oc.input(dataset).output(type<{ jobId: number }>()),
}

import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { Fields } from '../core/answers/fields.ts'
import type { Settings } from '../core/config/settings.ts'
import type { Bill } from '../core/cost/usage.ts'
import type { BenchmarkRule } from '../core/geometry/benchmark-rule.ts'
import { type Box, boxSchema, type Size } from '../core/geometry/box.ts'
import { givenSchema } from '../core/pipeline/ports.ts'
import type { Trace } from '../core/pipeline/trace.ts'
import type { RunRecord } from '../core/runs/record.ts'
import type { Segmentation } from '../core/sample.ts'
import type { Blame, Outcome } from '../core/scoring/score.ts'
import type { LabelledSample } from './annotate.ts'
import { droppedIdSchema, groundingsContract } from './groundings.ts'

export const MAX_DROPPED_BYTES = 100_000_000

/** A dataset's image goes by its number, and a dropped image by the hash of its bytes. */
export const imageIdSchema = z.union([z.number().int(), droppedIdSchema])
export type ImageId = z.infer<typeof imageIdSchema>

export interface Image {
  id: ImageId
  name: string
  isMissing: boolean
  size: Size | null
}

export interface StoredScore {
  outcome: Outcome
  correct: boolean | null
  blame: Blame | null
}

export interface SampleDetail extends LabelledSample {
  datasetId: number
  split: string | null
  category: string | null
  segmentation: Segmentation | null
  image: Image
  /** Null with no run chosen. Settings are null for another system's predictions. */
  run: { id: number; name: string; record: RunRecord | null; settings: Settings | null } | null
  /** The run's, or without one the dataset's. */
  benchmarkRule: BenchmarkRule
  /** Those that its row in the dataset had beyond the known ones. */
  fields: Fields | null
  /** Null where the run does not hold the sample. `asked` are its words, where they were not the source's. */
  result: {
    outcome: Outcome
    prediction: Box[]
    trace: Trace | null
    benchmarkRule?: BenchmarkRule
    asked?: string | null | undefined
    maskIou: number | null
  } | null
  /** Every run that holds the sample. */
  runs: (StoredScore & { id: number; name: string; isOracle: boolean })[]
  /** Every expression of the image, this one included. */
  siblings: (LabelledSample & { score: StoredScore | null })[]
}

const id = z.number().int()

const MAX_QUERY = 2000

const askSchema = z.object({
  query: z.string().max(MAX_QUERY),
  /** This part of the image is painted grey first. */
  cover: boxSchema.optional(),
})

const askedSchema = z.object({
  image: imageIdSchema,
  settings: z.unknown(),
  truth: z.array(boxSchema).nullish(),
  /** For a what-if: the result that it varies. Where it changes anything, that run's replies answer the rest. */
  from: z.object({ runId: id, sampleId: id }).optional(),
})

export const tracesContract = {
  get: oc.input(z.object({ sampleId: id, runId: id.optional() })).output(type<SampleDetail>()),
  /** Grounds an expression outside any run, and keeps nothing. Only an oracle config reads `truth`. */
  ground: oc.input(askedSchema.extend({ ...askSchema.shape, given: givenSchema.optional() })).output(type<Trace>()),
  /** What one `ground` for each of these would take. No model is called. */
  estimate: oc.input(askedSchema.extend({ asks: z.array(askSchema).max(MAX_QUERY) })).output(type<Bill>()),
  kept: groundingsContract,
  drop: oc.input(z.object({ file: z.file().max(MAX_DROPPED_BYTES) })).output(type<{ id: ImageId }>()),
  imageSize: oc.input(z.object({ image: imageIdSchema })).output(type<Size & { isReplaced: boolean }>()),
}

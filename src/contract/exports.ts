import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import { EXPORT_FORMATS } from './data-formats.ts'
import { comparisonFilterSchema, filterSchema } from './filter.ts'
import { seriesRequestSchema } from './series.ts'

const requestSchema = z.object({
  format: z.enum(EXPORT_FORMATS),
  /** Names the dataset or the run. */
  filter: filterSchema,
  /** This sample alone, whatever the filter's other fields. */
  sampleId: z.number().int().optional(),
  /** For `jsonl`. A bundle always has them. */
  traces: z.boolean().optional(),
  /** For `bundle`. */
  withImages: z.boolean().optional(),
  /** Keeps absolute paths: in the names of images and models, in metadata and in messages. */
  localPaths: z.boolean().optional(),
})
export type ExportRequest = z.infer<typeof requestSchema>

export interface CountedExport {
  file: File
  /** In the file. */
  samples: number
  /** As excluded or pending. */
  leftOut: number
  warnings: string[]
}

export const PAGE_SAMPLES = 200

const pageSchema = z.object({
  /** One run, a comparison of several, or a series. */
  subject: z.union([
    z.object({
      runIds: z.array(z.number().int()).min(1),
      filter: comparisonFilterSchema.optional(),
    }),
    seriesRequestSchema.extend({ by: z.string().optional() }),
  ]),
  withImages: z.boolean().optional(),
  /** The most samples in its gallery. */
  limit: z.number().int().min(0).optional(),
  seed: z.number().int().optional(),
})
export type PageRequest = z.infer<typeof pageSchema>

export const exportsContract = {
  /** One HTML file that needs no server and no network. `samples` are those of its gallery. */
  page: oc.input(pageSchema).output(type<CountedExport>()),
  /** Refuses a file of no samples. */
  counted: oc.input(requestSchema).output(type<CountedExport>()),
  file: oc.input(requestSchema).output(type<File>()),
}

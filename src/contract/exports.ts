import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import { EXPORT_FORMATS } from './data-formats.ts'
import { filterSchema } from './filter.ts'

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

export const exportsContract = {
  /** Refuses a file of no samples. */
  counted: oc.input(requestSchema).output(type<CountedExport>()),
  file: oc.input(requestSchema).output(type<File>()),
}

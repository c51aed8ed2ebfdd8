import { z } from 'zod'
import type { SourceSample } from '../../core/sample.ts'

export interface ReadSample extends SourceSample {
  /** The file gave no id, so this one is a proposal: a sample that is already stored is known by its content. */
  idIsDerived: boolean
  /** Where the picture was unpacked, for a format that embeds it. */
  file?: string
}

export const segmentationSchema = z.union(
  [
    z.array(z.array(z.number())),
    z.object({ size: z.tuple([z.number(), z.number()]), counts: z.union([z.string(), z.array(z.number())]) }),
  ],
  { error: 'expected COCO polygons or RLE' },
)

export function presentSegmentation(found: SourceSample['segmentation'] | undefined): SourceSample['segmentation'] {
  return !found || (Array.isArray(found) && found.length === 0) ? null : found
}

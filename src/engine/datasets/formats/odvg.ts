import { z } from 'zod'
import { numberSchema } from '../../../core/answers/answer.ts'
import { fromXyxy } from '../../../core/geometry/box.ts'
import { parseRow, quadSchema, type Row } from '../files/rows.ts'
import type { ReadContext, ReadSample } from '../read-sample.ts'
import { samplesOfShapes } from './shapes.ts'

const odvgBoxes = z.union(
  [quadSchema.transform((quad) => [quad]), z.array(quadSchema)],
  'expected four numbers, or a list of such',
)
const odvgSchema = z.object({
  filename: z.string(),
  width: numberSchema.optional(),
  height: numberSchema.optional(),
  grounding: z.object({ regions: z.array(z.object({ bbox: odvgBoxes, phrase: z.string() })) }).optional(),
  detection: z.object({ instances: z.array(z.object({ bbox: quadSchema, category: z.string() })) }).optional(),
})

export function readOdvg(rows: Row[], _path: string, { warn }: ReadContext): ReadSample[] {
  return rows.flatMap((row) => {
    const { filename: image, width = null, height = null, grounding, detection } = parseRow(odvgSchema, row)
    const shapes = [
      ...(grounding?.regions.flatMap(({ bbox, phrase }) =>
        bbox.map((one) => ({ expression: phrase, box: fromXyxy(one) })),
      ) ?? []),
      ...(detection?.instances.map(({ bbox, category }) => ({ expression: category, category, box: fromXyxy(bbox) })) ??
        []),
    ]
    return samplesOfShapes(shapes, { image, width, height }, row.where, warn)
  })
}

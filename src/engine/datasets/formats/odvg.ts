import { z } from 'zod'
import { numberSchema } from '../../../core/answers/answer.ts'
import { parseRow, quadSchema, type Row } from '../files/rows.ts'
import type { Reading, ReadSample } from '../read-sample.ts'
import { readOwn } from './own.ts'
import { rowsOfShapes } from './shapes.ts'

const odvgBoxes = z.union([quadSchema.transform((quad) => [quad]), z.array(quadSchema)])
const odvgSchema = z.object({
  filename: z.string(),
  width: numberSchema.optional(),
  height: numberSchema.optional(),
  grounding: z.object({ regions: z.array(z.object({ bbox: odvgBoxes, phrase: z.string() })) }).optional(),
  detection: z.object({ instances: z.array(z.object({ bbox: quadSchema, category: z.string() })) }).optional(),
})

export function readOdvg(rows: Row[], _path: string, { warn }: Reading): ReadSample[] {
  const own = rows.flatMap((row) => {
    const { filename: image, width, height, grounding, detection } = parseRow(odvgSchema, row)
    const shapes = [
      ...(grounding?.regions.flatMap(({ bbox, phrase }) => bbox.map((box) => ({ expression: phrase, box }))) ?? []),
      ...(detection?.instances.map(({ bbox, category }) => ({ expression: category, category, box: bbox })) ?? []),
    ]
    return rowsOfShapes(shapes, { image, width, height }, row.where, warn)
  })
  return readOwn(own)
}

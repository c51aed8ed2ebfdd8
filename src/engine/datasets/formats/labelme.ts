import { z } from 'zod'
import { parseRow, type Row } from '../files/rows.ts'
import type { Reading, ReadSample } from '../read-sample.ts'
import { readOwn } from './own.ts'
import { around, rowsOfShapes } from './shapes.ts'

const labelMeSchema = z.object({
  imagePath: z.string(),
  imageWidth: z.number().nullish(),
  imageHeight: z.number().nullish(),
  shapes: z.array(
    z.object({
      label: z.string(),
      description: z.string().nullish(),
      shape_type: z.string().default('polygon'),
      points: z.array(z.tuple([z.number(), z.number()])).max(10_000),
    }),
  ),
})

export function readLabelMe(rows: Row[], _path: string, { warn }: Reading): ReadSample[] {
  const own = rows.flatMap((row) => {
    const { imagePath: image, imageWidth: width, imageHeight: height, shapes } = parseRow(labelMeSchema, row)
    const boxed = shapes.filter(({ shape_type }) => ['rectangle', 'polygon', 'mask'].includes(shape_type))
    if (boxed.length < shapes.length) warn('Points, lines and circles were left out.')
    const named = boxed.map(({ label, description, points }) => ({
      expression: description || label,
      category: description ? label : undefined,
      box: around(points),
    }))
    return rowsOfShapes(named, { image, width, height }, row.where, warn)
  })
  return readOwn(own)
}

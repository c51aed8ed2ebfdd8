import { z } from 'zod'
import { numberSchema } from '../../../core/answers/answer.ts'
import { fromXyxy } from '../../../core/geometry/box.ts'
import { IMAGE_FILE } from '../../../core/image-files.ts'
import { listSchema, parseRow, type Row } from '../files/rows.ts'
import type { ReadContext, ReadSample } from '../read-sample.ts'
import { samplesOfShapes, wordsAmong } from './shapes.ts'

const vocSchema = z.object({
  filename: z.string(),
  // Some tools write zeros.
  size: z.object({ width: numberSchema, height: numberSchema }).optional().catch(undefined),
  object: listSchema(
    z.looseObject({
      name: z.string(),
      bndbox: z.object({ xmin: numberSchema, ymin: numberSchema, xmax: numberSchema, ymax: numberSchema }),
    }),
  ),
})

/** Pascal VOC, where an object's words are its class, and DIOR-RSVG, which adds a description. */
export function readVoc(rows: Row[], _path: string, { warn }: ReadContext): ReadSample[] {
  return rows.flatMap((row) => {
    const { filename, size, object } = parseRow(vocSchema, row)
    const shapes = object.map(({ name, bndbox: { xmin, ymin, xmax, ymax }, ...rest }) => ({
      expression: wordsAmong(Object.entries(rest)) ?? name,
      category: name,
      box: fromXyxy([xmin, ymin, xmax, ymax]),
    }))
    const image = IMAGE_FILE.test(filename) ? filename : `${filename}.jpg`
    return samplesOfShapes(shapes, { image, width: size?.width || null, height: size?.height || null }, row.where, warn)
  })
}

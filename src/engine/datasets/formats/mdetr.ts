import { z } from 'zod'
import { InputError } from '../../../core/errors.ts'
import { fromXywh } from '../../../core/geometry/box.ts'
import { hasFields, parseRow, quadSchema, type Row, rowsOf } from '../files/rows.ts'
import { publishedSample, type ReadSample } from '../read-sample.ts'
import { splitOfFile } from '../splits.ts'
import { parseCocoFile, sharedCategory } from './coco.ts'

const imageSchema = z.object({
  id: z.number(),
  file_name: z.string(),
  caption: z.string(),
  width: z.number().positive(),
  height: z.number().positive(),
})
const annotationSchema = z.object({
  image_id: z.number(),
  bbox: quadSchema,
  category_id: z.number().optional(),
  empty: z.boolean().optional(),
})

export function isMdetr(value: unknown): boolean {
  const images = hasFields(value, 'images', 'annotations') ? (value as { images: unknown }).images : null
  return Array.isArray(images) && hasFields(images[0], 'caption')
}

/** COCO's layout, but with one entry of `images` for each expression. */
export function readMdetr([whole]: Row[], path: string): ReadSample[] {
  const file = parseCocoFile(whole?.value, path)
  const split = splitOfFile(path)
  const annotations = rowsOf(file.annotations, `${path}, annotations`).map((row) => parseRow(annotationSchema, row))
  const byEntry = Map.groupBy(annotations, ({ image_id }) => image_id)
  return rowsOf(file.images, `${path}, images`).map((row) => {
    const { id, file_name, caption, width, height } = parseRow(imageSchema, row)
    const targets = byEntry.get(id)?.filter(({ empty, category_id }) => !empty && category_id !== -1)
    if (!targets) throw new InputError(`${row.where}: no annotation has the image_id ${id}.`)
    return publishedSample(split, `mdetr-${id}`, {
      image: file_name,
      expression: caption,
      truth: targets.map(({ bbox }) => fromXywh(bbox)),
      width,
      height,
      category: sharedCategory(targets, file),
    })
  })
}

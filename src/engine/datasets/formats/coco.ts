import { z } from 'zod'
import { numberSchema } from '../../../core/answers/answer.ts'
import { InputError } from '../../../core/errors.ts'
import { fromXywh } from '../../../core/geometry/box.ts'
import { valueAtPath } from '../../../core/mapping/paths.ts'
import type { OpenFile } from '../files/open-file.ts'
import { hasFields, parseRow, type Row, rowsOf } from '../files/rows.ts'
import { outlineIn } from '../mapped/values.ts'
import type { ReadContext, ReadSample } from '../read-sample.ts'
import { type Shape, samplesOfShapes, wordsAmong } from './shapes.ts'

const layoutSchema = z.object({
  images: z.array(z.unknown()),
  annotations: z.array(z.unknown()),
  categories: z.array(z.object({ id: numberSchema, name: z.string() })).default([]),
})

export interface CocoFile {
  images: unknown[]
  annotations: unknown[]
  categoryNames: Map<number, string>
}

/** Images and annotations are left for the caller to check, since most of a real file's are never used. */
export function parseCocoFile(value: unknown, path: string): CocoFile {
  const { images, annotations, categories } = parseRow(layoutSchema, { value, where: path })
  return { images, annotations, categoryNames: new Map(categories.map(({ id, name }) => [id, name])) }
}

/** Of a large file, a preview sees only the first of its lists. */
export function isCoco(row: Row, { isPartial }: OpenFile): boolean {
  const has = (path: string): boolean => valueAtPath(row, path) !== undefined
  const [hasImages, hasAnnotations] = [
    has('images.0.file_name'),
    has('annotations.0.image_id') && has('annotations.0.bbox|annotations.0.segmentation'),
  ]
  return isPartial ? hasImages || hasAnnotations : hasImages && hasAnnotations
}

const idSchema = z.union([z.number(), z.string()])
const imageSchema = z.object({
  id: idSchema,
  file_name: z.string(),
  width: numberSchema.nullish(),
  height: numberSchema.nullish(),
})
const annotationSchema = z.looseObject({
  image_id: idSchema,
  category_id: numberSchema.nullish(),
  bbox: z
    .union(
      [z.tuple([numberSchema, numberSchema, numberSchema, numberSchema]), z.tuple([]).transform(() => null)],
      'expected four numbers',
    )
    .nullish(),
})

/** An annotation's words are its own where it has any, and otherwise the name of its class. */
export function readCoco([whole]: Row[], path: string, { warn }: ReadContext): ReadSample[] {
  const file = parseCocoFile(whole?.value, path)
  const shapes = new Map<unknown, Shape[]>()
  const images = rowsOf(file.images, `${path}, images`).map((row) => ({
    ...parseRow(imageSchema, row),
    where: row.where,
  }))
  for (const { id } of images) shapes.set(id, [])
  for (const [index, value] of file.annotations.entries()) {
    const row = { value, where: `${path}, annotation ${index + 1}` }
    const { image_id, category_id, bbox, segmentation, iscrowd, ignore, attributes, ...rest } = parseRow(
      annotationSchema,
      row,
    )
    const category = file.categoryNames.get(category_id ?? Number.NaN)
    const expression =
      wordsAmong(Object.entries({ ...rest, ...(hasFields(attributes) ? (attributes as object) : {}) })) ?? category
    if (!shapes.has(image_id)) throw new InputError(`${row.where}: no image has the id ${image_id}.`)
    if (expression === undefined) throw new InputError(`${row.where}: no category has the id ${category_id}.`)
    const isIgnored = [iscrowd, ignore].some((flag) => Number(flag) > 0)
    const outline = isIgnored ? null : outlineIn({ value: segmentation, row, path: 'segmentation' })
    shapes
      .get(image_id)
      ?.push({ expression, category, box: bbox ? fromXywh(bbox) : undefined, outline: outline ?? undefined, isIgnored })
  }
  return images.flatMap(({ id, file_name: image, width, height, where }) =>
    samplesOfShapes(shapes.get(id) ?? [], { image, width: width || null, height: height || null }, where, warn),
  )
}

/** The category of the targets, when they all have the same. */
export function sharedCategory(targets: { category_id?: number | undefined }[], file: CocoFile): string | null {
  const [id, ...others] = new Set(targets.map(({ category_id }) => category_id))
  return id === undefined || others.length > 0 ? null : (file.categoryNames.get(id) ?? null)
}

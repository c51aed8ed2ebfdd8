import { z } from 'zod'
import { numberSchema } from '../../../core/answers/answer.ts'
import { InputError } from '../../../core/errors.ts'
import { fromXywh } from '../../../core/geometry/box.ts'
import type { OpenFile } from '../files/open-file.ts'
import { hasFields, parseRow, quadSchema, type Row, rowsOf } from '../files/rows.ts'
import { publishedSample, type ReadContext, type ReadSample } from '../read-sample.ts'
import { splitOfFile } from '../splits.ts'
import { parseCocoFile, sharedCategory } from './coco.ts'

const spansSchema = z.array(z.tuple([z.number(), z.number()]))
type Spans = z.infer<typeof spansSchema>
const imageSchema = z.object({
  id: z.number(),
  file_name: z.string(),
  caption: z.string(),
  width: numberSchema.pipe(z.number().positive()),
  height: numberSchema.pipe(z.number().positive()),
  dataset_name: z.string().optional(),
  tokens_positive_eval: z.array(spansSchema).optional(),
})
const annotationSchema = z.object({
  image_id: z.number(),
  bbox: quadSchema,
  category_id: z.number().optional(),
  empty: z.boolean().optional(),
  tokens_positive: spansSchema.default([]),
})

export function isMdetr({ value }: Row, { isPartial }: OpenFile): boolean {
  const images = hasFields(value, 'images', isPartial ? 'images' : 'annotations')
    ? (value as { images: unknown }).images
    : null
  return Array.isArray(images) && hasFields(images[0], 'caption')
}

/** COCO's layout, but with one entry of `images` for each expression, or on Flickr30k for each caption of phrases. */
export function readMdetr([whole]: Row[], path: string, { warn }: ReadContext): ReadSample[] {
  const file = parseCocoFile(whole?.value, path)
  const split = splitOfFile(path)
  const annotations = rowsOf(file.annotations, `${path}, annotations`).map((row) => parseRow(annotationSchema, row))
  const byEntry = Map.groupBy(annotations, ({ image_id }) => image_id)
  return rowsOf(file.images, `${path}, images`).flatMap((row) => {
    const { id, file_name, caption, width, height, dataset_name, tokens_positive_eval } = parseRow(imageSchema, row)
    const targets = byEntry.get(id)?.filter(({ empty, category_id }) => !empty && category_id !== -1)
    const sampleOf = (last: string, expression: string, own: typeof annotations): ReadSample =>
      publishedSample(split, last, {
        image: file_name,
        expression,
        truth: own.map(({ bbox }) => fromXywh(bbox)),
        width,
        height,
        category: sharedCategory(own, file),
      })
    if (dataset_name !== 'flickr' && !tokens_positive_eval) {
      if (!targets) throw new InputError(`${row.where}: no annotation has the image_id ${id}.`)
      return sampleOf(`mdetr-${id}`, caption, targets)
    }
    const boxed = new Map(targets?.map(({ tokens_positive }) => [tokens_positive.join(), tokens_positive]))
    return (tokens_positive_eval ?? [...boxed.values()]).flatMap((spans, index) => {
      const own = targets?.filter(({ tokens_positive }) => overlap(tokens_positive, spans)) ?? []
      if (own.length > 1) warn(SEVERAL_BOXES)
      if (own.length === 0) warn('Phrases that have no box were left out.')
      const phrase = spans.map(([start, end]) => [...caption].slice(start, end).join('')).join(' ')
      return own.length > 0 ? sampleOf(`mdetr-${id}-${index}`, phrase, own) : []
    })
  })
}

const SEVERAL_BOXES =
  "Some phrases have several boxes, and an answer must find them all. Flickr30k's own protocols accept any one, or their union."

function overlap(a: Spans, b: Spans): boolean {
  return a.some(([start, end]) => b.some(([otherStart, otherEnd]) => start < otherEnd && otherStart < end))
}

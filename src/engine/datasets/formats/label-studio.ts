import { z } from 'zod'
import type { Quad } from '../../../core/geometry/box.ts'
import { isRecord } from '../../../core/is-record.ts'
import { hasFields, parseRow, type Row } from '../files/rows.ts'
import type { Reading, ReadSample } from '../read-sample.ts'
import { readOwn } from './own.ts'
import { ROTATED, rotated, rowsOfShapes, type Shape, wordsAmong } from './shapes.ts'

const rectangleSchema = z.object({
  x: z.number(),
  y: z.number(),
  width: z.number(),
  height: z.number(),
  rotation: z.number().default(0),
  original_width: z.number().positive(),
  original_height: z.number().positive(),
  rectanglelabels: z.array(z.string()).default([]),
  /** Typed for this region. */
  words: z.string().optional(),
})
const regionSchema = z.looseObject({ id: z.unknown().optional(), type: z.string(), value: z.looseObject({}) })
const taskSchema = z.object({
  data: z.looseObject({}),
  annotations: z.array(z.object({ was_cancelled: z.boolean().optional(), result: z.array(regionSchema) })),
})

const isRegionList = (value: unknown): boolean => Array.isArray(value) && hasFields(value[0], 'original_width')

export function isLabelStudio(row: unknown): boolean {
  const isShort = hasFields(row, 'annotation_id') && hasFields(row, 'annotator')
  return isShort || hasFields(row, 'data', 'annotations') || (isRecord(row) && Object.values(row).some(isRegionList))
}

/** A task of the full export or of JSON-MIN, as its data and its regions. */
function labelStudioTask(row: Row, warn: Reading['warn']): { data: [string, unknown][]; regions: unknown[] } {
  if (!hasFields(row.value, 'data', 'annotations')) {
    const data = Object.entries(parseRow(z.looseObject({}), row))
    return { data, regions: data.flatMap(([, value]) => (isRegionList(value) ? value : [])) }
  }
  const task = parseRow(taskSchema, row)
  const done = task.annotations.filter(({ was_cancelled }) => !was_cancelled)
  if (done.length > 1) warn('Of a task with several annotations, the last was taken.')
  const result = done.at(-1)?.result ?? []
  const wordsFor = (id: unknown): string | undefined =>
    result
      .filter((other) => other.id === id && other.type === 'textarea')
      .flatMap(({ value }) => value.text as string)[0]
  const drawn = result.filter(({ type, original_width }) => original_width && !/^(textarea|labels|choices)$/.test(type))
  const regions = drawn.map((region) => ({ ...region, ...region.value, words: wordsFor(region.id) }))
  return { data: Object.entries(task.data), regions }
}

export function readLabelStudio(rows: Row[], _path: string, { warn }: Reading): ReadSample[] {
  const own = rows.flatMap((row) => {
    const { data, regions } = labelStudioTask(row, warn)
    const image = data.find(([name]) => /^(image|img|image_url|url)$/i.test(name))?.[1]
    const drawn = regions.filter((region) => hasFields(region, 'x', 'height'))
    if (drawn.length < regions.length) warn('Regions that are not rectangles were left out.')
    const rectangles = drawn.map((value) => parseRow(rectangleSchema, { value, where: row.where }))
    const expression = wordsAmong(data)
    if (rectangles.length === 0 && expression) return { where: row.where, value: { image, expression } }
    const shapes = rectangles.map(
      ({ x, y, width, height, rotation, words, rectanglelabels: [label], ...size }): Shape => {
        const [across, down] = [size.original_width / 100, size.original_height / 100]
        const box: Quad = [x * across, y * down, (x + width) * across, (y + height) * down]
        if (rotation) warn(ROTATED)
        return {
          expression: words ?? expression ?? label ?? '',
          box: rotation ? rotated(box, rotation, [box[0], box[1]]) : box,
        }
      },
    )
    const { original_width: width, original_height: height } = rectangles[0] ?? {}
    return rowsOfShapes(shapes, { image, width, height }, row.where, warn)
  })
  return readOwn(own)
}

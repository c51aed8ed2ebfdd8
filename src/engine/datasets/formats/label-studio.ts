import { z } from 'zod'
import { InputError } from '../../../core/errors.ts'
import type { Size } from '../../../core/geometry/box.ts'
import { type EncodedMask, encodeMask, toMask } from '../../../core/geometry/mask.ts'
import { polygonOfEllipse, rotatePolygon } from '../../../core/geometry/outline.ts'
import { IMAGE_FILE } from '../../../core/image-files.ts'
import { isBranch, unpacked } from '../../../core/mapping/paths.ts'
import { hasFields, parseRow, type Row } from '../files/rows.ts'
import { ownSample, type ReadContext, type ReadSample } from '../read-sample.ts'
import { atRow } from './mapped.ts'
import { type Drawn, rotatedBox, type Shape, samplesOfShapes, wordsAmong, wordyValues } from './shapes.ts'

const percent = z.number().optional()
const regionSchema = z.looseObject({
  original_width: z.number().positive(),
  original_height: z.number().positive(),
  x: percent,
  y: percent,
  width: percent,
  height: percent,
  radiusX: percent,
  radiusY: percent,
  rotation: z.number().default(0),
  points: z.array(z.tuple([z.number(), z.number()])).optional(),
  rle: z.array(z.number()).optional(),
})
type Region = z.infer<typeof regionSchema>
const resultSchema = z.looseObject({ id: z.unknown().optional(), value: z.looseObject({}).optional() })
const taskSchema = z.object({
  data: z.looseObject({}),
  annotations: z.array(z.object({ was_cancelled: z.boolean().optional(), result: z.array(resultSchema) })),
})

const isRegionList = (value: unknown): value is object[] =>
  Array.isArray(value) && hasFields(value[0], 'original_width')

export function isLabelStudio({ value }: Row): boolean {
  if (!isBranch(value)) return false
  const isShort = 'annotation_id' in value && 'annotator' in value
  return isShort || hasFields(value, 'data', 'annotations') || Object.values(value).map(unpacked).some(isRegionList)
}

/** A task of the full export, of JSON-MIN or of the CSV export, whose cells hold JSON. */
function taskOf(row: Row, warn: ReadContext['warn']): { data: [string, unknown][]; results: object[] } {
  if (!hasFields(row.value, 'data', 'annotations')) {
    const data = Object.entries(parseRow(z.looseObject({}), row)).map(([name, cell]): [string, unknown] => [
      name,
      unpacked(cell),
    ])
    const damaged = data.find(([, cell]) => typeof cell === 'string' && cell.includes('original_width'))
    if (damaged) throw new InputError(`${row.where}: the regions under "${damaged[0]}" are not valid JSON.`)
    return { data, results: data.flatMap(([, value]) => (isRegionList(value) ? value : [])) }
  }
  const task = parseRow(taskSchema, row)
  const done = task.annotations.filter(({ was_cancelled }) => !was_cancelled)
  if (done.length > 1) warn('Of a task with several annotations, the last was taken.')
  const results = (done.at(-1)?.result ?? []).map(({ value, ...result }) => ({ ...result, ...value }))
  return { data: Object.entries(task.data), results }
}

/** A region's shape, labels and text may be results of their own. They share an id, or in the short exports their place. */
function regionsOf(results: object[], where: string): Region[] {
  const keyOf = ({ id, x, y, width, height, points, rle }: Record<string, unknown>): unknown =>
    id ?? JSON.stringify([x, y, width, height, points, rle])
  return [...Map.groupBy(results as Record<string, unknown>[], keyOf).values()]
    .map((parts) => Object.assign({}, ...parts))
    .filter((value) => value.original_width)
    .map((value) => parseRow(regionSchema, { value, where }))
}

/** A brush's runs are packed into bits, and cover the four channels of each pixel. */
function maskOfBrush(bytes: readonly number[], size: Size): EncodedMask {
  const damaged = (): never => {
    throw new InputError(`A brush's rle does not cover its ${size.width} x ${size.height} pixels.`)
  }
  let bit = 0
  const read = (count: number): number => {
    let value = 0
    for (const end = bit + count; bit < end; bit++)
      value = value * 2 + (((bytes[bit >> 3] ?? damaged()) >> (7 - (bit & 7))) & 1)
    return value
  }
  const mask = toMask([], size)
  const [total, valueBits] = [read(32), read(5) + 1]
  const lengthBits = [read(4), read(4), read(4), read(4)]
  if (total !== 4 * mask.data.length) damaged()
  for (let at = 0; at < total; ) {
    const isRun = read(1)
    const end = at + 1 + read((lengthBits[read(2)] as number) + 1)
    const repeated = isRun ? read(valueBits) : undefined
    for (; at < end; at++) if ((repeated ?? read(valueBits)) > 0 && at % 4 === 3) mask.data[at >> 2] = 1
  }
  return encodeMask(mask)
}

/** Null for a keypoint. Its numbers are percent of the image. */
function drawnOf(region: Region, warn: ReadContext['warn']): Drawn | null {
  const {
    original_width,
    original_height,
    x = 0,
    y = 0,
    width,
    height,
    radiusX,
    radiusY,
    rotation,
    points,
    rle,
  } = region
  const [across, down] = [original_width / 100, original_height / 100]
  const [left, top] = [x * across, y * down]
  if (rle) return { outline: maskOfBrush(rle, { width: original_width, height: original_height }) }
  if (points) return { outline: [points.flatMap(([x, y]) => [x * across, y * down])] }
  if (radiusX && radiusY)
    return {
      outline: [rotatePolygon(polygonOfEllipse(left, top, radiusX * across, radiusY * down), rotation, left, top)],
    }
  if (width === undefined || height === undefined) return null
  const box = { x1: left, y1: top, x2: (x + width) * across, y2: (y + height) * down }
  return rotatedBox(box, rotation, [left, top], warn)
}

const firstText = (value: unknown): string | undefined =>
  [value].flat().find((one): one is string => typeof one === 'string' && one !== '')

export function readLabelStudio(rows: Row[], _path: string, { warn }: ReadContext): ReadSample[] {
  return rows.flatMap((row) => {
    const { data, results } = taskOf(row, warn)
    const image = firstText(
      (data.find(([name]) => /^(image|img|image_url|url)$/i.test(name)) ??
        data.find(([, value]) => IMAGE_FILE.test(`${value}`)))?.[1],
    )
    if (!image)
      throw new InputError(`${row.where} names no image. Its data has ${data.map(([name]) => name).join(', ')}.`)
    const regions = regionsOf(results, row.where)
    // A text that was typed for the whole image belongs to no region.
    const typed = results.find((result) => 'text' in result && !('original_width' in result))
    const expression = wordsAmong(data) ?? firstText(typed && Reflect.get(typed, 'text'))
    // The short exports list the regions' own texts apart, in their order.
    const listed = wordyValues(data).find((value) => Array.isArray(value) && value.length === regions.length) as
      | unknown[]
      | undefined
    const shapes = regions.flatMap((region, at): Shape | [] => {
      const drawn = atRow(row, () => drawnOf(region, warn))
      if (!drawn) warn('Keypoints were left out.')
      const label = firstText(Object.entries(region).flatMap(([name, value]) => (name.endsWith('labels') ? value : [])))
      const words = firstText(region.text) ?? firstText(listed?.[at]) ?? expression
      return drawn ? { ...drawn, expression: words ?? label ?? '', isIgnored: /^_*ignored?_*$/i.test(label ?? '') } : []
    })
    if (shapes.length === 0 && expression) {
      warn('Tasks that have words but no region became unlabelled samples.')
      return ownSample({ image, expression, truth: null })
    }
    const { original_width: width = null, original_height: height = null } = regions[0] ?? {}
    return samplesOfShapes(shapes, { image, width, height }, row.where, warn)
  })
}

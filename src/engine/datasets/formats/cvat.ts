import { XMLParser } from 'fast-xml-parser'
import { z } from 'zod'
import { numberSchema } from '../../../core/answers/answer.ts'
import { InputError, messageOf } from '../../../core/errors.ts'
import type { Quad } from '../../../core/geometry/box.ts'
import { readText } from '../files/read.ts'
import { parseRow, type Row } from '../files/rows.ts'
import type { Reading, ReadSample } from '../read-sample.ts'
import { readOwn } from './own.ts'
import { around, ROTATED, rotated, rowsOfShapes, type Shape, wordsAmong } from './shapes.ts'

const cvatShapeSchema = z.object({
  label: z.string(),
  attribute: z.array(z.object({ name: z.string(), '#text': z.string().optional() })).default([]),
})
const cvatBoxSchema = cvatShapeSchema.extend({
  xtl: numberSchema,
  ytl: numberSchema,
  xbr: numberSchema,
  ybr: numberSchema,
  rotation: numberSchema.default(0),
})
const cvatImageSchema = z.looseObject({
  name: z.string(),
  width: numberSchema,
  height: numberSchema,
  subset: z.string().optional(),
  box: z.array(cvatBoxSchema).default([]),
  polygon: z.array(cvatShapeSchema.extend({ points: z.string() })).default([]),
})

export function readCvatImages(path: string): Row[] {
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    htmlEntities: true,
    isArray: (name, _path, _isLeaf, isAttribute) => !isAttribute && /^(image|box|polygon|attribute)$/.test(name),
  })
  const text = readText(path)
  let images: unknown[] | undefined
  try {
    images = parser.parse(text, true).annotations?.image
  } catch (error) {
    throw new InputError(`${path} is not valid XML; it may be cut short (${messageOf(error)}).`)
  }
  return (images ?? [{}]).map((value, index) => ({ value, where: `${path}, image ${index + 1}` }))
}

export function readCvat(rows: Row[], _path: string, { warn }: Reading): ReadSample[] {
  const named = ({ label, attribute }: z.infer<typeof cvatShapeSchema>, box: Quad): Shape => {
    const words = wordsAmong(attribute.map((one) => [one.name, one['#text']]))
    return { expression: words ?? label, category: words && label, box }
  }
  const own = rows.flatMap((row) => {
    const { name: image, width, height, subset, box, polygon, ...rest } = parseRow(cvatImageSchema, row)
    if (Object.values(rest).some((value) => typeof value === 'object'))
      warn('Shapes other than boxes and polygons were left out.')
    const boxes = box.map(({ xtl, ytl, xbr, ybr, rotation, ...shape }) => {
      const upright: Quad = [xtl, ytl, xbr, ybr]
      if (rotation) warn(ROTATED)
      return named(shape, rotation ? rotated(upright, rotation, [(xtl + xbr) / 2, (ytl + ybr) / 2]) : upright)
    })
    const outlines = polygon.map((shape) =>
      named(shape, around(shape.points.split(';').map((at) => at.split(',').map(Number)))),
    )
    return rowsOfShapes([...boxes, ...outlines], { image, width, height, split: subset }, row.where, warn)
  })
  return readOwn(own)
}

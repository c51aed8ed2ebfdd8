import { z } from 'zod'
import { numberSchema } from '../../../core/answers/answer.ts'
import { InputError } from '../../../core/errors.ts'
import { fromXyxy, type Size } from '../../../core/geometry/box.ts'
import { encodeMask, toMask } from '../../../core/geometry/mask.ts'
import { polygonOfEllipse, rotatePolygon } from '../../../core/geometry/outline.ts'
import { listSchema, parseRow, type Row } from '../files/rows.ts'
import type { ReadContext, ReadSample } from '../read-sample.ts'
import { atRow } from './mapped.ts'
import { type Drawn, rotatedBox, type Shape, samplesOfShapes, wordsAmong } from './shapes.ts'

const shapeSchema = z.object({
  label: z.string(),
  group_id: z.string().optional(),
  rotation: numberSchema.default(0),
  attribute: listSchema(z.object({ name: z.string(), '#text': z.string().optional() })),
})
const numbers = <Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, numberSchema])) as Record<Name, typeof numberSchema>
const numberListSchema = z
  .string()
  .transform((text) => text.split(/[,;]/).map(Number))
  .pipe(z.array(z.number()))
const maskSchema = shapeSchema.extend({ ...numbers('left', 'top', 'width', 'height'), rle: numberListSchema })
const imageSchema = z.looseObject({
  name: z.string(),
  ...numbers('width', 'height'),
  subset: z.string().optional(),
  box: listSchema(shapeSchema.extend(numbers('xtl', 'ytl', 'xbr', 'ybr'))),
  polygon: listSchema(shapeSchema.extend({ points: numberListSchema })),
  ellipse: listSchema(shapeSchema.extend(numbers('cx', 'cy', 'rx', 'ry'))),
  mask: listSchema(maskSchema),
})

/** Its runs go along the rows of its own box, starting outside. */
function drawnMask({ left, top, width, height, rle }: z.infer<typeof maskSchema>, image: Size): Drawn {
  if (
    rle.reduce((sum, run) => sum + run, 0) > width * height ||
    width * height > 2 * image.width * image.height ||
    rle.some((run) => run < 0)
  )
    throw new InputError(`A mask's rle does not fit its ${width} x ${height} pixels.`)
  const mask = toMask([], image)
  let at = 0
  for (const [index, run] of rle.entries()) {
    for (let pixel = at; index % 2 === 1 && pixel < at + run; pixel++) {
      const [x, y] = [left + (pixel % width), top + Math.floor(pixel / width)]
      if (x >= 0 && x < mask.width) mask.data[y * mask.width + x] = 1
    }
    at += run
  }
  return { outline: encodeMask(mask) }
}

export function readCvat([file]: Row[], path: string, { warn }: ReadContext): ReadSample[] {
  const { image: images } = parseRow(z.object({ image: listSchema(z.unknown()) }), file as Row)
  return images.flatMap((value, index) => {
    const where = `${path}, image ${index + 1}`
    const {
      name: image,
      width,
      height,
      subset,
      box,
      polygon,
      ellipse,
      mask,
      ...rest
    } = parseRow(imageSchema, { value, where })
    if (Object.values(rest).some((other) => typeof other === 'object'))
      warn('Shapes that enclose nothing, such as points, lines and tags, were left out.')
    const named = ({ label, attribute, group_id }: z.infer<typeof shapeSchema>, drawn: Drawn): Shape => {
      const words = wordsAmong(attribute.map((one) => [one.name, one['#text']]))
      const isIgnored = attribute.some((one) => /^(ignored?|is_?crowd)$/i.test(one.name) && one['#text'] === 'true')
      return {
        ...drawn,
        expression: words ?? label,
        category: words && label,
        group: Number(group_id) || undefined,
        isIgnored,
      }
    }
    const shapes = [
      ...box.map((one) => {
        const { xtl, ytl, xbr, ybr, rotation } = one
        return named(
          one,
          rotatedBox(fromXyxy([xtl, ytl, xbr, ybr]), rotation, [(xtl + xbr) / 2, (ytl + ybr) / 2], warn),
        )
      }),
      ...polygon.map((one) => named(one, { outline: [one.points] })),
      ...ellipse.map((one) =>
        named(one, {
          outline: [rotatePolygon(polygonOfEllipse(one.cx, one.cy, one.rx, one.ry), one.rotation, one.cx, one.cy)],
        }),
      ),
      ...mask.map((one) =>
        named(
          one,
          atRow({ where }, () => drawnMask(one, { width, height })),
        ),
      ),
    ]
    return samplesOfShapes(shapes, { image, width, height, split: subset || null }, where, warn)
  })
}

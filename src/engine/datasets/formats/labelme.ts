import { parse } from 'node:path'
import { z } from 'zod'
import { boxAround, polygonOfEllipse } from '../../../core/geometry/outline.ts'
import { IGNORE_FIELD } from '../../../core/scoring/masks.ts'
import { parseRow, type Row } from '../files/rows.ts'
import { isFile } from '../find-images.ts'
import { ownSample, type ReadContext, type ReadSample } from '../read-sample.ts'
import { type Drawn, samplesOfShapes } from './shapes.ts'

const shapeSchema = z.object({
  label: z.string(),
  description: z.string().nullish(),
  shape_type: z.string().nullish(),
  group_id: z.union([z.number(), z.string()]).nullish(),
  flags: z.record(z.string(), z.unknown()).nullish(),
  points: z.array(z.tuple([z.number(), z.number()])).max(100_000),
})
const labelMeSchema = z.object({
  imagePath: z.string(),
  imageWidth: z.number().nullish(),
  imageHeight: z.number().nullish(),
  shapes: z.array(shapeSchema),
})

/** Null for a shape that encloses nothing. */
function drawnOf({ shape_type: type, points }: z.infer<typeof shapeSchema>): Drawn | null {
  if (type === 'rectangle' || type === 'mask') return { box: boxAround([points.flat()]) ?? undefined }
  if (type === 'circle') {
    const [x = 0, y = 0, edgeX = x, edgeY = y] = points.flat()
    const radius = Math.hypot(edgeX - x, edgeY - y)
    return { outline: [polygonOfEllipse(x, y, radius, radius)] }
  }
  return /point|line/.test(type ?? '') ? null : { outline: [points.flat()] }
}

export function readLabelMe(rows: Row[], _path: string, { warn }: ReadContext): ReadSample[] {
  return rows.flatMap((row) => {
    const { imagePath: image, imageWidth, imageHeight, shapes } = parseRow(labelMeSchema, row)
    const named = shapes.flatMap((shape) => {
      const { label, description, group_id: group, flags } = shape
      const drawn = drawnOf(shape)
      if (!drawn) warn('Points and lines were left out.')
      const isIgnored = Object.entries(flags ?? {}).some(
        ([name, isOn]) => isOn && /^(_*ignored?_*|is_?crowd)$/i.test(name),
      )
      return drawn
        ? { ...drawn, expression: description || label, category: description ? label : undefined, group, isIgnored }
        : []
    })
    return samplesOfShapes(named, { image, width: imageWidth ?? null, height: imageHeight ?? null }, row.where, warn)
  })
}

const reasonSegSchema = z.object({
  text: z.union([z.string().transform((text) => [text]), z.array(z.string())]),
  is_sentence: z.boolean().optional(),
  shapes: z.array(shapeSchema),
})

/** LabelMe's shapes, beside an image of the same name. All that are not `ignore` or `flag` make the one target. */
export function readReasonSeg(rows: Row[], path: string, { warn }: ReadContext): ReadSample[] {
  const { dir, name } = parse(path)
  const image = name + (['.jpg', '.jpeg', '.png'].find((ending) => isFile(`${dir}/${name}${ending}`)) ?? '.jpg')
  const split = /^(train|val|test)$/.exec(parse(dir).base)?.[0] ?? null
  return rows.flatMap((row) => {
    const { text, is_sentence, shapes } = parseRow(reasonSegSchema, row)
    if (text.length > 1)
      warn("Each of an image's texts became a sample. ReasonSeg's own figures are for the first: text_index 0.")
    const polygons = shapes.filter(({ label }) => !/ignore|^flag$/i.test(label)).map(({ points }) => points.flat())
    const ignored = shapes.filter(({ label }) => /ignore/i.test(label)).map(({ points }) => points.flat())
    const fields = ignored.length > 0 ? { [IGNORE_FIELD]: ignored } : {}
    const box = boxAround(polygons)
    const target = { image, split, truth: box ? [box] : [], segmentation: polygons }
    return text.map((expression, text_index) =>
      ownSample({ ...target, expression, fields: { is_sentence, text_index, ...fields } }),
    )
  })
}

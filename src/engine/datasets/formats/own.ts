import { createHash } from 'node:crypto'
import { z } from 'zod'
import { originSchema } from '../../../contract/annotate.ts'
import { MAX_BOXES, numberSchema } from '../../../core/answers/answer.ts'
import { furtherFields, knownIn } from '../../../core/answers/fields.ts'
import { InputError } from '../../../core/errors.ts'
import { area, type Box, fromXywh, fromXyxy, type Quad } from '../../../core/geometry/box.ts'
import { MAX_TEXT_LENGTH } from '../files/read.ts'
import { parseRow, type Row, withPlainFieldNames } from '../files/rows.ts'
import { presentSegmentation, type ReadSample, segmentationSchema } from '../read-sample.ts'

const textSchema = z.string().trim().max(MAX_TEXT_LENGTH, `the limit is ${MAX_TEXT_LENGTH} characters`)
const quadSchema = z.tuple([numberSchema, numberSchema, numberSchema, numberSchema])
const sideSchema = numberSchema.pipe(z.number().positive()).nullish()
export const labelSchema = z
  .preprocess((value) => (Number.isSafeInteger(value) ? String(value) : value), textSchema.nullish())
  .transform((label) => label || null)
const boxesSchema = z
  .union([quadSchema.transform((quad) => [quad]), z.array(quadSchema).max(MAX_BOXES)], {
    error: 'expected four numbers, or a list of at most 100 such boxes',
  })
  .nullish()

const rowSchema = z.looseObject({
  id: labelSchema.optional(),
  image: textSchema.min(1, 'it is empty'),
  // A pasted no-break space looks like a space, but is another token to a model.
  expression: textSchema.min(1, 'it is empty').transform((text) => text.replace(/\p{Zs}/gu, ' ')),
  bbox_xywh: boxesSchema,
  bbox_xyxy: boxesSchema,
  split: labelSchema.optional(),
  width: sideSchema,
  height: sideSchema,
  category: labelSchema.optional(),
  segmentation: segmentationSchema.nullish(),
  // People's own files may use this name for something else.
  origin: originSchema.nullish().catch(null),
})
type OwnRow = z.output<typeof rowSchema>
/** The last two are remarks of our own export. */
const KNOWN = knownIn(rowSchema, 'corrected', 'oracle')

/** A field with such a name holds a box that would be lost if the row passed for unlabelled. */
const OTHER_BOX_FIELD = /(^|_)b?box|_[xy][12]$|^(rect|solution|[xy]_?([012]|min|max)?|left|top)$/

/** Groundscope's own rows, from JSONL or CSV. */
export function readOwn(rows: Row[]): ReadSample[] {
  return rows.map((written) => {
    const row = parseRow(rowSchema, withPlainFieldNames(written))
    const image = row.image.replaceAll('\\', '/').replace(/^\.\//, '')
    const split = row.split ?? null
    const content = JSON.stringify([split, image, row.expression].map((part) => part?.normalize()))
    return {
      id: row.id ?? createHash('sha256').update(content).digest('hex').slice(0, 12),
      idIsDerived: !row.id,
      image,
      expression: row.expression,
      truth: truthOf(row, written.where),
      split,
      width: row.width ?? null,
      height: row.height ?? null,
      category: row.category ?? null,
      segmentation: presentSegmentation(row.segmentation),
      origin: row.origin,
      fields: furtherFields(written.value as object, KNOWN),
    }
  })
}

function truthOf(row: OwnRow, where: string): Box[] | null {
  if ('truth_xyxy' in row && 'outcome' in row) {
    throw new InputError(
      `${where} is a run's result, whose box is a prediction. Import it as predictions, or export the format "dataset".`,
    )
  }
  if (row.bbox_xywh && row.bbox_xyxy) throw new InputError(`${where}: give the box once, as corners or with its size.`)
  const quads = row.bbox_xywh ?? row.bbox_xyxy
  if (!quads) {
    const other = Object.keys(row).find((field) => OTHER_BOX_FIELD.test(field) && row[field] != null)
    if (!other) return null
    throw new InputError(
      `${where}: "${other}" does not say how the box is written. Name it bbox_xywh or bbox_xyxy (in CSV: x,y,w,h or x1,y1,x2,y2).`,
    )
  }
  return quads.map((quad: Quad) => {
    const box = row.bbox_xywh ? fromXywh(quad) : fromXyxy(quad)
    if (area(box) > 0) return box
    const order = row.bbox_xywh ? 'x, y, width, height' : 'x1, y1, x2, y2'
    throw new InputError(`${where}: the box [${quad.join(', ')}] has no area when read as ${order}.`)
  })
}

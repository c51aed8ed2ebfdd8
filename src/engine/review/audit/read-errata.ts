import { z } from 'zod'
import {
  type Correction,
  type MadeMask,
  madeMaskSchema,
  NO_CORRECTION,
  originSchema,
  REASON_LIMIT,
} from '../../../contract/annotate.ts'
import { NAME_LIMIT } from '../../../contract/review.ts'
import { MAX_TARGETS } from '../../../core/answers/answer.ts'
import { readSegmentation, segmentationSchema } from '../../../core/answers/segmentation.ts'
import { LABEL_VERDICTS } from '../../../core/audit/verdicts.ts'
import { InputError } from '../../../core/errors.ts'
import { type Box, fromXywh, fromXyxy, type Quad } from '../../../core/geometry/box.ts'
import { jsonRows } from '../../datasets/files/json.ts'
import { parseRow, quadSchema, type Row, withPlainFieldNames } from '../../datasets/files/rows.ts'

/** Four numbers for one box, or a list of such. */
const boxesSchema = (read: (quad: Quad) => Box) =>
  z
    .preprocess(
      (value) => (Array.isArray(value) && typeof value[0] === 'number' ? [value] : value),
      z.array(quadSchema, { error: 'expected four numbers, or a list of such' }).max(MAX_TARGETS),
    )
    .transform((quads) => quads.map(read))

const [corners, sides] = [boxesSchema(fromXyxy), boxesSchema(fromXywh)]
const spelled = (value: unknown): unknown =>
  typeof value === 'string'
    ? value
        .trim()
        .toLowerCase()
        .replace(/[\s_]+/g, '-')
    : value

const rowSchema = z.object({
  id: z.union([z.string().trim().min(1), z.number().int().transform(String)], { error: "expected the sample's id" }),
  verdict: z.preprocess(spelled, z.enum(LABEL_VERDICTS, { error: `expected one of ${LABEL_VERDICTS.join(', ')}` })),
  reason: z.string().trim().max(REASON_LIMIT).nullish(),
  reviewer: z.string().trim().max(NAME_LIMIT).nullish(),
  was: z.preprocess(
    (value) => withPlainFieldNames({ value, where: '' }).value,
    z
      .object({ expression: z.string(), image: z.string(), bbox_xyxy: corners.nullable(), bbox_xywh: sides })
      .partial()
      .nullish(),
  ),
})

const maskSchema = z.object({
  segmentation: z.preprocess(
    (value) => (value == null ? null : readSegmentation(value)),
    segmentationSchema.nullable(),
  ),
  mask_origin: madeMaskSchema.shape.origin.nullish(),
})

/** What each verdict must bring. */
const FIXES = {
  fine: z.object({}).transform(() => ({})),
  'wrong-box': z
    .object({ bbox_xyxy: corners, origin: originSchema.nullish() })
    .transform(({ bbox_xyxy: truth, origin = null }) => ({ truth, origin })),
  'wrong-words': z.object({ expression: z.string().trim().min(1).max(2000) }),
  ambiguous: z
    .object({ also_xyxy: corners.refine(({ length }) => length > 0, 'expected at least one box') })
    .transform(({ also_xyxy: also }) => ({ also })),
  drop: z.object({}).transform(() => ({ excluded: true })),
}

/** A fix of another verdict than the row's would be lost without a word. */
const OWNERS = { bbox_xyxy: 'wrong-box', segmentation: 'wrong-box', expression: 'wrong-words', also_xyxy: 'ambiguous' }

export type Erratum = z.infer<typeof rowSchema> & { correction: Correction; mask: MadeMask | null; unread: string[] }

function maskIn(row: Row, truth: Box[] | null): MadeMask | null {
  if (!truth?.length) return null
  const { segmentation, mask_origin: origin } = parseRow(maskSchema, row)
  return segmentation && { truth, segmentation, origin: origin ?? 'drawn' }
}

function erratumIn(written: Row): Erratum {
  const plain = withPlainFieldNames(written)
  const row = parseRow(rowSchema, plain)
  const fields = plain.value as Record<string, unknown>
  const unread = Object.entries(OWNERS).flatMap(([field, owner]) =>
    owner !== row.verdict && fields[field] != null ? field : [],
  )
  const correction: Correction = { ...NO_CORRECTION, ...parseRow(FIXES[row.verdict], plain) }
  return { ...row, unread, correction, mask: maskIn(plain, correction.truth) }
}

export function readErrata(path: string): Erratum[] {
  const errata = Array.from(jsonRows(path), erratumIn)
  if (errata.length === 0) throw new InputError(`${path} holds no rows.`)
  return errata
}

import { z } from 'zod'
import { boxSchema, fromPoint, fromXywh, fromXyxy, type Quad, toXyxy } from '../geometry/box.ts'
import { type Fields, fieldsSchema, furtherFields, knownIn } from './fields.ts'

// Another system's answer, as a row of a file or as the reply of an agent.

/** Of one answer. */
export const MAX_BOXES = 100
/** Of one sample. A detection dataset has shelves and flocks. */
export const MAX_TARGETS = 2000
const MAX_STEPS = 200
const MAX_STEP_BOXES = 1000
/** The name under which the final answer counts among the steps. */
export const ANSWER_STEP = 'answer'

const stepBoxSchema = z.object({
  box: boxSchema,
  score: z.number().optional(),
  label: z.string().optional(),
  fields: fieldsSchema.optional(),
})
export type StepBox = z.infer<typeof stepBoxSchema>

/** As a trace stores it. */
export const stepSchema = z.object({
  name: z.string(),
  text: z.string().optional(),
  boxes: z.array(stepBoxSchema).optional(),
  /** Regions that the step looked at. They are no candidates for the answer. */
  crops: z.array(stepBoxSchema).optional(),
  fields: fieldsSchema.optional(),
})
export type OwnStep = z.infer<typeof stepSchema>

/** Converters from CSV leave numbers in quotes. */
export const numberSchema = z.union(
  [
    z.number(),
    z
      .string()
      .regex(/^-?\d+(\.\d+)?$/)
      .transform(Number),
  ],
  {
    error: 'expected a number',
  },
)
const optional = <Schema extends z.ZodType>(schema: Schema) => schema.nullish().transform((value) => value ?? undefined)

/** Python writes NaN for a number that is missing, which arrives here as null. */
const coordinate = numberSchema.nullable()
const quadSchema = z.tuple([coordinate, coordinate, coordinate, coordinate])
const pairSchema = z.tuple([coordinate, coordinate])
const isWhole = (numbers: readonly (number | null)[]): boolean => !numbers.includes(null)

const oneOrMore = (one: z.ZodType<(number | null)[]>, count: string) =>
  z
    .union([one.transform((numbers) => [numbers]), z.array(one).max(MAX_BOXES)], {
      error: `expected ${count} numbers, or a list of at most ${MAX_BOXES} such`,
    })
    .transform((lists) => (lists.every(isWhole) ? (lists as unknown as Quad[]) : null))
    .nullish()

// A file may hold millions of steps' boxes, so their schemas only check, and plain code converts.
const stepNumbers = (count: number) => z.array(z.number().nullable()).length(count)
const writtenBoxSchema = z.looseObject({
  bbox_xyxy: stepNumbers(4).nullish(),
  bbox_xywh: stepNumbers(4).nullish(),
  point: stepNumbers(2).nullish(),
  score: z.number().nullish(),
  label: z.union([z.string(), z.number()]).nullish(),
})
type WrittenBox = z.infer<typeof writtenBoxSchema>
const writtenBoxesSchema = z
  .array(
    z.union(
      [writtenBoxSchema.refine((row) => row.bbox_xyxy ?? row.bbox_xywh ?? row.point), stepNumbers(4)],
      'expected four corners, or an object with bbox_xyxy, bbox_xywh or point',
    ),
  )
  .max(MAX_STEP_BOXES)
  .nullish()

const STEP_BOX_KEYS = knownIn(writtenBoxSchema)

/** None where a number is NaN. */
function readBox(written: WrittenBox | (number | null)[]): StepBox | [] {
  const row: WrittenBox = Array.isArray(written) ? { bbox_xyxy: written } : written
  const numbers = (row.bbox_xyxy ?? row.bbox_xywh ?? row.point) as unknown as Quad
  if (!isWhole(numbers)) return []
  const box = row.bbox_xyxy ? fromXyxy(numbers) : row.bbox_xywh ? fromXywh(numbers) : fromPoint(numbers[0], numbers[1])
  return { box, score: row.score ?? undefined, label: row.label?.toString(), fields: furtherFields(row, STEP_BOX_KEYS) }
}

const STEP_KEYS = new Set(['name', 'text', 'boxes', 'crops'])
const writtenStepSchema = z
  .looseObject({
    name: z.string().min(1).max(200),
    text: z.string().nullish(),
    boxes: writtenBoxesSchema,
    crops: writtenBoxesSchema,
  })
  .transform(
    (row): OwnStep => ({
      name: row.name,
      text: row.text ?? undefined,
      boxes: row.boxes?.flatMap(readBox),
      crops: row.crops?.flatMap(readBox),
      fields: furtherFields(row, STEP_KEYS),
    }),
  )

const tokensSchema = optional(numberSchema.pipe(z.number().int().min(0)))

export const answerSchema = z.object({
  bbox_xyxy: oneOrMore(quadSchema, 'four'),
  bbox_xywh: oneOrMore(quadSchema, 'four'),
  point: oneOrMore(pairSchema, 'two'),
  segmentation: z.unknown().optional(),
  text: z.string().nullish(),
  score: optional(numberSchema),
  steps: optional(z.array(writtenStepSchema).max(MAX_STEPS)),
  prompt_tokens: tokensSchema,
  completion_tokens: tokensSchema,
})
export type AnswerRow = z.output<typeof answerSchema>
export const ANSWER_ROW_KEYS = knownIn(answerSchema, 'id')

/** What a row gives in its fields, taken as pixels in the order that the field's name says. */
export const fieldAnswerSchema = z.object({
  /** Null is no answer, empty says that there is no such object, and undefined leaves it to the text. */
  boxes: z.array(boxSchema).nullish(),
  order: z.literal('xywh').optional(),
})
export type FieldAnswer = z.infer<typeof fieldAnswerSchema>

export function fieldAnswerOf({ bbox_xyxy, bbox_xywh, point }: AnswerRow): FieldAnswer {
  if (bbox_xyxy) return { boxes: bbox_xyxy.map(fromXyxy) }
  if (bbox_xywh) return { boxes: bbox_xywh.map(fromXywh), order: 'xywh' }
  if (point) return { boxes: point.map(([x, y]) => fromPoint(x, y)) }
  return { boxes: [bbox_xyxy, bbox_xywh, point].includes(null) ? null : undefined }
}

/** What a system told beside its boxes. */
export interface Details {
  steps?: OwnStep[] | undefined
  score?: number | undefined
  fields?: Fields | undefined
}

function writeBox({ box, fields, ...rest }: StepBox): object {
  return { ...(box.isPoint ? { point: [box.x1, box.y1] } : { bbox_xyxy: toXyxy(box) }), ...rest, ...fields }
}

/** As they are read. */
export function writeSteps(steps: readonly OwnStep[] | undefined): object[] | undefined {
  return steps?.map(({ name, text, boxes, crops, fields }) => ({
    name,
    text,
    boxes: boxes?.map(writeBox),
    crops: crops?.map(writeBox),
    ...fields,
  }))
}

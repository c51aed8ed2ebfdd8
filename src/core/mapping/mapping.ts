import { z } from 'zod'
import { BOX_CONVENTIONS } from '../answers/conventions.ts'
import { fieldName } from '../answers/fields.ts'
import { answerRulesSchema } from '../answers/read-answer.ts'
import { InputError } from '../errors.ts'
import { BENCHMARK_RULES } from '../geometry/benchmark-rule.ts'

export const FILE_KINDS = ['dataset', 'predictions'] as const
export type FileKind = (typeof FILE_KINDS)[number]

/** A box may also come as four columns. */
export const BOX_COLUMNS = { xyxy: ['x1', 'y1', 'x2', 'y2'], xywh: ['x', 'y', 'w', 'h'] } as const
/** `bbox` takes its order from the convention. */
export const BOX_FIELDS = ['bbox_xyxy', 'bbox_xywh', 'bbox', ...BOX_COLUMNS.xyxy, ...BOX_COLUMNS.xywh] as const

const SHARED = ['rows', 'id', 'image', 'image_data', 'expression', ...BOX_FIELDS, 'segmentation'] as const
const OF_SAMPLE = ['width', 'height', 'split', 'category'] as const

/** What a mapping can give a path for. */
export const FIELDS = {
  dataset: [...SHARED, ...OF_SAMPLE, 'origin'],
  predictions: [
    ...SHARED,
    ...(['point', 'text', 'truth_xyxy', 'truth_xywh'] as const),
    ...OF_SAMPLE,
    ...(['score', 'steps', 'prompt', 'prompt_tokens', 'completion_tokens', 'input_width', 'input_height'] as const),
  ],
} as const
export type Field = (typeof FIELDS)[FileKind][number]

/** The path of each field in a row. An empty path says that the rows do not have the field. */
export type Mapping = { [Name in Field]?: string | undefined }
export const mappingSchema = z.partialRecord(
  z.enum([...FIELDS.dataset, ...FIELDS.predictions]),
  z.string().max(1000),
) as z.ZodType<Mapping, Mapping>

/** All that a user says of a file's layout. It is what a saved mapping holds. */
export const layoutChoiceSchema = z
  .object({
    map: mappingSchema,
    ...answerRulesSchema.omit({ keepBox: true }).shape,
    /** The convention of a log's ground truth, where that is not pixels. */
    truthBox: z.enum(BOX_CONVENTIONS),
    rule: z.enum(BENCHMARK_RULES),
    /** A null ground-truth box says that there is no such object, and not that the sample is unlabelled. */
    nullIsAbsent: z.boolean(),
  })
  .partial()
export type LayoutChoice = z.infer<typeof layoutChoiceSchema>

export const savedMappingSchema = z.object({
  kind: z.enum(FILE_KINDS),
  name: z.string().trim().min(1, 'Give a name'),
  choice: layoutChoiceSchema,
})
export type SavedMapping = z.infer<typeof savedMappingSchema>

export function entriesOf(mapping: Mapping): [Field, string][] {
  return Object.entries(mapping).filter(([, path]) => path !== undefined) as [Field, string][]
}

export function checkFields(mapping: Mapping, kind: FileKind): void {
  const known: readonly string[] = FIELDS[kind]
  const unknown = Object.keys(mapping).find((field) => !known.includes(field))
  if (unknown !== undefined)
    throw new InputError(
      `"${unknown}" is no field of ${kind === 'dataset' ? 'a dataset' : kind}. The fields are ${known.join(', ')}.`,
    )
}

/** Adds one `FIELD=PATH`, as typed. */
export function withMapped(mapping: Mapping, typed: string, kind: FileKind): Mapping {
  const cut = typed.indexOf('=')
  if (cut < 0) throw new InputError(`"${typed}" is not FIELD=PATH, such as expression=sample.phrase.`)
  const field = fieldName(typed.slice(0, cut))
  if (Object.hasOwn(mapping, field)) throw new InputError(`The field ${field} is mapped twice.`)
  const added = { ...mapping, [field]: typed.slice(cut + 1).trim() }
  checkFields(added, kind)
  return added
}

import { z } from 'zod'
import { originSchema } from '../../../contract/annotate.ts'
import { traceSchema } from '../../../core/agent/trace.ts'
import { OUTCOMES } from '../../../core/analysis/score.ts'
import { MAX_BOXES } from '../../../core/answers/answer.ts'
import { fieldsSchema } from '../../../core/answers/fields.ts'
import { boxSchema } from '../../../core/geometry/box.ts'
import { MAX_TEXT_LENGTH } from '../../datasets/files/read.ts'
import { isRecord } from '../../datasets/files/rows.ts'
import { lastPart } from '../../datasets/image-names.ts'
import { segmentationSchema } from '../../datasets/read-sample.ts'

// A bundle is gzipped JSON Lines: a header, then samples, each after its picture if pictures are included.

export const BUNDLE_FORMAT = 'groundscope-run'
export const BUNDLE_VERSION = 1

const label = z.string().max(MAX_TEXT_LENGTH)
const name = label.trim().min(1)
const boxes = z.array(boxSchema).max(MAX_BOXES)
const side = z.number().positive().nullable()

export const headerSchema = z.object({
  format: z.literal(BUNDLE_FORMAT),
  version: z.literal(BUNDLE_VERSION),
  dataset: z.object({ name, fingerprint: label }),
  run: z.object({ name, settings: z.unknown(), total: z.number().int(), warnings: z.array(label).max(100) }),
})
export type Header = z.infer<typeof headerSchema>

export const pictureSchema = z.object({ picture: name, base64: z.string() })

export const entrySchema = z.object({
  sample: z.object({
    id: name,
    image: name,
    expression: label,
    truth: boxes.nullable(),
    split: label.nullable(),
    width: side,
    height: side,
    category: label.nullable(),
    segmentation: segmentationSchema.nullable(),
    origin: originSchema.nullable(),
    fields: fieldsSchema.nullish(),
  }),
  result: z.object({
    outcome: z.enum(OUTCOMES).exclude(['pending']),
    prediction: boxes,
    trace: traceSchema.extend({ prediction: boxes }).nullable(),
  }),
  correction: z
    .object({
      truth: boxes.nullable(),
      origin: originSchema.nullable(),
      expression: label.nullable(),
      excluded: z.boolean(),
    })
    .nullable(),
  tags: z
    .array(
      z.object({ key: name, name, colour: z.string().regex(/^#[\da-f]{6}$/i), scope: z.enum(['sample', 'result']) }),
    )
    .max(100),
  note: z.string(),
  reviewed: z.boolean(),
})
export type Entry = z.infer<typeof entrySchema>

/** A name that cannot lead out of the folder in which it is looked up. */
export function portableImageName(written: string): string {
  const parts = written.split(/[\\/]/).filter((part) => !/^[. ]*$|:/.test(part))
  return parts.join('/') || 'image'
}

/** Settings without what belongs to one machine: the variables that hold keys, and the paths of models. */
export function portableSettings(settings: unknown): unknown {
  if (!isRecord(settings)) return settings
  const portable = (section: unknown): unknown => {
    if (!isRecord(section)) return section
    const { apiKeyEnv, path, ...rest } = section
    const isPath = !rest.baseUrl && !rest.url && typeof rest.model === 'string' && /[\\/]|\.onnx$/i.test(rest.model)
    return isPath ? { ...rest, model: lastPart(String(rest.model)).replace(/\.onnx$/i, '') } : rest
  }
  return Object.fromEntries(Object.entries(settings).map(([key, section]) => [key, portable(section)]))
}

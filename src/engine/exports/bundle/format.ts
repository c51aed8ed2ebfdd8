import { z } from 'zod'
import { madeMaskSchema, originSchema, signedVerdictSchema } from '../../../contract/annotate.ts'
import { DESCRIPTION_LIMIT, REVIEWER_KINDS } from '../../../contract/review.ts'
import { drawSchema, MAX_SET_SIZE, suspicionSchema } from '../../../contract/review-sets.ts'
import { MAX_BOXES, MAX_TARGETS } from '../../../core/answers/answer.ts'
import { fieldsSchema } from '../../../core/answers/fields.ts'
import { segmentationSchema } from '../../../core/answers/segmentation.ts'
import { withoutSecrets } from '../../../core/config/secrets.ts'
import { BENCHMARK_RULES } from '../../../core/geometry/benchmark-rule.ts'
import { boxSchema } from '../../../core/geometry/box.ts'
import { isRecord } from '../../../core/is-record.ts'
import { relativeNames, withoutOwnFolders } from '../../../core/local-paths.ts'
import { traceSchema } from '../../../core/pipeline/trace.ts'
import { LABEL_SETS } from '../../../core/scoring/labels.ts'
import { OUTCOMES } from '../../../core/scoring/score.ts'
import { MAX_TEXT_LENGTH } from '../../datasets/files/read.ts'
import { lastPart } from '../../datasets/image-names.ts'
import type { Run } from '../../store/runs.ts'
import { recordSchema } from './record-schema.ts'

// A bundle is gzipped JSON Lines: a header, then samples, each after its image if images are included.
// These schemas describe today's version alone. A change of shape takes the next version, and a step in upgrade.ts.

export const BUNDLE_FORMAT = 'groundscope-run'
export const BUNDLE_VERSION = 2

const label = z.string().max(MAX_TEXT_LENGTH)
const name = label.trim().min(1)
const boxes = z.array(boxSchema).max(MAX_BOXES)
const targets = z.array(boxSchema).max(MAX_TARGETS)
const side = z.number().positive().nullable()

const count = z.number().int().min(0)

const tags = z
  .array(
    z.object({
      key: name,
      name,
      colour: z.string().regex(/^#[\da-f]{6}$/i),
      scope: z.enum(['sample', 'result']),
      description: z.string().max(DESCRIPTION_LIMIT).default(''),
    }),
  )
  .max(100)

const setSchema = z
  .object({
    key: name,
    name,
    draw: drawSchema,
    members: z
      .array(z.object({ id: name, stratum: count, wrong: z.boolean(), suspicion: suspicionSchema.optional() }))
      .min(1)
      .max(MAX_SET_SIZE),
  })
  .refine(({ draw, members }) => members.every(({ stratum }) => stratum < draw.strata.length), 'a stratum is unknown')

const usageSchema = z.partialRecord(
  traceSchema.shape.calls.element.shape.role,
  z.object({ calls: count, promptTokens: z.number().min(0), completionTokens: z.number().min(0) }),
)

export const headerSchema = z.object({
  format: z.literal(BUNDLE_FORMAT),
  version: z.literal(BUNDLE_VERSION),
  dataset: z.object({ name, fingerprint: label }),
  run: z.object({
    name,
    record: recordSchema.nullable(),
    settings: z.looseObject({}).nullable(),
    rule: z.enum(BENCHMARK_RULES),
    labels: z.enum(LABEL_SETS).default('source'),
    total: z.number().int(),
    warnings: z.array(label).max(100),
    chosenBy: name.nullish(),
    /** How many labelled samples each split of its dataset has. */
    splits: z.array(z.tuple([label.nullable(), count])),
    /** Only with all of the run's results. */
    effort: z
      .object({ elapsedMs: z.number().min(0), unanswered: count, spent: usageSchema, saved: usageSchema })
      .optional(),
  }),
  sets: z.array(setSchema),
})
export type Header = z.infer<typeof headerSchema>

export const imageSchema = z.object({ picture: name, base64: z.string() })

export const entrySchema = z.object({
  sample: z.object({
    id: name,
    image: name,
    expression: label,
    truth: targets.nullable(),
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
    /** Its words, where they were not the source's. */
    asked: label.nullish(),
  }),
  correction: z
    .object({
      truth: targets.nullable(),
      origin: originSchema.nullable(),
      expression: label.nullable(),
      also: targets.min(1).nullable().default(null),
      excluded: z.boolean(),
    })
    .nullable(),
  masks: z.array(madeMaskSchema).default([]),
  verdicts: z.array(signedVerdictSchema).max(100).optional(),
  layers: z.array(
    z.object({
      /** Null for work that nobody signed. */
      reviewer: z.object({ key: name, name, kind: z.enum(REVIEWER_KINDS) }).nullable(),
      scope: z.enum(['sample', 'result']),
      tags,
      note: z.string(),
      reviewed: z.boolean(),
      changedAt: count,
    }),
  ),
})
export type Entry = z.infer<typeof entrySchema>

/** A name that cannot lead out of the folder in which it is looked up. */
export function portableImageName(written: string): string {
  const parts = written.split(/[\\/]/).filter((part) => !/^[. ]*$|:/.test(part))
  return parts.join('/') || 'image'
}

/** The name that each of a dataset's images has in a bundle with these images. An absolute one may have lost its folders. */
export function namesInBundle(
  stored: readonly string[],
  bundled: readonly { image: string }[],
): (name: string) => string {
  const [relative, theirs] = [relativeNames(stored), new Set(bundled.map(({ image }) => image))]
  return (name) => portableImageName(theirs.has(portableImageName(name)) ? name : relative(name))
}

/** Without what belongs to one machine: keys and their variables, and the paths of models. */
export function portableSetup({
  record,
  settings,
}: Pick<Run, 'record' | 'settings'>): Pick<Header['run'], 'record' | 'settings'> {
  if (!record) return { record: null, settings: null }
  return { record: { ...record, config: portableConfig(record.config) }, settings: portableConfig({ ...settings }) }
}

function portableConfig<Config extends object>(config: Config): Config {
  const portable = (section: unknown): unknown => {
    if (!isRecord(section)) return section
    const { apiKeyEnv, path, ...rest } = section
    for (const name of ['model', 'identity']) if (name in rest) rest[name] = withoutOwnFolders(rest[name])
    if (rest.parameters) rest.parameters = withoutSecrets(rest.parameters)
    const isPath = !rest.baseUrl && !rest.url && typeof rest.model === 'string' && /[\\/]|\.onnx$/i.test(rest.model)
    return isPath ? { ...rest, model: lastPart(String(rest.model)).replace(/\.onnx$/i, '') } : rest
  }
  return Object.fromEntries(Object.entries(config).map(([key, section]) => [key, portable(section)])) as Config
}

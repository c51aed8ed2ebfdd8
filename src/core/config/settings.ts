import { z } from 'zod'
import { answerRulesSchema } from '../answers/read-answer.ts'
import { InputError } from '../errors.ts'
import { isRecord } from '../is-record.ts'
import { EDITIONS, EVIDENCE_DEFAULTS, type EvidenceSettings, editionsIn, LATEST_EDITION } from './editions.ts'
import { overlay } from './overlay.ts'
import { DEFAULT_PROMPTS, type PromptName, placeholdersOf } from './prompts.ts'

export const EMBEDDED_CHAT_MODEL = 'smolvlm-256m-instruct'
export const DEFAULT_DETECTOR = 'owlvit-base-patch32'
export const SEGMENTER = 'sam-vit-base'
export const CHAT_ROLES = ['captioner', 'reasoner', 'selector'] as const
export type ChatRole = (typeof CHAT_ROLES)[number]

export const DEVICES = ['auto', 'cpu', 'cuda', 'tensorrt', 'directml', 'coreml', 'webgpu'] as const

const fraction = z.number().min(0).max(1)
const count = z.number().int().min(1)

export const serverUrlSchema = z
  .url({ protocol: /^https?$/, error: 'expected an http:// or https:// address' })
  .refine(
    (url) => !/^[^/]*\/\/[^/]*@|\?/.test(url),
    'an address may hold no password or query; name a key with apiKeyEnv',
  )

const callLimitsSchema = z
  .object({
    concurrency: count.max(1024),
    timeoutSeconds: z.number().positive().max(86_400),
    retries: z.number().int().min(0).max(20),
  })
  .partial()

const roleSchema = z
  .strictObject({
    /** Null names the embedded model where a server would be inherited. */
    baseUrl: serverUrlSchema.nullable(),
    model: z.string().min(1),
    apiKeyEnv: z
      .string()
      .regex(/^[A-Za-z_]\w{0,63}$/, 'expected the name of an environment variable, not the key itself'),
    identity: z.string().min(1),
    temperature: z.number().min(0).max(2),
    maxTokens: count,
    /** Vendor fields, added to each request. */
    parameters: z.record(z.string(), z.json()),
    /** False for a server whose counts leave out images or a part of the prompt. */
    checkTokens: z.boolean(),
    ...callLimitsSchema.shape,
    /** Per million tokens. */
    price: z.strictObject({ input: z.number().min(0), output: z.number().min(0) }),
  })
  .partial()
export type RoleSettings = z.infer<typeof roleSchema>

function promptSchema(name: PromptName): z.ZodDefault<z.ZodString> {
  const known = placeholdersOf(DEFAULT_PROMPTS[name])
  return z
    .string()
    .min(1)
    .refine(
      (template) => placeholdersOf(template).every((placeholder) => known.includes(placeholder)),
      `unknown placeholder; this prompt takes ${known.map((placeholder) => `{${placeholder}}`).join(', ') || 'none'}`,
    )
    .default(DEFAULT_PROMPTS[name])
}

const promptSchemas = Object.fromEntries(
  (Object.keys(DEFAULT_PROMPTS) as PromptName[]).map((name) => [name, promptSchema(name)]),
) as Record<PromptName, z.ZodDefault<z.ZodString>>

const evidenceSchema = z
  .strictObject({
    edition: z.literal(EDITIONS).default(LATEST_EDITION),
    checked: z.number().int().min(0).optional(),
    margin: z.number().min(0).optional(),
    smallLead: z.number().min(0).optional(),
    abstain: z.boolean().optional(),
    weights: z.record(z.string(), z.number()).default({}),
  })
  .superRefine((given, context) => {
    const known = EVIDENCE_DEFAULTS[given.edition]
    const refuseUnknown = (values: object, among: object, ...path: string[]): void => {
      for (const key of Object.keys(values).filter((name) => !Object.hasOwn(among, name)))
        context.addIssue({ code: 'custom', path: [...path, key], message: `edition ${given.edition} has no such key` })
    }
    refuseUnknown(given, known)
    refuseUnknown(given.weights, known.weights, 'weights')
  })
  .transform((given) => overlay(EVIDENCE_DEFAULTS[given.edition], given) as EvidenceSettings)
  .prefault({})

/** A config as a run stores it: defaults filled in, but the method and the selector's inheritance left open for `--from`. */
export const settingsSchema = z.strictObject({
  /** One of `METHODS`, which `resolveConfig` checks. */
  method: z.string().optional(),
  detector: z
    .strictObject({
      model: z.string().default(DEFAULT_DETECTOR),
      /** A user's own ONNX export of that model. */
      path: z.string().min(1).optional(),
      /** False runs an export's layers as they were exported. */
      rewrite: z.boolean().optional(),
      url: serverUrlSchema.optional(),
      identity: z.string().min(1).optional(),
      ...callLimitsSchema.shape,
      /** This and the next two default to the catalogue's values for the model. */
      template: z.string().includes('{concept}').optional(),
      threshold: fraction.optional(),
      /** The evidence method's second try. */
      fallbackThreshold: fraction.optional(),
      /** Boxes down to this score stay in the trace, for threshold sweeps. */
      recordThreshold: fraction.default(0.02),
    })
    .prefault({}),
  device: z.enum(DEVICES).default('auto'),
  /** Of the matcher and the embedded chat model. 8 bits are faster on a CPU only, so a GPU defaults to fp32. */
  precision: z.enum(['int8', 'fp32']).optional(),
  captioner: roleSchema.default({}),
  reasoner: roleSchema.default({}),
  selector: roleSchema.default({}),
  /** A user's own agent, behind HTTP. */
  agent: z
    .strictObject({
      url: serverUrlSchema.nullable().default(null),
      /** Stands for the address in stored calls. */
      identity: z.string().min(1).optional(),
      ...answerRulesSchema.shape,
      ...callLimitsSchema.shape,
    })
    .prefault({}),
  concepts: z
    .strictObject({
      useCaption: z.boolean().default(true),
      /** The query's content words stand in for an unusable list. Unless set, only for the embedded model. */
      fallback: z.boolean().optional(),
    })
    .prefault({}),
  filter: z
    .strictObject({
      minArea: fraction.default(0.025),
      nmsOverlap: fraction.default(0.5),
      primary: count.default(10),
      /** The target is taken to be there, and no smaller than `minArea`. Unless set, the method says. */
      benchmark: z.boolean().optional(),
    })
    .prefault({}),
  describe: z
    .strictObject({
      /** The captioner is told which kinds of thing the query asks about. */
      attentive: z.boolean().default(false),
      samples: count.max(20).default(1),
      sampleTemperature: z.number().positive().max(2).default(0.7),
      blurSigma: z.number().min(0).max(100).default(10),
      outlineWidth: z.number().min(1).max(100).default(3),
    })
    .prefault({}),
  select: z
    .strictObject({
      form: z.enum(['single', 'per-candidate', 'marks']).default('single'),
      /** The selector is also given what the evidence method finds. */
      evidence: z.boolean().default(false),
      inviteRejection: z.boolean().default(false),
      generalised: z.boolean().default(false),
    })
    .prefault({}),
  evidence: evidenceSchema,
  marks: z
    .strictObject({
      edition: z.literal([1, 2]).default(2),
      /** The picture without marks is sent too, where the server takes two. */
      clean: z.boolean().default(true),
      /** The model may say that none fits, and name what to look for in one more round. */
      lookAgain: z.boolean().default(false),
    })
    .prefault({}),
  direct: z
    .strictObject({ ...answerRulesSchema.shape, box: answerRulesSchema.shape.box.unwrap().default('0-1000:xyxy') })
    .prefault({}),
  /** For the answers of a model or an agent. The evidence method has a confidence of its own. */
  confidence: z
    .strictObject({
      /** Unless set, on outside a benchmark's rules. */
      enabled: z.boolean().optional(),
      /** How often that model is right in general. */
      accuracy: z.number().gt(0).lt(1).optional(),
    })
    .prefault({}),
  /** Stage 7: SAM turns each chosen box into a mask. */
  masks: z.boolean().default(false),
  oracle: z.enum(['query', 'query+']).nullable().default(null),
  /** Runs that differ in this number share no chat call. */
  repeat: z.number().int().min(0).max(1000).default(0),
  /** A run goes on, with a label, when a server reports other weights. */
  allowMixedWeights: z.boolean().optional(),
  /** What a run may spend on chat servers before it pauses. */
  limits: z
    .strictObject({
      tokens: z.number().positive().nullable().default(null),
      cost: z.number().positive().nullable().default(null),
    })
    .prefault({}),
  prompts: z.strictObject(promptSchemas).prefault({}),
})
export type Settings = z.infer<typeof settingsSchema>

/** The evidence's weights and confidence were fitted to it. */
export function hasDefaultDetector({ detector }: Pick<Settings, 'detector'>): boolean {
  return !detector.url && detector.model === DEFAULT_DETECTOR
}

/** With the method fixed, so that picking a server does not change it. */
export type PinnedSettings = Settings & { method: string }

/** Part of a config, as in a file, a preset or a `--set`. */
export type SettingsPatch = z.input<typeof settingsSchema>

export function parseSettings(value: unknown): Settings {
  const parsed = settingsSchema.safeParse(isRecord(value) ? overlay(editionsIn(value), value) : value)
  if (parsed.success) return parsed.data
  const faults = parsed.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '))
  throw new InputError(`The config is not valid. ${faults.join('; ')}`)
}

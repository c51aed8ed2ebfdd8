import { z } from 'zod'
import { answerRulesSchema } from '../answers/read-answer.ts'
import type { SHARED_PROMPTS } from './prompts.ts'

export const EMBEDDED_CHAT_MODEL = 'smolvlm-256m-instruct'
export const DEFAULT_DETECTOR = 'owlvit-base-patch32'
export const MATCHER = 'siglip2-base-patch16-224'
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

/** Fitted to the default detector's logits on the development images. */
export const EVIDENCE_WEIGHTS = {
  query: 0.85,
  noun: 0.5,
  person: 1.1,
  kind: 1.15,
  object: 0.55,
  position: 8.65,
  extreme: 2.5,
  order: 1.55,
  relation: 1.8,
  size: 1.2,
  sizeWord: 2.85,
  edge: 2.9,
  crop: 0.34,
  scene: 0.31,
  colour: 1.15,
}
export type TermName = keyof typeof EVIDENCE_WEIGHTS

const weightSchemas = Object.fromEntries(
  Object.entries(EVIDENCE_WEIGHTS).map(([term, weight]) => [term, z.number().default(weight)]),
) as Record<TermName, z.ZodDefault<z.ZodNumber>>

/** The sections that the engine or several methods read. Each method adds its own. */
export const SHARED_SECTIONS = {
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
  /** Of the matcher, the embedded chat model and the evidence method's detector. 8 bits are faster on a CPU only, so a GPU defaults to fp32. */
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
  filter: z
    .strictObject({
      minArea: fraction.default(0.025),
      nmsOverlap: fraction.default(0.5),
      primary: count.default(10),
      /** The target is taken to be there, and no smaller than `minArea`. Unless set, the method says. */
      benchmark: z.boolean().optional(),
    })
    .prefault({}),
  select: z
    .strictObject({
      form: z.enum(['single', 'per-candidate']).default('single'),
      /** The selector is also given what the evidence method finds. */
      evidence: z.boolean().default(false),
      inviteRejection: z.boolean().default(false),
      generalised: z.boolean().default(false),
    })
    .prefault({}),
  evidence: z
    .strictObject({
      checked: z.number().int().min(0).default(6),
      /** A candidate that trails the best by more than this is not checked. */
      margin: z.number().min(0).default(5),
      /** Size stops counting once a small box leads all large ones by this many logits. */
      smallLead: z.number().min(0).default(1.5),
      /** The models also see the mirror image. Unless set, on for the default detector. */
      mirror: z.boolean().optional(),
      /** What reads as not found gets no box. */
      abstain: z.boolean().default(false),
      weights: z.strictObject(weightSchemas).prefault({}),
    })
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
}

export type Sections<Shape extends z.ZodRawShape> = z.infer<z.ZodObject<Shape>>
export type Texts<Defaults> = Record<keyof Defaults, string>

/** A config with its defaults filled in, but the method and the selector's inheritance left open. Methods extend this type and the next. */
export interface Settings extends Sections<typeof SHARED_SECTIONS> {
  prompts: Prompts
}
export interface Prompts extends Texts<typeof SHARED_PROMPTS> {}
export type PromptName = keyof Prompts

/** The evidence's weights and confidence were fitted to it. */
export function hasDefaultDetector({ detector }: Pick<Settings, 'detector'>): boolean {
  return !detector.url && detector.model === DEFAULT_DETECTOR
}

/** With the method fixed, so that picking a server does not change it. */
export type PinnedSettings = Settings & { method: string }

/** Part of a config, as in a file, a preset or a `--set`. */
export type SettingsPatch = { [Key in keyof Settings]?: Partial<Settings[Key]> }

import { z } from 'zod'
import { fieldAnswerSchema, stepSchema } from '../answers/answer.ts'
import { fieldsSchema } from '../answers/fields.ts'
import { boxSchema, sizeSchema } from '../geometry/box.ts'
import { viewSchema } from './ports.ts'

/** The stages that several methods have, in their order. */
export const STAGES: readonly Stage[] = [
  'image',
  'concepts',
  'detect',
  'filter',
  'rank',
  'check',
  'select',
  'confidence',
  'segment',
]

/** One of those, or a name that a method gives to a stage of its own. */
export type Stage = string
const stageSchema = z.string().min(1).max(100)

const rawBoxSchema = z.object({
  box: boxSchema,
  score: z.number(),
  concept: z.string(),
  /** `low-score` boxes are under the threshold: no part of the raw set, and kept only for threshold sweeps. */
  fate: z.enum(['low-score', 'too-small', 'suppressed', 'primary', 'other']),
  /** Index in `detections` of the box that suppressed this one. */
  suppressedBy: z.number().int().optional(),
})
export type RawBox = z.infer<typeof rawBoxSchema>

/** What each term of the evidence method measures. */
export const TERMS = {
  query: "the detector's score for the whole expression",
  noun: "the detector's score for the expression's noun",
  person: "the detector's score for the person that the expression names",
  kind: 'being of the kind that the expression names',
  object: 'the score with which it was detected',
  extreme: 'having none of its kind further in the named direction',
  position: 'its position in the image',
  order: 'its place in a row of its kind',
  relation: 'its position beside the landmark',
  size: 'its size',
  sizeWord: 'being as big or as small as the expression says',
  edge: "touching the image's side, as something partly seen does",
  crop: 'how well its crop matches the expression',
  scene: 'how well it matches the expression when seen in the whole image',
  colour: 'how well it matches the named colour',
  // Only stored traces have these two.
  yes: 'the yes-or-no check of its crop',
  likelihood: 'how well the expression describes its crop',
} as const

const termSchema = z.object({
  name: z.enum(Object.keys(TERMS) as (keyof typeof TERMS)[]),
  /** JSON has no infinity. */
  value: z
    .number()
    .nullable()
    .transform((value) => value ?? 0),
  weight: z.number(),
})
export type Term = z.infer<typeof termSchema>

const candidateSchema = z.object({
  /** The number in prompts, and the index in `candidates`. */
  number: z.number().int(),
  /** Index in `detections`. */
  detection: z.number().int(),
  box: boxSchema,
  concept: z.string(),
  score: z.number(),
  /** Described (paper's method) or checked (evidence method). */
  primary: z.boolean(),
  /** What the captioner was shown of it. */
  view: viewSchema.optional(),
  description: z.string().optional(),
  /** The evidence method's sum is that of value times weight. */
  terms: z.array(termSchema).optional(),
})
export type Candidate = z.infer<typeof candidateSchema>

const callSchema = z.object({
  stage: stageSchema,
  role: z.enum([
    'detector',
    'captioner',
    'reasoner',
    'selector',
    'checker',
    'matcher',
    'segmenter',
    'agent',
    'imported',
  ]),
  candidate: z.number().int().optional(),
  view: viewSchema.optional(),
  prompt: z.string(),
  reply: z.string(),
  thinking: z.string().nullable().default(null),
  model: z.string(),
  weights: z.string().optional(),
  promptTokens: z.number().nullable(),
  completionTokens: z.number().nullable(),
  durationMs: z.number(),
  cached: z.boolean(),
  /** Of an embedded model. */
  device: z.string().optional(),
  notes: z.array(z.string()).default([]),
})
export type Call = z.infer<typeof callSchema>

const selectionSchema = z.object({
  outcome: z.enum(['chosen', 'rejected', 'unreadable', 'no-answer']),
  /** Candidate numbers. */
  chosen: z.array(z.number().int()),
  /** The selector's reasoning steps. Empty for the evidence method, which has no model's reasoning. */
  steps: z.array(z.string()),
  /** Computed by code from the terms. Never to be shown as a model's reasoning. */
  explanation: z.string().optional(),
})
export type Selection = z.infer<typeof selectionSchema>

export const READINGS = ['sure', 'unsure', 'ambiguous', 'not-found'] as const

/** Words that would single an object out from the others that fit, such as "on the left". */
const hintsSchema = z.array(z.string())
const rivalSchema = z.object({ box: boxSchema, hints: hintsSchema })
export type Rival = z.infer<typeof rivalSchema>

const confidenceSchema = z.object({
  /** The chance that the answer, or the best candidate where there is none, is the target. Null where it is not calibrated. */
  value: z.number().nullable(),
  reading: z.enum(READINGS),
  /** These two belong to an ambiguous reading: the other objects that the words fit, and the answer's own hints. */
  rivals: z.array(rivalSchema).optional(),
  hints: hintsSchema.optional(),
})
export type Confidence = z.infer<typeof confidenceSchema>

/** Everything that happened for one expression. A null field belongs to a stage that did not run. */
export const traceSchema = z.object({
  method: z.string(),
  /** Set when the truth was used: such a trace is a diagnosis, never a result. */
  oracle: z.enum(['query', 'query+']).nullable().default(null),
  query: z.string(),
  image: sizeSchema.nullable(),
  caption: z.string().nullable(),
  concepts: z.array(z.string()).nullable(),
  /** The score threshold that was finally applied. */
  threshold: z.number().nullable(),
  /** The parts of a large image that got a closer look. */
  tiles: z.array(boxSchema).optional(),
  detections: z.array(rawBoxSchema),
  candidates: z.array(candidateSchema),
  selection: selectionSchema.nullable(),
  prediction: z.array(boxSchema),
  confidence: confidenceSchema.optional(),
  /** A first round whose candidates the model refused. The fields above are then those of the second. */
  refused: z
    .object({ concepts: z.array(z.string()), candidates: z.array(candidateSchema), selection: selectionSchema })
    .optional(),
  /** As COCO's compressed run lengths: the answer's own, or else one for each predicted box if the config asks for them. */
  masks: z.array(z.object({ size: z.tuple([z.number().int(), z.number().int()]), counts: z.string() })).optional(),
  /** What an agent gave in its fields, before any convention was applied. */
  given: fieldAnswerSchema.optional(),
  /** These three are what another system told beside its boxes. */
  steps: z.array(stepSchema).optional(),
  score: z.number().optional(),
  fields: fieldsSchema.optional(),
  calls: z.array(callSchema),
  notes: z.array(z.object({ stage: stageSchema, text: z.string() })).default([]),
  error: z.object({ stage: stageSchema, message: z.string() }).nullable(),
})
export type Trace = z.infer<typeof traceSchema>

export function emptyTrace(method: Trace['method'], query: string): Trace {
  return {
    method,
    oracle: null,
    query,
    image: null,
    caption: null,
    concepts: null,
    threshold: null,
    detections: [],
    candidates: [],
    selection: null,
    prediction: [],
    calls: [],
    notes: [],
    error: null,
  }
}

/** Those that only finalists get. */
export function isFromCheck({ name }: Term): boolean {
  return ['crop', 'scene', 'colour', 'yes', 'likelihood'].includes(name)
}

export function valueIn({ terms }: Candidate, ...names: Term['name'][]): number | undefined {
  return terms?.find(({ name }) => names.includes(name))?.value
}

export function sumOfTerms(terms: readonly Term[]): number {
  return terms.reduce((sum, term) => sum + term.value * term.weight, 0)
}

import { z } from 'zod'
import type { Details, FieldAnswer } from '../answers/answer.ts'
import { ProblemError } from '../errors.ts'
import { type Box, boxSchema, type Size } from '../geometry/box.ts'
import type { EncodedMask } from '../geometry/mask.ts'
import type { Segmentation } from '../sample.ts'

export const MOST_MARKS = 30

const markSchema = z.object({ number: z.number().int().min(0).max(9999), box: boxSchema })
export type Mark = z.infer<typeof markSchema>

/** What a vision model is shown. With the sample's image, this is enough to draw the same pixels again. */
export const viewSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('whole') }),
  z.object({ kind: z.literal('crop'), box: boxSchema }),
  // No method shows this now, but stored traces name it.
  z.object({ kind: z.literal('numbered'), boxes: z.array(boxSchema).max(MOST_MARKS) }),
  z.object({ kind: z.literal('tagged'), marks: z.array(markSchema).max(MOST_MARKS) }),
  z.object({
    kind: z.literal('marked'),
    box: boxSchema,
    blurSigma: z.number().min(0).max(100),
    outlineWidth: z.number().min(1).max(100),
  }),
])
export type ImageView = z.infer<typeof viewSchema>

export interface Detection {
  box: Box
  /** From 0 to 1. */
  score: number
  concept: string
}

/** A server gets a copy with no side longer than this. Larger images cost tokens and gain nothing. */
export const CHAT_IMAGE_SIDE = 1024

export interface ChatRequest {
  prompt: string
  view?: ImageView
  /** The image as it is goes before the view, where the server takes two. */
  withClean?: true
  maxTokens: number
  temperature: number
  /** Tells apart calls that are otherwise the same, and seeds their sampling. */
  repeat: number
  /** A caption or description that reaches its cap is still of use; a cut-off answer is an error. */
  keepTruncated: boolean
  /** A model that cannot keep to a format ends its reply with a new line, the prefix, a space and one of the options. */
  ending?: { prefix: string; options: string[] }
}

export interface TokenCounts {
  promptTokens: number | null
  completionTokens: number | null
}

export interface Spending extends TokenCounts {
  /** As the server or the catalogue names it. */
  model: string
  /** What the server's list of models showed of its weights. */
  weights?: string | undefined
  /** Of the call that produced the reply, also when it now comes from the cache. */
  durationMs: number
  cached: boolean
  /** The provider that computed an embedded model's reply. */
  device?: string | undefined
  /** What the reader should know about this call: a forced ending or a dropped parameter. */
  notes: string[]
}

export interface ChatReply extends Spending {
  text: string
  thinking: string | null
}

/** How a matcher that reads patches looks at boxes. */
export interface Look {
  /** What it sees of the image for each box, in whole pixels. */
  windows: Box[]
  /** The parts of a box that fit a phrase count for more. */
  focused: boolean
}

export type ChatModel = (request: ChatRequest) => Promise<ChatReply>

export interface AgentReply extends Spending, Details, FieldAnswer {
  text: string
  /** Null from an agent that answers with masks, and has none here. */
  segmentation?: Segmentation | null | undefined
}

/** The detector and the matcher, on one view of an image. */
export interface Sight {
  /** With `within`, the detector sees only that part of the image, and boxes count from its corner. */
  detect(concepts: string[], minScore: number, within?: Box): Promise<Spending & { detections: Detection[] }>
  /** `logits[phrase][box]`: the best logit for the phrase among detector boxes that overlap that box by over `minOverlap`. */
  scoreBoxes(
    phrases: string[],
    boxes: Box[],
    minOverlap: number,
    within?: Box,
  ): Promise<Spending & { logits: number[][] }>
  /** `logits[phrase][box]`: how well the phrase describes what is in that box. */
  match(phrases: string[], boxes: Box[], look: Look): Promise<Spending & { logits: number[][] }>
}

/** The models, bound to one image. Nothing here knows the truth. */
export interface Models extends Sight {
  imageSize(): Promise<Size>
  /** The part of the image inside a plain border, where it has one. */
  picture(): Promise<Box | undefined>
  /** On the image turned left to right, in whose pixels its boxes are. */
  mirrored(): Sight
  segment(box: Box): Promise<Spending & { mask: EncodedMask }>
  agent(query: string): Promise<AgentReply>
  captioner: ChatModel
  reasoner: ChatModel
  selector: ChatModel
}

/** The only way the truth reaches a method, for the oracle ablations: which of these boxes is the target, if any. */
export type Oracle = (boxes: Box[]) => number | null

/** What a user wrote in place of a stage's output, for a what-if. Descriptions go by candidate number. */
export const givenSchema = z
  .object({ caption: z.string(), concepts: z.array(z.string()), descriptions: z.record(z.string(), z.string()) })
  .partial()
export type Given = z.infer<typeof givenSchema>

/** Thrown by a port when no sample can go on (a bad key, a dead server, a pause). It is no fault of this sample. */
export class Interruption extends ProblemError {
  override name = 'Interruption'
}

export const closing = (): Interruption => new Interruption('Groundscope is closing.', { code: 'stopped' })

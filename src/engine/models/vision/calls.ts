import type { DEVICES } from '../../../core/config/settings.ts'
import type { Box, Size } from '../../../core/geometry/box.ts'
import type { Click, EncodedMask } from '../../../core/geometry/mask.ts'
import type { ChatRequest, Detection, Look } from '../../../core/pipeline/ports.ts'
import type { Segmentation } from '../../../core/sample.ts'
import type { ModelVariant } from '../weights/catalogue.ts'

export type Device = (typeof DEVICES)[number]

export interface Image {
  path: string
  /** Of the file's bytes, from `Images.inspect`. Encodings are cached under it. */
  hash: string
  /** For a detector: the part that it sees, in whole pixels. The hash then stands for that part. */
  region?: Box
}

export interface ModelChoice extends ModelVariant {
  /** `auto` when absent. */
  device?: Device
}

export interface Chosen {
  model: ModelChoice
}

export interface ModelCall extends Chosen {
  image: Image
}

export interface DetectCall extends ModelCall {
  concepts: string[]
  /** Such as "a photo of a {concept}". */
  template: string
  minScore: number
}

export interface ScoreBoxesCall extends ModelCall {
  phrases: string[]
  boxes: Box[]
  minOverlap: number
}

export interface MatchCall extends ModelCall {
  phrases: string[]
  boxes: Box[]
  look?: Look | undefined
  /** In place of the logits. */
  wantsEmbeddings?: boolean
}

export interface MatchResult extends ScoreBoxesResult {
  /** Of each box, then of each phrase. */
  embeddings?: Float32Array[]
}

export interface ChatCall extends ModelCall {
  request: ChatRequest
}

export interface SegmentCall extends ModelCall {
  box: Box
}

/** What SAM's decoder needs of an image. */
export interface EncodedImage extends Size {
  fitted: Size
  embedding: Float32Array
}

export interface MaskPrompt {
  box: Box
  clicks?: Click[] | undefined
  /** The mask that the clicks correct. */
  prior?: Segmentation | null | undefined
}

export interface RefineCall extends ModelCall, MaskPrompt {
  /** Needed where the worker has answered that it lacks it. */
  encoded?: EncodedImage | undefined
}

export interface Effort {
  device: ProviderReport['provider']
  notes: string[]
  /** Work in the child, without queueing or loading the model. */
  durationMs: number
  /** The graphs that ran, in order. What a cache held is absent. */
  graphRuns: string[]
}

export interface DetectResult {
  detections: Detection[]
}

/** Thousands of objects take a tenth of a fast detector's time to pass between processes, and numbers next to none. */
export interface PackedDetections {
  /** For each, its four edges, its score and its concept's place in the call. */
  rows: Float64Array
}

export interface ScoreBoxesResult {
  /** By phrase, then box. */
  logits: number[][]
}

export interface ChatResult {
  text: string
  promptTokens: number
  completionTokens: number
  /** The reply stopped at `maxTokens`. Never so with an ending, which completes it. */
  truncated: boolean
  notes: string[]
}

export interface SegmentResult {
  mask: EncodedMask
}

export interface ProviderReport {
  provider: Exclude<Device, 'auto'>
  /** Why `auto` passed over each provider that it tried first. */
  passedOver: { provider: string; reason: string }[]
}

/** The child is told where the model's files are. */
export type Located<Call> = Call & { folder: string }

export type VisionOperations = {
  detect(call: Located<DetectCall>): Promise<PackedDetections & Effort>
  scoreBoxes(call: Located<ScoreBoxesCall>): Promise<ScoreBoxesResult & Effort>
  match(call: Located<MatchCall>): Promise<MatchResult & Effort>
  chat(call: Located<ChatCall>): Promise<ChatResult & Effort>
  segment(call: Located<SegmentCall>): Promise<SegmentResult & Effort>
  encode(call: Located<ModelCall>): Promise<EncodedImage & Effort>
  refine(call: Located<RefineCall>): Promise<Partial<SegmentResult> & Effort>
  provider(device: Device): Promise<ProviderReport>
  admit(call: Located<Chosen>): Promise<ProviderReport>
}

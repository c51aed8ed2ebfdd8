import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { z } from 'zod'
import entries from '../../../../models/catalogue.json' with { type: 'json' }
import { InputError } from '../../../core/errors.ts'

const fileSchema = z.object({
  /** In the model's folder. */
  name: z.string(),
  bytes: z.number(),
  sha256: z.string(),
  /** Where it is not `name` at the top of the model's own repository: a path on the Hub, or a whole URL. */
  from: z.string().optional(),
  /** The publisher gives only a rough size. */
  bytesEstimated: z.boolean().optional(),
})
export type ModelFile = z.infer<typeof fileSchema>

const seenSchema = z.enum(['yes', 'no', 'unknown'])

const entrySchema = z.object({
  id: z.string(),
  role: z.enum(['detector', 'matcher', 'chat', 'segmenter']),
  title: z.string(),
  /** Names the adapter that runs it. */
  family: z.enum(['owlvit', 'owlv2', 'yolo-world', 'grounding-dino', 'siglip2', 'smolvlm', 'sam']),
  source: z.string(),
  revision: z.string(),
  /** The weights come first. */
  files: z.tuple([fileSchema], fileSchema),
  /** Raised whenever a graph or the pre-processing changes the outputs, so that stored calls are not reused. */
  version: z.number(),
  licence: z.string(),
  trainingData: z.string(),
  seenCoco: seenSchema,
  seenRefcoco: seenSchema,
  /**
   * What the adapter was compared with the reference implementation on: the model itself, its architecture with
   * random weights, or a stand-in that only has the same inputs and outputs.
   */
  proof: z.enum(['real-weights', 'random-weights', 'layout-only']),
  /** Of a detector. The fallback applies when the threshold leaves nothing. */
  defaults: z.object({ template: z.string(), threshold: z.number(), fallbackThreshold: z.number() }).optional(),
})
export type CatalogueEntry = z.infer<typeof entrySchema>

export const catalogue: readonly CatalogueEntry[] = z.array(entrySchema).parse(entries)

export function entryOf(id: string, among: readonly CatalogueEntry[] = catalogue): CatalogueEntry {
  const entry = among.find((candidate) => candidate.id === id)
  if (entry) return entry
  throw new InputError(`Unknown model "${id}". The embedded models are: ${among.map((each) => each.id).join(', ')}.`)
}

/** A model of the catalogue, with the options that change what it computes. */
export interface ModelVariant {
  id: string
  /** Of a detector: the user's own ONNX export, in place of the catalogue's weights. */
  path?: string | undefined
  /** Of a detector's export: false runs its layers as they were exported. */
  rewrite?: boolean | undefined
  /** Of OWL-ViT, the matcher, and the chat model's image encoder and writing. `fp32` when absent. */
  precision?: 'fp32' | 'int8' | undefined
}

/** An id stands for the model as the catalogue has it. */
export function variantOf(model: string | ModelVariant): ModelVariant {
  return typeof model === 'string' ? { id: model } : model
}

/** The files of its entry that a variant runs on. */
export function filesNeeded({ files }: CatalogueEntry, { path }: ModelVariant): ModelFile[] {
  return path ? files.slice(1) : files
}

/** Equal for two calls only when the same weights run through the same code. */
export function identityOf(model: string | ModelVariant): string {
  const { id, path, precision, rewrite } = variantOf(model)
  const { files, version } = entryOf(id)
  const weights = path ? fingerprintOf(path) : files[0].sha256.slice(0, 16)
  return `${id}@${weights}.v${version}${precision === 'int8' ? '.int8' : ''}${rewrite === false ? '.plain' : ''}`
}

/** Hashing an export would hold up every call. A file that is replaced has another time. */
function fingerprintOf(path: string): string {
  const file = statSync(path, { throwIfNoEntry: false })
  if (!file?.isFile()) throw new InputError(`There is no model file at ${path}.`)
  return `${resolve(path)}:${file.size}:${file.mtimeMs}`
}

import { z } from 'zod'
import entries from '../../../models/catalogue.json' with { type: 'json' }
import { InputError } from '../../core/errors.ts'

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
  role: z.enum(['detector', 'chat', 'segmenter']),
  title: z.string(),
  /** Names the adapter that runs it. */
  family: z.enum(['owlvit', 'owlv2', 'yolo-world', 'grounding-dino', 'smolvlm', 'sam']),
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
  /** What the adapter was compared with the reference implementation on. */
  proof: z.enum(['real-weights', 'random-weights']),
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

/** Equal for two calls exactly when the same weights run through the same code. */
export function identityOf(id: string): string {
  const { files, version } = entryOf(id)
  return `${id}@${files[0].sha256.slice(0, 16)}.v${version}`
}

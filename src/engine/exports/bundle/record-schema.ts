import { z } from 'zod'
import { CHAT_ROLES, serverUrlSchema } from '../../../core/config/settings.ts'
import { traceSchema } from '../../../core/pipeline/trace.ts'
import type { RunRecord } from '../../../core/runs/record.ts'

const text = z.string().max(2000)
const names = z.array(text).max(200)
const roles = z.array(z.enum(CHAT_ROLES)).max(CHAT_ROLES.length)
const reached = { identity: text.optional(), url: serverUrlSchema.nullish() }
const role = z.looseObject({
  baseUrl: serverUrlSchema.nullable(),
  model: text,
  identity: text.optional(),
  price: z.object({ input: z.number().min(0), output: z.number().min(0) }).optional(),
})

/** Checks what readers rely on. The rest of the config is kept as it came, whichever version wrote it. */
export const recordSchema = z.object({
  config: z.looseObject({
    method: text,
    oracle: traceSchema.shape.oracle,
    repeat: z.number(),
    limits: z.looseObject({ tokens: z.number().nullable(), cost: z.number().nullable() }),
    detector: z.looseObject({
      ...reached,
      model: text,
      threshold: z.number().min(0).max(1),
      recordThreshold: z.number().min(0).max(1),
    }),
    filter: z.looseObject({ minArea: z.number(), nmsOverlap: z.number() }),
    agent: z.looseObject(reached),
    captioner: role,
    reasoner: role,
    selector: role,
    prompts: z.record(text, z.string()),
  }),
  plan: z.object({
    revisions: z.record(text, z.number().int()),
    stages: names,
    models: names,
    roles,
    servedRoles: roles,
    sections: names,
    prompts: names,
  }),
  embedded: z
    .array(z.object({ id: text, role: text, title: text, trainingData: text, seenCoco: text, seenRefcoco: text }))
    .max(20),
}) as unknown as z.ZodType<RunRecord>

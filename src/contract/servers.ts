import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import { serverUrlSchema } from '../core/config/settings.ts'
import type { Failure, Problem } from '../core/errors.ts'

const id = z.number().int()
const modelName = z.string().trim().min(1, 'Name a model.').max(300)
const perMillion = z.number('A price is a number.').min(0, 'A price cannot be negative.')

const keySchema = z.discriminatedUnion('source', [
  z.object({ source: z.literal('none') }),
  z.object({
    source: z.literal('environment'),
    variable: z
      .string()
      .trim()
      .regex(/^[A-Za-z_]\w{0,63}$/, 'Give the name of an environment variable, not the key itself.'),
  }),
  z.object({
    source: z.literal('typed'),
    /** Left out to keep the key already saved for this address. */
    value: z
      .string()
      .trim()
      .regex(/^[!-~]{1,4096}$/, 'A key is one word of plain letters, digits and signs.')
      .optional(),
  }),
])

export const serverDraftSchema = z.object({
  name: z.string().trim().min(1, 'Give the server a name.').max(100),
  baseUrl: z.string().trim().max(2000).pipe(serverUrlSchema),
  key: keySchema,
  concurrency: z.number('Calls at once is a whole number from 1 to 1024.').int().min(1).max(1024),
  /** Per million tokens. */
  prices: z.array(z.object({ model: modelName, input: perMillion, output: perMillion })).max(1000),
})
export type ServerDraft = z.infer<typeof serverDraftSchema>

/** A saved chat server. Its key is never part of it. */
export interface Server extends Omit<ServerDraft, 'key'> {
  id: number
  keySource: 'none' | 'environment' | 'encrypted' | 'memory'
  keyVariable: string | null
  /** Why its key cannot be had. */
  keyFailure: Failure | null
  /** The message of that. */
  keyProblem: string | null
  /** As the server last listed them. */
  models: string[]
  /** The last one that answered a test. */
  testedModel: string | null
  /** The last one that told what a test image showed. */
  seeingModel: string | null
}

export interface TestStep {
  step: 'models' | 'chat' | 'image'
  ok: boolean
  detail: string
  problem?: Problem
}

export const serversContract = {
  list: oc.output(type<Server[]>()),
  save: oc.input(serverDraftSchema.extend({ id: id.optional() })).output(type<{ id: number }>()),
  delete: oc.input(z.object({ id })),
  /** Fetches the model list and, given a model, makes one small chat call, and one more with an image if asked. */
  test: oc
    .input(z.object({ id, model: modelName.optional(), image: z.boolean().optional() }))
    .output(type<TestStep[]>()),
}

import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { Settings } from '../core/config/settings.ts'
import type { Trace } from '../core/pipeline/trace.ts'
import type { RunRecord } from '../core/runs/record.ts'

/** A query that was grounded on a dropped image, and kept. */
export interface KeptGrounding {
  id: number
  image: string
  name: string
  record: RunRecord
  /** For a what-if to start from. */
  settings: Settings
  trace: Trace
  /** The sample that it was saved as. */
  sampleId: number | null
  createdAt: string
}

export type GroundingCard = Pick<KeptGrounding, 'id' | 'image' | 'name' | 'createdAt'> &
  Pick<Trace, 'query' | 'prediction' | 'confidence' | 'error'> & { size: Trace['image'] }

export const droppedIdSchema = z.string().regex(/^[0-9a-f]{64}$/, 'expected an image id')

const byId = z.object({ id: z.number().int() })

export const groundingsContract = {
  /** Grounds a query on a dropped image, and keeps the result. */
  add: oc
    .input(
      z.object({
        image: droppedIdSchema,
        name: z.string().max(1000),
        query: z.string().max(2000),
        settings: z.unknown(),
      }),
    )
    .output(type<{ id: number }>()),
  /** Newest first. */
  list: oc
    .input(z.object({ image: droppedIdSchema.optional(), limit: z.number().int().min(1) }))
    .output(type<GroundingCard[]>()),
  get: oc.input(byId).output(type<KeptGrounding>()),
  delete: oc.input(byId),
  file: oc.input(byId.extend({ format: z.enum(['png', 'json']) })).output(type<File>()),
  /** Its answer becomes a model-proposed label. */
  saveAsSample: oc.input(byId).output(type<{ sampleId: number }>()),
}

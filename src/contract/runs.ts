import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { Settings } from '../core/agent/settings.ts'
import type { Trace } from '../core/agent/trace.ts'
import type { Bill } from '../core/analysis/usage.ts'
import type { Problem } from '../core/errors.ts'
import type { Download, Progress } from './jobs.ts'

const id = z.number().int()
const nameOrId = z.union([z.string(), id])

/** Parts of a config, later ones on top. */
const patches = z.array(z.unknown()).optional()

export const runRequestSchema = z.object({
  name: z.string(),
  dataset: nameOrId.optional(),
  /** Its samples and config are the starting point. */
  from: nameOrId.optional(),
  patches,
  sampleIds: z.array(id).optional(),
  split: z.string().optional(),
  limit: id.min(1).optional(),
  seed: id.optional(),
  /** Counted from 1. */
  shard: z.object({ index: id.min(1), count: id.min(1) }).optional(),
})
export type RunRequest = z.infer<typeof runRequestSchema>

export interface RunSummary {
  id: number
  name: string
  datasetId: number
  parentId: number | null
  createdAt: string
  /** Null for another system's predictions. */
  method: Trace['method'] | null
  oracle: Trace['oracle']
  selector: string | null
  status: 'running' | 'paused' | 'done'
  pauseReason: string | null
  pauseProblem: Problem | null
  total: number
  finished: number
  errors: number
  /** Finished and labelled: the denominator of accuracy. */
  scored: number
  correct: number
  accuracy: number | null
  elapsedMs: number
  remainingMs: number | null
  spent: Bill
  /** What the cache answered. */
  saved: Bill
  /** Its samples, or what the process that drives it is waiting for. */
  progress: Progress
  download: Download | null
  warnings: string[]
}

/** What a run is expected to ask of its models, leaving out what the cache holds. */
export interface Estimate extends Bill {
  samples: number
}

const oneRun = z.object({ runId: id })

export const runsContract = {
  list: oc.output(type<RunSummary[]>()),
  get: oc.input(oneRun).output(type<RunSummary & { settings: Settings | null }>()),
  estimate: oc.input(runRequestSchema).output(type<Estimate>()),
  start: oc.input(runRequestSchema).output(type<{ runId: number }>()),
  pause: oc.input(oneRun),
  resume: oc.input(oneRun.extend({ patches })),
  rename: oc.input(oneRun.extend({ name: z.string() })),
  delete: oc.input(oneRun),
}

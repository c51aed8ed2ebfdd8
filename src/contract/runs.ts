import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { Settings } from '../core/config/settings.ts'
import type { Bill } from '../core/cost/usage.ts'
import type { Problem } from '../core/errors.ts'
import type { ServerLabel } from '../core/pipeline/server-facts.ts'
import type { Trace } from '../core/pipeline/trace.ts'
import type { ProbeName } from '../core/probes/probes.ts'
import type { RunRecord } from '../core/runs/record.ts'
import { LABEL_SETS, type LabelSet } from '../core/scoring/labels.ts'
import { filterSchema, type SampleFilter } from './filter.ts'
import type { Progress } from './jobs.ts'
import { trashedSchema } from './workspace.ts'

const id = z.number().int()
const nameOrId = z.union([z.string(), id])

/** Parts of a config, later ones on top. */
const patches = z.array(z.unknown()).optional()

export const runRequestSchema = z.object({
  name: z.string(),
  dataset: nameOrId.optional(),
  /** Its samples and config are the starting point. */
  from: nameOrId.optional(),
  /** The run that its config comes from, where that is not `from`. */
  parent: nameOrId.optional(),
  /** A whole config, to start from in place of that run's. */
  settings: z.unknown().optional(),
  patches,
  /** Runs whose stored replies it may use too. */
  reuse: z.array(nameOrId).optional(),
  /** It takes no replies from the run that it is made from. */
  fresh: z.boolean().optional(),
  /** With `corrected` it is asked the corrected words, and no dropped sample. */
  labels: z.enum(LABEL_SETS).optional(),
  sampleIds: z.array(id).optional(),
  /** Only the samples that pass. With `from` this makes a trial, and its conditions on results are about that run. */
  filter: filterSchema.optional(),
  /** A trial's further samples, drawn from those that do not pass. */
  control: id.min(0).optional(),
  /** With a trial as `from`: all the samples of the run that it was drawn from. */
  full: z.boolean().optional(),
  split: z.string().optional(),
  limit: id.min(1).optional(),
  seed: id.optional(),
  /** Counted from 1. */
  shard: z.object({ index: id.min(1), count: id.min(1) }).optional(),
})
export type RunRequest = z.infer<typeof runRequestSchema>

export const DEFAULT_CONTROL = 100
export const FAILURES: SampleFilter = { verdict: ['wrong'] }

/** A trial tries a change on a filtered part of a base run's samples, and on a random control from the rest. */
export interface TrialFacts {
  /** Null once that run is deleted. */
  baseId: number | null
  /** As the grid's address spells it. */
  filter: string
  seed: number
  /** How many of its samples are the control. */
  control: number
}

/** A run that another was made from. */
export interface Ancestor {
  id: number
  name: string
  /** The keys of the config that the next run in the line changed. */
  changed: string[]
}

/** So many calls were answered, or are expected to be, by replies that this other run paid for. */
export interface Reuse {
  run: string
  calls: number
}

/** Which probe a run answers, and of which run and draw. */
export interface ProbeOfRun {
  name: ProbeName
  sourceId: number
  seed: number
  drawn: number
}

export interface RunSummary {
  id: number
  name: string
  datasetId: number
  parentId: number | null
  /** Oldest first. */
  lineage: Ancestor[]
  trial: TrialFacts | null
  probe: ProbeOfRun | null
  /** The runs that probe this one, and their samples together. Null without any. */
  probed: { runs: number; finished: number; total: number; isRunning: boolean } | null
  /** The series that it is a checkpoint of. */
  series: { id: number; name: string; step: number } | null
  /** The run whose results chose its samples, so that its accuracy says nothing of others. */
  chosenBy: string | null
  createdAt: string
  /** Null for another system's predictions. */
  method: Trace['method'] | null
  /** What made it, where this version no longer runs that. It can then be read, but not resumed. */
  retiredMethod: string | null
  oracle: Trace['oracle']
  selector: string | null
  status: 'running' | 'paused' | 'done'
  /** It has stopped, and every sample that it finished is an error. */
  failed: boolean
  /** It is running, and only waits for its calls in flight. */
  isPausing: boolean
  pauseReason: string | null
  pauseProblem: Problem | null
  total: number
  finished: number
  errors: number
  /** For the next three. */
  scoredAgainst: LabelSet
  /** The labels that its samples and words were taken from. */
  askedFrom: LabelSet
  /** Finished and labelled: the denominator of accuracy. */
  scored: number
  correct: number
  accuracy: number | null
  elapsedMs: number
  remainingMs: number | null
  spent: Bill
  /** What the cache answered. */
  saved: Bill
  /** Each run whose replies it may use. Null where it calls no server. */
  reused: Reuse[] | null
  inFlight: number
  /** Calls that were sent and got no reply. They may be billed, and their tokens are not in `spent`. */
  unanswered: number
  /** Its samples, or what the process that drives it is waiting for. */
  progress: Progress
  /** What its servers did that its config does not show. */
  labels: ServerLabel[]
  warnings: string[]
}

/** Both are null for another system's predictions. */
export interface RunDetail extends RunSummary {
  /** How it was made. */
  record: RunRecord | null
  /** What a run made from it starts with. */
  settings: Settings | null
}

/** What a run is expected to ask of its models, leaving out what the cache holds. */
export interface Estimate extends Bill {
  samples: number
  /** Each run whose replies it may use. Null where it calls no server. */
  reused: Reuse[] | null
  /** For a trial: how many samples each part has, and how many it stands for. */
  trial?: Record<'filtered' | 'control', { drawn: number; of: number }>
}

const moveSchema = z.object({ from: z.string(), to: z.string() })
const oneRun = z.object({ runId: id })

/** The runs and datasets of probes are listed only on request. */
export const listingSchema = z.object({ withProbes: z.boolean().optional() }).optional()

export const runsContract = {
  list: oc.input(listingSchema).output(type<RunSummary[]>()),
  get: oc.input(oneRun).output(type<RunDetail>()),
  estimate: oc.input(runRequestSchema).output(type<Estimate>()),
  start: oc.input(runRequestSchema).output(type<{ runId: number }>()),
  /** Calls in flight are awaited and kept, unless `now` drops them. */
  pause: oc.input(oneRun.extend({ now: z.boolean().optional() })),
  resume: oc.input(oneRun.extend({ patches, moved: z.array(moveSchema).optional() })),
  rename: oc.input(oneRun.extend({ name: z.string() })),
  /** To the trash. */
  delete: oc.input(oneRun).output(trashedSchema),
}

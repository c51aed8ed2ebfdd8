import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { Settings } from '../core/config/settings.ts'
import type { Bill } from '../core/cost/usage.ts'
import type { Baselines } from '../core/probes/baselines.ts'
import type { ProbeFigures } from '../core/probes/figures.ts'
import { PROBE_NAMES, type ProbeName } from '../core/probes/probes.ts'
import type { Said } from '../core/probes/reading.ts'
import type { Skip } from '../core/probes/skips.ts'
import type { LabelSet } from '../core/scoring/labels.ts'
import type { Interval } from '../core/statistics/statistics.ts'
import { TABLE_FORMATS } from './analysis.ts'
import { MOST_RUNS, type SampleCard } from './compare.ts'
import { predictionRules } from './datasets.ts'
import type { Estimate } from './runs.ts'

export const DEFAULT_PROBE_SAMPLES = 300
/** Each is derived nine times over, in memory. */
export const MOST_PROBE_SAMPLES = 20_000

const id = z.number().int()
const names = z.array(z.enum(PROBE_NAMES)).min(1)

const requestSchema = z.object({
  run: z.union([z.string(), id]),
  /** Without it, all nine, but `paraphrase` only where there is a chat model for it. */
  probes: names.optional(),
  limit: id.min(1).max(MOST_PROBE_SAMPLES).optional(),
  seed: id.min(0).optional(),
  /** A role's settings, for the chat model that paraphrases. Without it, the run's own. */
  paraphraser: z.unknown().optional(),
  /** What decides no result: caps, concurrency and keys. */
  patches: z.array(z.unknown()).optional(),
})
export type ProbeRequest = z.infer<typeof requestSchema>

const drawSchema = z.object({ seed: id, drawn: id })
/** The seeded draw of a run's samples that some probes share. */
export type Draw = z.infer<typeof drawSchema>

export interface ProbeForecast extends Draw {
  /** The run's answered samples that have a label and an image. */
  pool: number
  probes: { name: ProbeName; samples: number; skipped: number; left: number }[]
  /** Of the samples that are left. Null where they are only exported. */
  estimate: Estimate | null
  /** The paraphrases that are still to be written. */
  paraphrasing: (Bill & { model: string }) | null
  limits: Settings['limits'] | null
  notes: string[]
}

export interface ProbeResult extends ProbeFigures, Said {
  name: ProbeName
  /** The run on its derived dataset. Null until answers are imported, and where every sample was skipped. */
  run: { id: number; name: string } | null
  skipped: number
  skips: Partial<Record<Skip, number>>
  /** Samples without an answer yet, and those that ended in an error. Neither is in any figure. */
  pending: number
  errors: number
}

/** Right in the run, and under every probe that keeps the meaning and applies to the sample. */
export interface SteadyAccuracy {
  probes: ProbeName[]
  samples: number
  accuracy: number
  interval: Interval | null
  sourceAccuracy: number
}

export interface ProbeReport {
  run: { id: number; name: string }
  scoredAgainst: LabelSet
  /** Null for a run that has not been probed. */
  draw: Draw | null
  /** All that it has, the latest first. */
  draws: Draw[]
  probes: ProbeResult[]
  steady: SteadyAccuracy | null
  notes: string[]
}

/** Which of a probe's samples. */
export const PAIR_GROUPS = {
  all: 'All',
  changed: 'Other answer',
  same: 'Same answer',
  lost: 'Turned wrong',
  gained: 'Turned right',
  right: 'Right under the probe',
  'was-right': 'Right before',
  steady: 'Right throughout',
  skipped: 'Skipped',
} as const
export type PairGroup = keyof typeof PAIR_GROUPS

const reportRequest = z.object({ runId: id, draw: drawSchema.optional() })
export type ProbeReportRequest = z.infer<typeof reportRequest>

const pairsRequest = reportRequest.extend({
  probes: names,
  group: z.enum(Object.keys(PAIR_GROUPS) as PairGroup[]),
  offset: id.min(0),
  limit: id.min(1).max(100),
})
export type PairsRequest = z.infer<typeof pairsRequest>

export interface PairCard {
  probe: ProbeName
  source: SampleCard
  /** Null for a sample that was skipped. */
  derived: { card: SampleCard; runId: number; isSame: boolean } | null
  skip: Skip | null
}

export interface PairPage {
  counts: Record<PairGroup, number>
  pairs: PairCard[]
}

/** A derived sample, as `samples.jsonl` has it. */
export interface ProbeRow {
  id: string
  probe: ProbeName
  source_id: string
  image: string
  expression: string
  width: number
  height: number
  bbox_xyxy: readonly unknown[]
  segmentation?: unknown
}

export interface ProbeFolder {
  folder: string
  samples: number
  images: number
}

const answersSchema = predictionRules.omit({ split: true, rule: true }).extend({
  run: requestSchema.shape.run,
  /** Without them, the rows' ids tell. */
  probes: names.optional(),
  seed: requestSchema.shape.seed,
})
const answerFiles = answersSchema.extend({
  path: z.array(z.string().min(1)).min(1),
  saveMapping: z.string().optional(),
})
export type ProbeAnswers = z.infer<typeof answerFiles>

export interface ImportedAnswers {
  runId: number
  draw: Draw
  probes: { name: ProbeName; samples: number }[]
  warnings: string[]
}

const job = type<{ jobId: number }>()
const several = z.object({ runIds: z.array(id).min(1).max(MOST_RUNS), draw: drawSchema.optional() })

export const probesContract = {
  forecast: oc.input(requestSchema.extend({ isExport: z.boolean().optional() })).output(type<ProbeForecast>()),
  /** Makes the probes that are new, and drives those with work left. With `folder`, it writes them there in place of that. */
  start: oc.input(requestSchema.extend({ folder: z.string().min(1).optional() })).output(job),
  /** Goes on with the probes of a draw that have work left. */
  resume: oc.input(reportRequest.extend({ patches: requestSchema.shape.patches })).output(job),
  /** Also reaches those that another process drives. */
  pause: oc.input(z.object({ runId: id })),
  /** For a script that calls the model itself. `imageId` is for `image`. */
  samples: oc.input(requestSchema).output(type<(ProbeRow & { imageId: number })[]>()),
  /** An unchanged image is its own file, and a changed one a PNG. */
  image: oc.input(z.object({ imageId: id })).output(type<File>()),
  previewAnswers: oc.input(answerFiles).output(type<ImportedAnswers['probes']>()),
  importAnswers: oc.input(answerFiles).output(job),
  uploadAnswers: oc.input(answersSchema.extend({ lines: z.string() })).output(type<ImportedAnswers>()),
  report: oc.input(reportRequest).output(type<ProbeReport>()),
  /** With the notes that reading them side by side needs. */
  reports: oc.input(several).output(type<{ runs: ProbeReport[]; notes: string[] }>()),
  tables: oc.input(several.extend({ format: z.enum(TABLE_FORMATS) })).output(type<string>()),
  pairs: oc.input(pairsRequest).output(type<PairPage>()),
  /** The sample that a derived one was made from. */
  sourceOf: oc.input(z.object({ sampleId: id })).output(type<number | null>()),
  /** On a run's samples, or on all of a dataset's. */
  baselines: oc.input(z.union([z.object({ runId: id }), z.object({ datasetId: id })])).output(type<Baselines>()),
}

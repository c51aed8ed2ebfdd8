import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import { ANSWER_STEP } from '../core/answers/answer.ts'
import type { Repeats } from '../core/comparison/repeats.ts'
import type { Settings } from '../core/config/settings.ts'
import type { Diagnosis } from '../core/diagnosis/diagnosis.ts'
import { BOX_SETS, type RecallCurves, type SweepRules } from '../core/diagnosis/sweep.ts'
import { PRESET_NAMES } from '../core/experiments/presets.ts'
import type { FacetName, MetadataSource } from '../core/facets/facets.ts'
import type { Slice } from '../core/facets/slices.ts'
import type { BenchmarkRule, ThresholdAccuracy } from '../core/geometry/benchmark-rule.ts'
import type { CoveragePoint } from '../core/scoring/confidence.ts'
import type { GeneralisedScore } from '../core/scoring/generalised.ts'
import type { LabelSet } from '../core/scoring/labels.ts'
import type { MaskFigures } from '../core/scoring/masks.ts'
import type { Miss } from '../core/scoring/miss.ts'
import type { Blame, ScoringRule } from '../core/scoring/score.ts'
import type { Rate } from '../core/statistics/statistics.ts'
import type { AuditSummary } from './audit-summary.ts'
import { FIGURE_FORMATS, figureSchema } from './figures.ts'
import type { PromptHistory } from './prompts.ts'
import { type Estimate, type RunSummary, runRequestSchema } from './runs.ts'

/** Why a figure is not a benchmark result. `label` goes wherever the figure does. */
export interface Caveat {
  label:
    | 'corrected labels'
    | 'other words'
    | 'oracle'
    | 'points'
    | 'filtered'
    | 'chosen'
    | 'trial'
    | 'unfinished'
    | 'subset'
    | 'dataset changed'
    | 'model-labelled'
    | 'errors'
    | 'without errors'
    | 'misread'
    | 'mixed weights'
    | 'temperature refused'
    | 'not frozen'
    | 'reworded'
  text: string
}

export interface Coverage {
  /** Null for the samples that have none. */
  split: string | null
  scored: number
  /** The official count where the split has one, else the labelled samples that the dataset holds. */
  fullSize: number
  official: boolean
  complete: boolean
}

/** How many of a run's finished samples have an erratum of each kind. */
export interface ErrataCounts {
  relabelled: number
  reworded: number
  ambiguous: number
  excluded: number
  /** It was not asked their corrected words, so they have no score under corrected labels. */
  unasked: number
  /** It was not asked their source words, so they have no score under the source labels. */
  askedOther: number
}

export interface RunScores extends Slice, MaskFigures {
  dataset: string
  rule: ScoringRule
  scoredAgainst: LabelSet
  total: number
  finished: number
  pending: number
  unlabelled: number
  blame: Partial<Record<Blame, number>>
  miss: Partial<Record<Miss, number>>
  /** By the step that lost the target, in the order of the steps. */
  lostAt: Record<string, number>
  /** The share of points inside the ground-truth box, for a run that answers with points. `accuracy` then repeats it. */
  pointAccuracy: number | null
  benchmarkRule: BenchmarkRule
  /** Ref-L4's own figures, for a run under its rule. */
  thresholdAccuracy: ThresholdAccuracy | null
  noAnswers: number
  rejections: number
  unreadable: number
  errors: number
  largestCandidateAccuracy: number | null
  meanCandidates: number | null
  smallTargets: Record<'under5' | 'under20', Slice>
  /** Over the samples on which a selector answered. */
  reasoning: { replies: number; meanSteps: number; withoutSteps: number } | null
  /** By the clock, so the cache and concurrency shorten it. */
  secondsPerSample: number | null
  /** The sum of the calls' own durations, cached ones included. */
  modelSecondsPerSample: number | null
  splits: (Slice & Coverage & MaskFigures & { generalised: GeneralisedScore | null })[]
  /** Unweighted, over the paper's eight splits where it has them all, else over all that it has. */
  meanOverSplits: number | null
  /** Its accuracy under each set of labels, whichever the other figures use. Null where no erratum touches it. */
  source: Rate | null
  corrected: (Rate & ErrataCounts) | null
  /** How far its dataset's labels have been judged. Null while none has. */
  audit: AuditSummary | null
  generalised: GeneralisedScore | null
  repeats: Repeats | null
  /** What the detector, and any embedded chat model, was trained on. */
  trainingData: string[]
  caveats: Caveat[]
}

/** Whether another system's own steps lost targets, which blame cannot tell apart. */
export function hasOwnSteps({ candidateRecall, lostAt }: RunScores): boolean {
  return candidateRecall === null && Object.keys(lostAt).some((name) => name !== ANSWER_STEP)
}

export const TABLE_FORMATS = ['text', 'markdown', 'csv', 'latex'] as const
export type TableFormat = (typeof TABLE_FORMATS)[number]

export type Report = RunSummary & RunScores

export interface Group extends Slice {
  /** As the filter of the same name takes it. */
  key: string
}

export interface Breakdown {
  groups: Record<FacetName<'sample'>, Group[]>
  /** A group's key is its value, which the filter takes as "name=value". */
  byField: { source: MetadataSource; name: string; groups: Group[] }[]
  byCoverage: CoveragePoint[]
  byThreshold: { threshold: number; accuracy: number }[]
  diagnosis: Diagnosis | null
}

/** Runs on the samples that they share, under each set of labels. */
export interface BothLabels {
  /** In the order asked for. Runs that are level share a rank, and an oracle has none. */
  runs: ({ id: number; name: string } & Record<LabelSet, Rate & { rank: number | null }>)[]
  rankingChanges: boolean
  sentence: string
  /** The same for each split, where there are several. */
  splits: ({ split: string | null } & Omit<BothLabels, 'splits' | 'notes' | 'audit'>)[]
  audit: AuditSummary | null
  notes: string[]
}

export interface RecallSweep {
  curves: RecallCurves
  samples: number
  /** More than `samples` where a seeded subset stands for a very large run. */
  available: number
  /** The samples on which the evidence method lowered its threshold, which a sweep does not do. */
  lowered: number
  own: SweepRules & { threshold: number }
}

export interface ExperimentPlan {
  /** `id` is set where a run with this config and these samples exists, and is used again. */
  runs: { name: string; id: number | null }[]
  samples: number
  notes: string[]
  /** For all its new runs together. */
  limits: Settings['limits']
}

const id = z.number().int()
const fraction = z.number().min(0).max(1)
const oneRun = z.object({ runId: id })

const sweepSchema = oneRun.extend({
  split: z.string().optional(),
  /** These two default to the run's own. */
  nmsOverlap: fraction.optional(),
  minArea: fraction.optional(),
})
export type SweepRequest = z.infer<typeof sweepSchema>

const missedSchema = sweepSchema.extend({ threshold: fraction, set: z.enum(BOX_SETS) })
export type MissedRequest = z.infer<typeof missedSchema>

const experimentSchema = runRequestSchema.pick({ patches: true, split: true, limit: true, seed: true }).extend({
  preset: z.enum(PRESET_NAMES),
  from: z.union([z.string(), id]),
  /** The start of the new runs' names. */
  name: z.string().optional(),
  /** For the preset `selectors`: each the `selector` part of a config. */
  selectors: z.array(z.unknown()).optional(),
})
export type ExperimentRequest = z.infer<typeof experimentSchema>

export const analysisContract = {
  report: oc.input(oneRun).output(type<Report>()),
  tables: oc.input(oneRun.extend({ format: z.enum(TABLE_FORMATS) })).output(type<string>()),
  /** The table of runs by splits, for a paper. */
  table: oc
    .input(
      z.object({
        runIds: z.array(id).min(1),
        format: z.enum(TABLE_FORMATS),
        paper: z.boolean(),
        intervals: z.boolean(),
      }),
    )
    .output(type<string>()),
  bothLabels: oc.input(z.object({ runIds: z.array(id).min(1) })).output(type<BothLabels>()),
  bothLabelsTables: oc
    .input(z.object({ runIds: z.array(id).min(1), format: z.enum(TABLE_FORMATS) }))
    .output(type<string>()),
  prompts: oc.output(type<PromptHistory[]>()),
  figure: oc
    .input(z.object({ figure: figureSchema, format: z.enum(FIGURE_FORMATS), name: z.string() }))
    .output(type<{ file: File; warnings: string[] }>()),
  breakdown: oc.input(oneRun).output(type<Breakdown>()),
  sweep: oc.input(sweepSchema).output(type<RecallSweep>()),
  /** The ids of the samples whose target is not in that set of boxes. */
  missed: oc.input(missedSchema).output(type<number[]>()),
  planExperiment: oc.input(experimentSchema).output(type<ExperimentPlan & { estimate: Estimate }>()),
  /** The run that it starts from comes first. */
  startExperiment: oc.input(experimentSchema).output(type<{ runIds: number[]; notes: string[] }>()),
}

import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import { answerRulesSchema } from '../core/answers/read-answer.ts'
import { formatCount } from '../core/format.ts'
import type { BenchmarkRule } from '../core/geometry/benchmark-rule.ts'
import type { Box, Size } from '../core/geometry/box.ts'
import {
  FILE_KINDS,
  type LayoutChoice,
  layoutChoiceSchema,
  type SavedMapping,
  savedMappingSchema,
} from '../core/mapping/mapping.ts'
import type { ConventionFit } from '../core/scoring/convention-fit.ts'
import { LABEL_SETS } from '../core/scoring/labels.ts'
import {
  BENCHMARKS,
  DATASET_FORMATS,
  type DatasetFormat,
  PREDICTION_FORMATS,
  type PredictionFormat,
} from './data-formats.ts'
import type { Job } from './jobs.ts'
import { listingSchema } from './runs.ts'
import { trashedSchema } from './workspace.ts'

export interface DatasetCounts {
  samples: number
  images: number
  missingImages: number
  splits: { name: string; samples: number }[]
  warnings: string[]
}

export interface DatasetSummary extends DatasetCounts {
  /** A probe made it. */
  isDerived: boolean
  id: number
  name: string
  fingerprint: string
  /** Of corrections, to settle. */
  conflicts: number
}

export interface DatasetPreview extends DatasetCounts {
  formats: DatasetFormat[]
  rule: BenchmarkRule
  /** Only the start of a large file was read, and the counts are of that. */
  isPartial: boolean
  examples: PreviewExample[]
}

export interface PreviewExample {
  image: string
  expression: string
  truth: Box[] | null
  prediction?: Box[]
  size: Size | null
  jpegBase64: string | null
}

export interface PredictionPreview
  extends Pick<DatasetPreview, 'rule' | 'isPartial' | 'examples' | 'warnings'>,
    Pick<ImportedPredictions, 'format' | 'unmatched' | 'unmatchedRows' | 'correct'> {
  matched: number
  scored: number
  /** Some rows give their box in text, and no convention is declared. */
  needsConvention: boolean
  /** Another convention fits the labels far better than the one in use. */
  isMisread: boolean
  /** Those under which the replies fit their labels best; none where the rows' own fields fit as they are. */
  fits: ConventionFit[]
}

/** What a file holds, for a person to map. */
export interface FileDescription {
  /** The paths at which rows may be. The empty one is the file's own lines, items or document. */
  lists: string[]
  /** Each path in the rows, with its values in the first few. */
  columns: { path: string; values: string[] }[]
  proposal: LayoutChoice
  /** The newest saved mapping whose paths the file has. */
  saved: SavedMapping | null
}

/** The counts are those of the whole dataset after the import. */
export interface ImportedDataset extends DatasetCounts {
  datasetId: number
  name: string
  rule: BenchmarkRule
  added: number
  updated: number
  removed: number
  /** Samples of earlier imports that `removeUnlisted` would remove. */
  unlisted: number
  /** Those of them that runs or people's work rest on. */
  unlistedInUse: number
  /** What undoes it, if it changed or removed samples. */
  trashId: number | null
  source: z.infer<typeof source>
}

export function changesInWords({ added, updated, removed }: ImportedDataset): string {
  return `${formatCount(added)} new, ${formatCount(updated)} changed${removed > 0 ? `, ${formatCount(removed)} removed` : ''}`
}

export interface FetchedDataset extends ImportedDataset {
  failedDownloads: number
}

export interface FetchPlan {
  splits: string[]
  samples: number
  maxImages: number
  estimatedBytes: number
  annotationsUrl: string
  imagesUrl: string
  licences: string[]
}

export interface ImportedRun {
  runId: number
  name: string
  datasetId: number
  dataset: string
  rule: BenchmarkRule
  /** Results in the run. */
  total: number
  correct: number
  /** Of the labelled results; null when there are none. */
  accuracy: number | null
  warnings: string[]
}

export interface ImportedPredictions extends ImportedRun {
  format: PredictionFormat
  /** With points, `accuracy` is the share that lie inside the ground-truth box. */
  answers: 'boxes' | 'points'
  unmatched: number
  /** Where the first hundred of them stand in the file. */
  unmatchedRows: string[]
}

export type ImportJob = Job<DatasetSummary | ImportedDataset | ImportedRun | ImportedPredictions>

const path = z.string().trim().min(1, 'Give a path')
const name = z.string().trim().min(1, 'Give a name')
const datasetId = z.number().int()
const source = layoutChoiceSchema.omit({ truthBox: true, boxes: true, maxPixels: true }).extend({
  paths: z.array(path).min(1),
  images: path.optional(),
  format: z.enum(DATASET_FORMATS).optional(),
})
const fetchChoice = z.object({
  benchmark: z.enum(BENCHMARKS),
  splits: z.array(z.string()),
  limit: z.number().int().positive().optional(),
})
export const predictionRules = answerRulesSchema.extend({
  ...layoutChoiceSchema.shape,
  format: z.enum(PREDICTION_FORMATS).optional(),
  split: z.string().optional(),
  /** Whose words the system was asked. A row that has its expression says so itself. */
  labels: z.enum(LABEL_SETS).optional(),
})
const predictionFiles = predictionRules.extend({ path: z.union([path, z.array(path).min(1)]), images: path.optional() })
/** `dataset` is its name or id. Without one, the log makes its own, and `images` is a folder to search for them. */
export type PredictionSource = z.infer<typeof predictionFiles> & { dataset?: string | number | undefined }
const fileQuestion = z.object({ kind: z.enum(FILE_KINDS), path, rows: z.string().optional(), images: path.optional() })
export type FileQuestion = z.infer<typeof fileQuestion> & Pick<PredictionSource, 'dataset'>
const saveMapping = name.optional()
const job = type<{ jobId: number }>()

export const datasetsContract = {
  list: oc.input(listingSchema).output(type<DatasetSummary[]>()),
  preview: oc.input(source).output(type<DatasetPreview>()),
  describeFile: oc.input(fileQuestion.extend({ datasetId: datasetId.optional() })).output(type<FileDescription>()),
  mappings: {
    list: oc.output(type<SavedMapping[]>()),
    save: oc.input(savedMappingSchema),
    delete: oc.input(savedMappingSchema.omit({ choice: true })).output(type<SavedMapping>()),
  },
  /** Without `replace`, it refuses to change samples that runs or people's work rest on. */
  import: oc
    .input(
      source.extend({ name, saveMapping, replace: z.boolean().optional(), removeUnlisted: z.boolean().optional() }),
    )
    .output(job),
  /** Without `images`, checks the images where they are. */
  linkImages: oc.input(z.object({ datasetId, images: path.optional() })).output(job),
  planFetch: oc.input(fetchChoice).output(type<FetchPlan>()),
  fetch: oc.input(fetchChoice.extend({ name })).output(job),
  previewPredictions: oc
    .input(predictionFiles.extend({ datasetId: datasetId.optional() }))
    .output(type<PredictionPreview>()),
  importPredictions: oc
    .input(predictionFiles.extend({ datasetId: datasetId.optional(), name, saveMapping }))
    .output(job),
  /** For a script that has no file on the engine's machine: the rows as JSON Lines. It answers when they are saved. */
  uploadPredictions: oc
    .input(predictionRules.extend({ dataset: name, name, lines: z.string() }))
    .output(type<ImportedPredictions>()),
  /** The number of each sample that has one of these ids in the dataset's files. */
  findSamples: oc.input(z.object({ datasetId, ids: z.array(z.string()) })).output(type<number[]>()),
  importRun: oc
    .input(z.object({ path, name: name.optional(), dataset: name.optional(), images: path.optional() }))
    .output(job),
  /** To the trash. */
  delete: oc.input(z.object({ datasetId })).output(trashedSchema),
}

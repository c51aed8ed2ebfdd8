import { z } from 'zod'
import { LABEL_SETS } from '../core/scoring/labels.ts'
import { REVIEWER_KINDS } from './review.ts'

// What the stable API promises of its replies. A field may be added here, and is removed only with an upgrade step.

const count = z.number().int()
const share = z.number().nullable().describe('From 0 to 1, or null where there is nothing to count')
const interval = z.tuple([z.number(), z.number()]).nullable().describe('The 95% interval, clustered by image')
const warnings = z.array(z.string())
const counts = z.record(z.string(), count)
const caveats = z
  .array(z.object({ label: z.string(), text: z.string() }))
  .describe('Why a figure is no benchmark result')

const rule = z.object({ threshold: z.number(), inclusive: z.boolean() }).describe('The IoU that makes a box correct')

const scoredAgainst = z.enum(LABEL_SETS).describe('The labels that the figures use')

const rate = z.object({
  scored: count.describe('Samples that are finished and have ground truth'),
  correct: count,
  images: count,
  accuracy: share,
  interval,
})

const maskFigures = z.object({
  masks: count.describe('Samples whose mask was scored'),
  maskIou: share,
  cumulativeMaskIou: share,
  maskPrecision: z.record(z.string(), z.number()).nullable().describe('By IoU threshold, from "0.5" to "0.9"'),
  maskInterval: interval,
  cumulativeMaskInterval: interval,
})

export const dataset = z.object({
  id: count,
  name: z.string(),
  fingerprint: z.string(),
  samples: count,
  images: count,
  missingImages: count,
  splits: z.array(z.object({ name: z.string(), samples: count })),
  warnings,
})

export const importedRun = z.object({
  runId: count,
  name: z.string(),
  datasetId: count,
  dataset: z.string(),
  total: count,
  correct: count,
  accuracy: share,
  unmatched: count.describe('Rows that name no sample of the dataset'),
  warnings,
})

export const job = z.object({
  id: count,
  kind: z.string(),
  title: z.string(),
  status: z.enum(['running', 'done', 'failed']),
  progress: z.object({ step: z.string(), done: z.number(), total: z.number() }).nullable(),
  result: z.unknown().describe('For an import, what its command prints with --json'),
  error: z.string().nullable(),
})

export const bill = z.object({
  calls: z.number(),
  promptTokens: z.number(),
  completionTokens: z.number(),
  cost: z.number().nullable().describe('Null where a price is not known'),
})

export const run = z.object({
  id: count,
  name: z.string(),
  datasetId: count,
  parentId: count.nullable(),
  createdAt: z.string(),
  method: z.string().nullable().describe('Null for imported predictions'),
  status: z.enum(['running', 'paused', 'done']),
  pauseReason: z.string().nullable(),
  total: count,
  finished: count,
  errors: count,
  scoredAgainst,
  scored: rate.shape.scored,
  correct: count,
  accuracy: share,
  elapsedMs: z.number(),
  spent: bill,
  saved: bill.describe('What stored replies answered'),
  warnings,
})

export const report = run.extend({
  ...rate.shape,
  dataset: z.string(),
  rule,
  pending: count,
  unlabelled: count,
  candidateRecall: share,
  ...maskFigures.shape,
  blame: counts.describe('Wrong results by the stage at fault'),
  miss: counts.describe('Wrong results by the kind of miss'),
  lostAt: counts.describe('Wrong results by the step that lost the target'),
  splits: z.array(rate.extend({ split: z.string().nullable() })),
  meanOverSplits: share,
  corrected: rate.nullable().describe('Under the corrected labels, where errata touch the run'),
  caveats,
})

export const comparison = z.object({
  rule,
  scoredAgainst,
  shared: count.describe('Samples with ground truth that every run has finished'),
  images: count,
  runs: z.array(rate.extend({ id: count, name: z.string(), ...maskFigures.shape, caveats })),
  maskPairs: z.array(
    z.object({
      a: z.string(),
      b: z.string(),
      leads: z.array(
        z.object({ measure: z.string(), difference: z.number().nullable(), interval, significant: z.boolean() }),
      ),
      sentence: z.string(),
    }),
  ),
  pairs: z.array(
    z.object({
      a: z.string(),
      b: z.string(),
      bothCorrect: count,
      onlyA: count,
      onlyB: count,
      neither: count,
      difference: z.number().nullable().describe('The accuracy of a, less that of b'),
      interval,
      pValue: z.number().nullable(),
      adjustedPValue: z.number().nullable().describe("After Holm's correction for the number of pairs"),
      significant: z.boolean(),
      sentence: z.string(),
    }),
  ),
  caveats,
})

export const review = z.object({ tagIds: z.array(count), note: z.string(), reviewed: z.boolean() })

export const reviewer = z.object({ id: count, name: z.string(), kind: z.enum(REVIEWER_KINDS) })

export const probeSample = z.object({
  id: z.string().describe('An answer is given under this'),
  probe: z.string(),
  source_id: z.string(),
  expression: z.string(),
  imageId: count.describe('For probes/image'),
  width: z.number(),
  height: z.number(),
})

const draw = z.object({ seed: count, drawn: count })

export const probeAnswers = z.object({
  runId: count,
  draw,
  probes: z.array(z.object({ name: z.string(), samples: count })),
  warnings,
})

export const probeReport = z.object({
  draw: draw.nullable(),
  probes: z.array(
    z.object({
      name: z.string(),
      samples: count,
      skipped: count,
      accuracy: share,
      sourceAccuracy: share,
      difference: z.number().nullable(),
      interval,
      sameAnswer: share,
      sentence: z.string(),
    }),
  ),
})

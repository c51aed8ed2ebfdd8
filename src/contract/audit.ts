import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { LabelVerdict } from '../core/audit/verdicts.ts'
import type { Box, Size } from '../core/geometry/box.ts'
import { type Correction, correctionSchema, type LabelChange, labelChangeSchema, REASON_LIMIT } from './annotate.ts'
import type { AuditSummary } from './audit-summary.ts'
import { MAX_SET_SIZE, type ReviewSet } from './review-sets.ts'

const id = z.number().int()
const count = id.min(0).max(MAX_SET_SIZE / 2)

export const AUDIT_DEFAULTS = { suspects: 100, random: 100, seed: 0 }

export interface Suspect {
  /** As the dataset's files give it. */
  id: string
  sampleId: number
  expression: string
  /** From 0 to 1. It orders the labels, and is no calibrated chance. */
  score: number
  reasons: string[]
  /** Null until somebody has judged or changed the label. */
  verdict: LabelVerdict | null
}

const drawSchema = z.object({
  name: z.string().trim().min(1, 'Give a name'),
  /** The runs whose answers rank the suspects. The audit belongs to the first. */
  runIds: z.array(id).min(1, 'Choose a run'),
  suspects: count,
  random: count,
  seed: id.min(0).max(2 ** 31 - 1),
  /** Also the labels whose image is missing. They are left out otherwise, unless all are. */
  withoutImages: z.boolean().optional(),
})
export type AuditRequest = z.infer<typeof drawSchema>

/** One place in the queue. A blind reviewer is told neither how it got there nor what others said. */
export interface QueueEntry {
  sampleId: number
  sourceId: string
  expression: string
  /** Null for one of the random draw that is no suspect. */
  reasons: string[] | null
  own: LabelVerdict | null
  standing: LabelVerdict | null
}

export interface GivenVerdict {
  name: string
  isOwn: boolean
  verdict: LabelVerdict
  reason: string
}

/** A source label with all that helps to judge it. */
export interface AuditItem {
  sampleId: number
  /** Null while the file is missing. */
  imageId: number | null
  size: Size | null
  expression: string
  truth: Box[]
  /** The one that stands, or for a blind reviewer their own. */
  correction: Correction
  verdicts: GivenVerdict[]
  isDisputed: boolean
  answers: { runId: number; run: string; boxes: Box[]; isRight: boolean | null }[]
  /** The image's labelled objects, the label's own among them, each with its other expressions. */
  objects: { box: Box; isOwn: boolean; expressions: string[] }[]
}

export interface AuditReport extends AuditSummary {
  set: ReviewSet
  datasetId: number
  runIds: number[]
}

export interface ImportedErrata {
  datasetId: number
  dataset: string
  rows: number
  /** This and the rest count samples. */
  applied: number
  unchanged: number
  /** Somebody here had turned the fix down before. */
  rejected: number
  conflicts: string[]
  /** Not applied: the id is unknown, `was` does not match, or the fix does not fit. */
  skipped: { id: string; cause: string }[]
  summary: string
  warnings: string[]
}

const reader = z.object({ setId: id, reviewerId: id, isBlind: z.boolean() })
export type AuditReader = z.infer<typeof reader>

const verdictSchema = z.object({
  sampleId: id,
  reviewerId: id,
  /** All that it changes of the source label. One that changes nothing says `fine`. */
  correction: correctionSchema,
  reason: z.string().trim().max(REASON_LIMIT),
  /** A blind verdict replaces nobody else's: where they differ, there is a conflict to settle. */
  isBlind: z.boolean(),
})
export type VerdictRequest = z.infer<typeof verdictSchema>

export const auditContract = {
  draw: oc.input(drawSchema).output(type<ReviewSet>()),
  queue: oc.input(reader).output(type<QueueEntry[]>()),
  item: oc.input(reader.extend({ sampleId: id })).output(type<AuditItem>()),
  /** Answers with what undoes it. */
  judge: oc.input(verdictSchema).output(type<LabelChange[]>()),
  /** Undoes a verdict or a settlement, and answers with what does it again. */
  revert: oc.input(z.object({ changes: z.array(labelChangeSchema) })).output(type<LabelChange[]>()),
  report: oc.input(z.object({ setId: id })).output(type<AuditReport>()),
  /** Null while the dataset has no errata. */
  summary: oc.input(z.object({ datasetId: id })).output(type<AuditSummary | null>()),
  importErrata: oc
    .input(z.object({ path: z.string().trim().min(1, 'Give a path'), datasetId: id }))
    .output(type<ImportedErrata>()),
}

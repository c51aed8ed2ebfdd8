import type { BadLabels } from '../core/audit/queue.ts'
import type { LabelVerdict } from '../core/audit/verdicts.ts'

/** Of the labels that an audit was drawn from. */
export interface AuditEstimate extends BadLabels {
  setId: number
  name: string
  population: number
  /** Which labels those are, such as "of refcoco_testA". */
  scope: string
}

/** How far a dataset's labels have been judged. */
export interface AuditSummary {
  labels: number
  /** With a verdict or a correction. */
  audited: number
  verdicts: Record<LabelVerdict, number>
  conflicts: number
  /** From the audit that has judged the most random labels. */
  estimate: AuditEstimate | null
  sentences: string[]
}

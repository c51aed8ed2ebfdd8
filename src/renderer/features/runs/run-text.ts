import type { RunSummary } from '../../../contract/runs.ts'
import type { ChatRole } from '../../../core/config/settings.ts'
import { traitsOf } from '../../../core/methods/traits.ts'

export const ROLE_NAMES: Record<ChatRole, string> = {
  captioner: 'Captioner',
  reasoner: 'Reasoner',
  selector: 'Selector',
}

/** It has stopped with samples left, or with errors to retry. */
export function isUnfinished({ status, errors }: RunSummary): boolean {
  return status === 'paused' || (status === 'done' && errors > 0)
}

export function methodInWords(run: RunSummary): string {
  return [traitsOf(run).title, run.selector].filter(Boolean).join(' with ')
}

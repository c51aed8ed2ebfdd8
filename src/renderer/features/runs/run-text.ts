import type { RunSummary } from '../../../contract/runs.ts'
import type { ChatRole } from '../../../core/config/settings.ts'
import { methodNamed } from '../../../core/methods/index.ts'

export const ROLE_NAMES: Record<ChatRole, string> = {
  captioner: 'Captioner',
  reasoner: 'Reasoner',
  selector: 'Selector',
}

export function methodInWords({ method, selector }: RunSummary): string {
  return method ? [methodNamed(method).title, selector].filter(Boolean).join(' with ') : 'Imported predictions'
}

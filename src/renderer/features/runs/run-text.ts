import type { RunSummary } from '../../../contract/runs.ts'
import type { ChatRole } from '../../../core/agent/settings.ts'
import { methodNamed } from '../../../core/methods/index.ts'

export const ROLE_NAMES: Record<ChatRole, string> = {
  captioner: 'Captioner',
  reasoner: 'Reasoner',
  selector: 'Selector',
}

export function methodInWords({ method, selector }: RunSummary): string {
  return method ? [methodNamed(method).title, selector].filter(Boolean).join(' with ') : 'Imported predictions'
}

/** Prices have no currency, so neither has a cost. */
export function formatCost(cost: number): string {
  const digits =
    cost > 0 && cost < 0.1 ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 }
  return cost.toLocaleString('en-US', digits)
}

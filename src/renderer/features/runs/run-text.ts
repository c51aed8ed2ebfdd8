import type { RunSummary } from '../../../contract/runs.ts'

export const METHOD_NAMES: Record<NonNullable<RunSummary['method']>, string> = {
  evidence: 'Evidence method',
  paper: "Paper's method",
  direct: 'Direct box',
}

export function methodInWords({ method, selector }: RunSummary): string {
  return method ? [METHOD_NAMES[method], selector].filter(Boolean).join(' with ') : 'Imported predictions'
}

/** Prices have no currency, so neither has a cost. */
export function formatCost(cost: number): string {
  const digits =
    cost > 0 && cost < 0.1 ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 }
  return cost.toLocaleString('en-US', digits)
}

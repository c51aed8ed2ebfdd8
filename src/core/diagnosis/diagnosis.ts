import { formatCount, plural } from '../format.ts'
import { percent } from '../scoring/figures.ts'

/** A run's wrong picks, by what became of them when the target's description was the expression itself. */
export interface Diagnosis {
  oracleRunId: number
  badDescription: number
  badReasoning: number
  /** Not rerun yet, or failed with an error. */
  unsettled: number
}

export function diagnosisSentence({ badDescription, badReasoning, unsettled }: Diagnosis): string {
  const settled = badDescription + badReasoning
  const rest =
    unsettled > 0 ? ` ${plural(unsettled, 'wrong pick')} ${unsettled === 1 ? 'has' : 'have'} no oracle answer yet.` : ''
  if (settled === 0) return rest.trim()
  return `With the oracle's description, ${formatCount(badDescription)} of ${plural(settled, 'wrong pick')} (${percent(badDescription / settled)}) came out right: bad description. ${formatCount(badReasoning)} stayed wrong: bad reasoning.${rest}`
}

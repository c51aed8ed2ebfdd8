import { counted, percent, whole } from './figures.ts'

/** A run's wrong picks, by what became of them when the target's description was the query itself. */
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
    unsettled > 0
      ? ` ${counted(unsettled, 'wrong pick')} ${unsettled === 1 ? 'has' : 'have'} no oracle answer yet.`
      : ''
  if (settled === 0) return rest.trim()
  return `With the oracle's description, ${whole(badDescription)} of ${counted(settled, 'wrong pick')} (${percent(badDescription / settled)}) came out right: bad description. ${whole(badReasoning)} stayed wrong: bad reasoning.${rest}`
}

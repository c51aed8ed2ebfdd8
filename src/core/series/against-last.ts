import { type ByImage, type Difference, differenceOf, holm } from '../statistics/statistics.ts'

/** A step's accuracy minus the last step's. */
export interface AgainstLast extends Difference {
  /** Holm's, over all the earlier steps, so it also holds for whichever of them looks best. */
  adjustedPValue: number | null
}

/** For each step but the last. All have the same samples in the same order. */
export function againstLast(steps: readonly ByImage[]): AgainstLast[] {
  const differences = steps.slice(0, -1).map((step) => differenceOf(step.less(steps.at(-1) as ByImage)))
  const adjusted = holm(differences.map(({ pValue }) => pValue ?? 1))
  return differences.map((own, at) => ({ ...own, adjustedPValue: own.pValue === null ? null : (adjusted[at] ?? null) }))
}

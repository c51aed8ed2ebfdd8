import type { TrialOutcome, TrialPart } from '../../core/comparison/trial.ts'
import type { ScoringRule } from '../../core/scoring/score.ts'
import type { Database } from '../store/database.ts'
import { RIGHT, UNSCORED, verdictsOf, WRONG } from '../store/run-figures.ts'
import { sampleIdsOf } from '../store/run-samples.ts'
import type { Run } from '../store/runs.ts'
import { trialDesignOf } from '../store/trials.ts'

/** What a trial did to the samples of a run. Null unless it was drawn from that run. */
export function trialOutcomeOf(
  db: Database,
  trial: Run,
  base: Run,
  rule: ScoringRule,
  withoutErrors = false,
): TrialOutcome | null {
  const design = trialDesignOf(db, trial.id)
  if (design?.baseId !== base.id) return null
  const [after, before] = [verdictsOf(db, trial.id, rule).verdicts, verdictsOf(db, base.id, rule).verdicts]
  const failed = new Set([trial, base].flatMap(({ id, errors }) => (errors > 0 ? sampleIdsOf(db, id, 'failed') : [])))
  const errors = [...failed].filter((id) => after[id] !== UNSCORED).length
  const partOf = (ids: readonly number[]): TrialPart => {
    const scored = ids.filter((id) => (before[id] ?? UNSCORED) !== UNSCORED)
    const drawn = scored.filter((id) => after[id] !== UNSCORED && !failed.has(id))
    const turned = (from: number): number => drawn.filter((id) => before[id] === from && after[id] !== from).length
    return {
      standsFor: scored.length,
      wrongBefore: scored.filter((id) => before[id] === WRONG).length,
      drawn: drawn.length,
      mended: turned(WRONG),
      broke: turned(RIGHT),
    }
  }
  const [filtered, control] = [partOf(design.filtered), partOf(design.rest)]
  return {
    name: trial.name,
    base: base.name,
    filter: design.filter,
    isFinished: trial.finished === trial.total,
    errors: withoutErrors ? 0 : errors,
    filtered,
    control,
    mended: filtered.mended + control.mended,
    broke: filtered.broke + control.broke,
  }
}

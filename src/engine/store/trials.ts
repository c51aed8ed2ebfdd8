import type { TrialFacts } from '../../contract/runs.ts'
import { type Database, prepared } from './database.ts'

export interface TrialDesign extends TrialFacts {
  /** The base run's scored samples that passed the filter, and its others. Each part of the trial stands for one of them. */
  filtered: number[]
  rest: number[]
}

export function recordTrial(db: Database, runId: number, trial: TrialDesign): void {
  db.prepare('INSERT INTO trials VALUES (:runId, :baseId, :filter, :seed, :control, :filtered, :rest)').run({
    ...trial,
    runId,
    filtered: JSON.stringify(trial.filtered),
    rest: JSON.stringify(trial.rest),
  })
}

/** Null for a run that is no trial. */
export function trialFactsOf(db: Database, runId: number): TrialFacts | null {
  const sql = `SELECT (SELECT id FROM runs WHERE id = base_id AND trash_id IS NULL) AS baseId, filter, seed, control
    FROM trials WHERE run_id = ?`
  return prepared<[number], TrialFacts>(db, sql).get(runId) ?? null
}

export function trialDesignOf(db: Database, runId: number): TrialDesign | null {
  const facts = trialFactsOf(db, runId)
  if (!facts) return null
  const lists = db.prepare('SELECT filtered, rest FROM trials WHERE run_id = ?').raw().get(runId) as string[]
  const [filtered, rest] = lists.map((list) => JSON.parse(list))
  return { ...facts, filtered, rest }
}

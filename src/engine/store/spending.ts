import type { Tally, Usage } from '../../core/cost/usage.ts'
import type { Call } from '../../core/pipeline/trace.ts'
import type { Database } from './database.ts'
import { prepared } from './database.ts'

export function addSpending(db: Database, runId: number, role: Call['role'], cached: boolean, tally: Tally): void {
  prepared(
    db,
    `INSERT INTO spending VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET calls = calls + excluded.calls,
     prompt_tokens = prompt_tokens + excluded.prompt_tokens, completion_tokens = completion_tokens + excluded.completion_tokens`,
  ).run(runId, role, Number(cached), tally.calls, tally.promptTokens, tally.completionTokens)
}

export function spendingOf(db: Database, runId: number): { spent: Usage; saved: Usage } {
  const rows = db
    .prepare<[number], Tally & { role: Call['role']; cached: number }>(
      'SELECT role, cached, calls, prompt_tokens AS promptTokens, completion_tokens AS completionTokens FROM spending WHERE run_id = ?',
    )
    .all(runId)
  const spending: { spent: Usage; saved: Usage } = { spent: {}, saved: {} }
  for (const { role, cached, ...tally } of rows) spending[cached ? 'saved' : 'spent'][role] = tally
  return spending
}

export function addCallsOut(db: Database, runId: number, inFlight: number, unanswered: number): void {
  const sql = 'UPDATE runs SET in_flight = in_flight + ?, unanswered = unanswered + ? WHERE id = ?'
  prepared(db, sql).run(inFlight, unanswered, runId)
}

/** Before a run is driven: what a killed process had in flight will get no answer. */
export function giveUpCallsOut(db: Database, runId: number): void {
  db.prepare('UPDATE runs SET unanswered = unanswered + in_flight, in_flight = 0 WHERE id = ?').run(runId)
}

/** The calls of an unfinished sample that the run's spending already holds. */
export function countedCalls(db: Database, runId: number, sampleId: number): Usage {
  const sql = 'SELECT usage FROM counted_calls WHERE run_id = ? AND sample_id = ?'
  return JSON.parse(prepared<number[], string>(db, sql).pluck().get(runId, sampleId) ?? '{}')
}

/** Null for a sample that will not be tried again. */
export function setCountedCalls(db: Database, runId: number, sampleId: number, usage: Usage | null): void {
  if (usage)
    prepared(db, 'INSERT OR REPLACE INTO counted_calls VALUES (?, ?, ?)').run(runId, sampleId, JSON.stringify(usage))
  else prepared(db, 'DELETE FROM counted_calls WHERE run_id = ? AND sample_id = ?').run(runId, sampleId)
}

import { factsOf, type ServerFact } from '../../core/pipeline/server-facts.ts'
import type { Call } from '../../core/pipeline/trace.ts'
import { type Database, prepared } from './database.ts'

export function serverFactsOf(db: Database, runId: number): ServerFact[] {
  return prepared<[number], ServerFact>(db, 'SELECT role, kind, value FROM server_facts WHERE run_id = ?').all(runId)
}

export function addServerFacts(db: Database, runId: number, calls: readonly Call[]): void {
  const distinct = new Map(calls.flatMap(factsOf).map((fact) => [Object.values(fact).join(' '), fact]))
  for (const fact of distinct.values())
    prepared(db, 'INSERT OR IGNORE INTO server_facts VALUES (:runId, :role, :kind, :value)').run({ runId, ...fact })
}

/** So that a run which must meet the same model as another pauses when it does not. */
export function copyServerFacts(db: Database, fromId: number, toId: number): void {
  db.prepare('INSERT INTO server_facts SELECT ?, role, kind, value FROM server_facts WHERE run_id = ?').run(
    toId,
    fromId,
  )
}

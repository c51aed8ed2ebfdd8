import { randomBytes } from 'node:crypto'
import type { Reuse } from '../../contract/runs.ts'
import { type Database, prepared } from './database.ts'

/** Stored replies of servers, and the name of the run that paid for them. */
export interface ReplySource {
  /** Starts the keys of those replies. */
  owner: string
  name: string
}

export function newOwner(): string {
  return `${randomBytes(8).toString('hex')} `
}

/** Beside its own, the nearest first. */
export function sourcesOf(db: Database, runId: number): (ReplySource & { calls: number })[] {
  const sql = 'SELECT owner, name, calls FROM reply_sources WHERE run_id = ? ORDER BY rowid'
  return prepared<[number], ReplySource & { calls: number }>(db, sql).all(runId)
}

/** All that a run could use, its own first. */
export function repliesOpenTo(db: Database, { id, owner, name }: ReplySource & { id: number }): ReplySource[] {
  return [{ owner, name }, ...sourcesOf(db, id)]
}

export function addSources(db: Database, runId: number, sources: readonly ReplySource[]): void {
  const add = db.prepare('INSERT OR IGNORE INTO reply_sources (run_id, owner, name) VALUES (?, ?, ?)')
  for (const { owner, name } of sources) add.run(runId, owner, name)
}

export function countReuse(db: Database, runId: number, owner: string, calls: number): void {
  prepared(db, 'UPDATE reply_sources SET calls = calls + ? WHERE run_id = ? AND owner = ?').run(calls, runId, owner)
}

/** A run may have several owners, as a merged one has one for each shard. */
export function reuseByRun(sources: readonly { name: string; calls: number }[]): Reuse[] {
  return [...Map.groupBy(sources, ({ name }) => name)].map(([run, own]) => ({
    run,
    calls: own.reduce((sum, { calls }) => sum + calls, 0),
  }))
}

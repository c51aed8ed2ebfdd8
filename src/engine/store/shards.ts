import type { Database } from './database.ts'
import { sourceIdsOf } from './run-samples.ts'
import type { spendingOf } from './spending.ts'

export interface Shard {
  /** From 1. */
  index: number
  count: number
}

export function recordShard(db: Database, runId: number, shard: Shard, whole: string[]): void {
  db.prepare('INSERT INTO shards VALUES (?, ?, ?, ?)').run(
    runId,
    shard.index,
    shard.count,
    JSON.stringify(whole.toSorted()),
  )
}

export function shardOf(db: Database, runId: number): Shard | undefined {
  return db.prepare<[number], Shard>('SELECT number AS "index", count FROM shards WHERE run_id = ?').get(runId)
}

/** The sorted source ids of the whole run, of which this one may be a shard. */
export function wholeOf(db: Database, runId: number): string[] {
  const recorded = db.prepare<[number], string>('SELECT whole FROM shards WHERE run_id = ?').pluck().get(runId)
  if (recorded) return JSON.parse(recorded)
  return sourceIdsOf(db, runId)
    .map(({ sourceId }) => sourceId)
    .sort()
}

export type PartTotals = ReturnType<typeof spendingOf> & { elapsedMs: number; unanswered?: number }

/** Records what a part of a merged run has cost so far, and returns what was recorded before. */
export function swapPartTotals(db: Database, runId: number, part: string, totals: PartTotals): PartTotals {
  const sql = 'SELECT totals FROM merged_parts WHERE run_id = ? AND part = ?'
  const before = db.prepare<[number, string], string>(sql).pluck().get(runId, part)
  db.prepare('INSERT OR REPLACE INTO merged_parts VALUES (?, ?, ?)').run(runId, part, JSON.stringify(totals))
  return before ? JSON.parse(before) : { spent: {}, saved: {}, elapsedMs: 0 }
}

import { hash } from 'node:crypto'
import type { Database } from '../store/database.ts'

export interface Shard {
  /** From 1. */
  index: number
  count: number
}

/** By the image's name, so that workspaces agree and no image is encoded on two machines. */
export function belongsTo(shard: Shard, image: string): boolean {
  return hash('sha256', image, 'buffer').readUInt32BE() % shard.count === shard.index - 1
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
  return db
    .prepare<[number], string>('SELECT source_id FROM results JOIN samples ON samples.id = sample_id WHERE run_id = ?')
    .pluck()
    .all(runId)
    .sort()
}

import type Sqlite from 'better-sqlite3'
import type { LabelSet } from '../../core/scoring/labels.ts'

export type Database = Sqlite.Database

/** Each connection's second one, which reads under corrected labels. That one stands here as its own. */
export const correctedViews = new WeakMap<Database, Database>()

export function labelsOf(db: Database): LabelSet {
  return correctedViews.get(db) === db ? 'corrected' : 'source'
}

const statements = new WeakMap<Database, Map<string, unknown>>()

/** Compiles a statement once, for what runs on every sample: with its triggers, that costs more than to run it. */
export function prepared<Values extends unknown[], Row = unknown>(
  db: Database,
  sql: string,
): Sqlite.Statement<Values, Row> {
  const known = statements.get(db) ?? new Map()
  statements.set(db, known)
  if (!known.has(sql)) known.set(sql, db.prepare(sql))
  return known.get(sql)
}

/** Each statement copies the pages that it touches, so that it can fail alone. This many rows share that cost. */
export const ROWS_AT_ONCE = 100

/** One statement for up to `ROWS_AT_ONCE` rows. Returns the row id of the last. */
export function insertRows(db: Database, into: string, rows: readonly unknown[][], onConflict = ''): number {
  const marks = `(${rows[0]?.map(() => '?')})`
  const sql = `INSERT INTO ${into} VALUES ${rows.map(() => marks)} ${onConflict}`
  return rows.length > 0 ? Number(prepared(db, sql).run(...rows).lastInsertRowid) : 0
}

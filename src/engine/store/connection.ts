import type Sqlite from 'better-sqlite3'

export type Database = Sqlite.Database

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

import type { Database } from './database.ts'

/** `habits` is followed by a server and a model, and `sees` by a server. */
type Preference = 'modelsFolder' | `habits ${string}` | `sees ${string}`

export function readPreference(db: Database, key: Preference): string | undefined {
  return db.prepare<[string], string>('SELECT value FROM preferences WHERE key = ?').pluck().get(key)
}

/** Null restores the default. */
export function writePreference(db: Database, key: Preference, value: string | null): void {
  if (value === null) db.prepare('DELETE FROM preferences WHERE key = ?').run(key)
  else db.prepare('INSERT OR REPLACE INTO preferences VALUES (?, ?)').run(key, value)
}

import type { Database } from './database.ts'
import { prepared } from './database.ts'

export function storedCall<Reply>(db: Database, key: string): Reply | undefined {
  const reply = prepared<[string], string>(db, 'SELECT reply FROM calls WHERE key = ?').pluck().get(key)
  return reply && JSON.parse(reply)
}

/** Where another process stored this call first, its reply is the one that every reader gets. */
export function storeCall<Reply>(db: Database, key: string, reply: Reply): Reply {
  const { changes } = prepared(db, 'INSERT OR IGNORE INTO calls VALUES (?, ?)').run(key, JSON.stringify(reply))
  return changes > 0 ? reply : (storedCall<Reply>(db, key) as Reply)
}

export function copyCalls(source: Database, target: Database): void {
  const add = target.prepare('INSERT OR IGNORE INTO calls VALUES (?, ?)')
  for (const call of source.prepare('SELECT key, reply FROM calls').raw().iterate()) add.run(call)
}

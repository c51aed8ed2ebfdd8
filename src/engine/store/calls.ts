import type { Database } from './database.ts'
import { prepared } from './database.ts'
import { type Packed, pack, unpack } from './packing.ts'

const ADD = 'INSERT OR IGNORE INTO calls (key, reply, packed) VALUES (?, ?, ?)'

export function storedCall<Reply>(db: Database, key: string): Reply | undefined {
  const row = prepared<[string], Packed>(db, 'SELECT reply, packed FROM calls WHERE key = ?').raw().get(key)
  return row && (unpack(...row) as Reply)
}

/** Where another process stored this call first, its reply is the one that every reader gets. */
export function storeCall<Reply>(db: Database, key: string, reply: Reply): Reply {
  const { changes } = prepared(db, ADD).run(key, ...packReply(reply as object))
  return changes > 0 ? reply : (storedCall<Reply>(db, key) as Reply)
}

export function packReply(reply: object): Packed {
  return pack(reply, { detections: null, logits: null })
}

export function copyCalls(source: Database, target: Database): void {
  const add = target.prepare(ADD)
  for (const call of source.prepare('SELECT key, reply, packed FROM calls').raw().iterate()) add.run(call)
  for (const [owner, key] of source.prepare<[], [string, string]>('SELECT * FROM call_uses').raw().iterate())
    noteUse(target, owner, key)
}

/** For an embedded model's call, whose key names no owner. */
export function noteUse(db: Database, owner: string, key: string): void {
  prepared(db, 'INSERT OR IGNORE INTO call_uses VALUES (?, ?)').run(owner, key)
}

const OWNERS = '(SELECT owner FROM runs UNION SELECT owner FROM reply_sources)'

/** A call is in use while a run exists that paid for it, used it, or may reuse it. */
export function dropUnusedCalls(db: Database): number {
  db.exec(`DELETE FROM call_uses WHERE owner NOT IN ${OWNERS}`)
  const sql = `DELETE FROM calls WHERE iif(instr(key, ' '), substr(key, 1, instr(key, ' ')) NOT IN ${OWNERS},
    key NOT IN (SELECT key FROM call_uses) AND '' NOT IN (SELECT key FROM call_uses))`
  return db.prepare(sql).run().changes
}

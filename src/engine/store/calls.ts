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
}

/** A server's reply is in use while its owner, or a run that may reuse it, exists. Other calls serve any run of a model. */
export function dropUnusedCalls(db: Database): number {
  const sql = `DELETE FROM calls WHERE iif(instr(key, ' '),
    substr(key, 1, instr(key, ' ')) NOT IN (SELECT owner FROM runs UNION SELECT owner FROM reply_sources),
    NOT EXISTS (SELECT 1 FROM run_pictures))`
  return db.prepare(sql).run().changes
}

import type { Compacted } from '../../contract/workspace.ts'
import { dropUnusedCalls, packReply } from './calls.ts'
import { type Database, requireWritable, workspaceOf } from './database.ts'
import type { Packed } from './packing.ts'
import { storageOf, takeSnapshot } from './snapshots.ts'
import { packTrace } from './traces.ts'
import { emptyTrash } from './trash.ts'

/** Those that an earlier release stored. Opening its workspace leaves them, since that would take minutes. */
function packRows<Value>(db: Database, table: string, column: string, pack: (value: Value) => Packed): void {
  const read = db.prepare<[number], string>(`SELECT ${column} FROM ${table} WHERE rowid = ?`).pluck()
  const update = db.prepare(`UPDATE ${table} SET ${column} = ?, packed = ? WHERE rowid = ?`)
  for (const id of db.prepare<[], number>(`SELECT rowid FROM ${table} WHERE packed IS NULL`).pluck().all()) {
    const [json, packed] = pack(JSON.parse(read.get(id) as string))
    if (packed) update.run(json, packed, id)
  }
}

/** Empties the trash, drops the calls that no run uses, and writes the database anew. */
export async function compact(db: Database): Promise<Compacted> {
  requireWritable(db)
  const bytes = (): number => {
    const { databaseBytes, recoveryBytes } = storageOf(workspaceOf(db))
    return databaseBytes + recoveryBytes
  }
  const bytesBefore = bytes()
  const dropped = db
    .transaction(() => {
      const emptied = emptyTrash(db)
      const droppedCalls = dropUnusedCalls(db)
      packRows(db, 'traces', 'trace', packTrace)
      packRows(db, 'calls', 'reply', packReply)
      // The word index only marks what was deleted, until it is merged.
      db.exec("INSERT INTO trace_words (trace_words) VALUES ('optimize')")
      return { emptied, droppedCalls }
    })
    .immediate()
  db.exec('VACUUM')
  await takeSnapshot(db, { alone: true })
  db.exec('VACUUM journal; PRAGMA wal_checkpoint(TRUNCATE)')
  return { ...dropped, bytesBefore, bytesAfter: bytes() }
}

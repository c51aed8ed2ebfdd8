import type { Compacted } from '../../contract/workspace.ts'
import { dropUnusedCalls } from './calls.ts'
import { type Database, requireWritable, workspaceOf } from './database.ts'
import { storageOf, takeSnapshot } from './snapshots.ts'
import { emptyTrash } from './trash.ts'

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
      // The word index only marks what was deleted, until it is merged.
      db.exec("INSERT INTO trace_words (trace_words) VALUES ('optimize')")
      return { emptied, droppedCalls: dropUnusedCalls(db) }
    })
    .immediate()
  db.exec('VACUUM')
  await takeSnapshot(db, { alone: true })
  db.exec('VACUUM journal; PRAGMA wal_checkpoint(TRUNCATE)')
  return { ...dropped, bytesBefore, bytesAfter: bytes() }
}

import { setTimeout as sleep } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import PQueue from 'p-queue'
import type { Database } from './database.ts'
import { BUSY_TIMEOUT_MS, requireWritable } from './database.ts'

const RETRY_MS = 20
const queues = new WeakMap<Database, PQueue>()

export function isBusy(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && error.code.startsWith('SQLITE_BUSY')
}

function tryNow<Value>(db: Database, work: () => Value, waitsForDisk: boolean): Value {
  db.exec(`PRAGMA busy_timeout = 0; PRAGMA synchronous = ${waitsForDisk ? 'FULL' : 'NORMAL'}`)
  try {
    return db.transaction(work).immediate()
  } finally {
    db.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA synchronous = FULL`)
  }
}

/**
 * One transaction, in the order of asking. While another process writes it waits without holding the event loop, which
 * in the desktop app is the window's.
 */
export function write<Value>(db: Database, work: () => Value, { waitsForDisk = true } = {}): Promise<Value> {
  const queue = queues.get(db) ?? new PQueue({ concurrency: 1 })
  queues.set(db, queue)
  const deadline = performance.now() + BUSY_TIMEOUT_MS
  return queue.add(async () => {
    requireWritable(db)
    for (;;) {
      try {
        return tryNow(db, work, waitsForDisk)
      } catch (error) {
        if (!isBusy(error) || performance.now() > deadline) throw error
        await sleep(RETRY_MS)
      }
    }
  })
}

/** For what only saves time later: it is left undone where the workspace is busy, full or read-only. */
export function writeIfFree(db: Database, work: () => void): void {
  try {
    tryNow(db, work, false)
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError && /^SQLITE_(BUSY|FULL|READONLY)/.test(error.code))) throw error
  }
}

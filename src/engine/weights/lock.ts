import { setTimeout } from 'node:timers/promises'
import Database from 'better-sqlite3'

const RETRY_MS = 250

/** Runs `work` while no other process does. SQLite's lock is the system's, so it ends with a killed holder. */
export async function withLock(
  path: string,
  work: () => Promise<void>,
  whileWaiting: () => void,
  signal?: AbortSignal,
): Promise<void> {
  const lock = new Database(path, { timeout: 0 })
  try {
    while (!tryToTake(lock)) {
      whileWaiting()
      await setTimeout(RETRY_MS, undefined, { signal })
    }
    await work()
  } finally {
    lock.close()
  }
}

function tryToTake(lock: Database.Database): boolean {
  try {
    lock.exec('BEGIN EXCLUSIVE')
    return true
  } catch (error) {
    if (error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY') return false
    throw error
  }
}

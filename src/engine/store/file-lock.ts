import { existsSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import { isBusy } from './write.ts'

// A lock between processes is an exclusive lock on an empty database. The system ends it with its holder, so nothing
// stays locked after a kill.

const RETRY_MS = 50

function succeeds(lock: Sqlite.Database, sql: string): boolean {
  try {
    lock.exec(sql)
    return true
  } catch (error) {
    if (isBusy(error)) return false
    throw error
  }
}

/** Returns the way to release it. `whileTaken` is called before each new try, and gives up by throwing. */
export async function takeLock(path: string, whileTaken: () => void): Promise<() => void> {
  mkdirSync(dirname(path), { recursive: true })
  const lock = new Sqlite(path, { timeout: 0 })
  try {
    while (!succeeds(lock, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')) {
      whileTaken()
      await sleep(RETRY_MS)
    }
    return () => void lock.close()
  } catch (error) {
    lock.close()
    throw error
  }
}

/** Runs `work` while no other process does. */
export async function withLock(
  path: string,
  work: () => Promise<void>,
  whileWaiting: () => void,
  signal?: AbortSignal,
): Promise<void> {
  const release = await takeLock(path, () => {
    signal?.throwIfAborted()
    whileWaiting()
  })
  await work().finally(release)
}

export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false
  const lock = new Sqlite(path, { timeout: 0, readonly: true })
  try {
    return !succeeds(lock, 'SELECT 1 FROM sqlite_schema')
  } finally {
    lock.close()
  }
}

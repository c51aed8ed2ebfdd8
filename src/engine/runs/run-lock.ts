import { existsSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'

// Whoever drives a run holds an exclusive lock on an empty database. The system ends the lock with its holder,
// so a run whose process was killed can be resumed at once.

/** Long enough to outlast another process's look at the lock. */
const WAIT_MS = 250

function lockFile(workspace: string, runId: number): string {
  return join(workspace, 'locks', `run-${runId}`)
}

function succeeds(lock: Sqlite.Database, sql: string): boolean {
  try {
    lock.exec(sql)
    return true
  } catch (error) {
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return false
    throw error
  }
}

/** Returns the way to release the run, or null when it is taken. */
export function lockRun(workspace: string, runId: number): (() => void) | null {
  const file = lockFile(workspace, runId)
  mkdirSync(dirname(file), { recursive: true })
  const lock = new Sqlite(file, { timeout: WAIT_MS })
  if (succeeds(lock, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')) return () => void lock.close()
  lock.close()
  return null
}

export function isRunning(workspace: string, runId: number): boolean {
  const file = lockFile(workspace, runId)
  if (!existsSync(file)) return false
  const lock = new Sqlite(file, { timeout: 0, readonly: true })
  try {
    return !succeeds(lock, 'SELECT 1 FROM sqlite_schema')
  } finally {
    lock.close()
  }
}

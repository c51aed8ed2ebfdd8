import { mkdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { InputError, messageOf } from '../../core/errors.ts'
import { type Database, prepared } from './connection.ts'
import { datasetsAndRuns } from './migrations/001-datasets-and-runs.ts'
import { review } from './migrations/002-review.ts'
import { servers } from './migrations/003-servers.ts'
import { shards } from './migrations/004-shards.ts'
import { problems } from './migrations/005-problems.ts'
import { ownSystems } from './migrations/006-own-systems.ts'
import { refreshMisses } from './misses.ts'

export { type Database, prepared }

type Migration = string | ((db: Database) => void)

/** A released migration never changes: add the next one. */
const MIGRATIONS: readonly Migration[] = [
  datasetsAndRuns,
  review,
  servers,
  shards,
  problems,
  (db) => ownSystems(db, refreshMisses),
]

/** Longer than the largest import holds the write lock. */
export const BUSY_TIMEOUT_MS = 60_000

export function databaseFile(workspace: string): string {
  return join(workspace, 'groundscope.sqlite')
}

/** Several processes may hold one workspace open. The engine writes through `write`, and a worker in `transaction().immediate()`. */
export function openDatabase(workspace: string, migrations: readonly Migration[] = MIGRATIONS): Database {
  let db: Database | undefined
  try {
    mkdirSync(workspace, { recursive: true })
    db = new Sqlite(databaseFile(workspace), { timeout: BUSY_TIMEOUT_MS })
    db.pragma('journal_mode = WAL')
    db.pragma('synchronous = FULL')
    db.pragma('foreign_keys = ON')
    migrate(db, migrations)
    return db
  } catch (error) {
    db?.close()
    throw new InputError(`Cannot open the workspace ${workspace}: ${messageOf(error)}`)
  }
}

function migrate(db: Database, migrations: readonly Migration[]): void {
  const version = (): number => db.pragma('user_version', { simple: true }) as number
  const found = version()
  if (found === migrations.length) return
  if (found > migrations.length) {
    throw new Error(
      `a newer Groundscope wrote it (format ${found}; this one reads ${migrations.length}). Update Groundscope.`,
    )
  }
  if (found > 0) {
    const backup = `${db.name}.format-${found}.backup`
    rmSync(backup, { force: true })
    db.prepare('VACUUM INTO ?').run(backup)
  }
  db.transaction(() => {
    // Another process may have migrated while this one waited for the lock.
    for (const step of migrations.slice(version())) {
      if (typeof step === 'string') db.exec(step)
      else step(db)
    }
    db.pragma(`user_version = ${migrations.length}`)
  }).immediate()
}

export function workspaceOf(db: Database): string {
  return dirname(db.name)
}

/** From here on the connection sees one moment, until it closes. For reading that awaits in between. */
export function freeze(db: Database): void {
  db.exec('BEGIN')
}

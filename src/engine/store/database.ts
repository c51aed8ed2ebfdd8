import { accessSync, chmodSync, constants, copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { InputError, isDamage, messageOf } from '../../core/errors.ts'
import { correctedViews, type Database, prepared } from './connection.ts'
import { claimForHost } from './host-claim.ts'
import { keepJournal } from './journal.ts'
import { datasetsAndRuns } from './migrations/001-datasets-and-runs.ts'
import { review } from './migrations/002-review.ts'
import { servers } from './migrations/003-servers.ts'
import { shards } from './migrations/004-shards.ts'
import { problems } from './migrations/005-problems.ts'
import { ownSystems } from './migrations/006-own-systems.ts'
import { reviewers } from './migrations/007-reviewers.ts'
import { trials } from './migrations/008-trials.ts'
import { groundings } from './migrations/009-groundings.ts'
import { savedColumns } from './migrations/010-saved-columns.ts'
import { runSums } from './migrations/011-run-sums.ts'
import { ownReplies } from './migrations/012-own-replies.ts'
import { sourcesAndRejections } from './migrations/013-sources-and-rejections.ts'
import { records } from './migrations/014-records.ts'
import { trash } from './migrations/015-trash.ts'
import { packing } from './migrations/016-packing.ts'
import { callUses } from './migrations/017-call-uses.ts'
import { series } from './migrations/018-series.ts'
import { layouts } from './migrations/019-layouts.ts'
import { embeddings } from './migrations/020-embeddings.ts'
import { pointBlame } from './migrations/021-point-blame.ts'
import { probes } from './migrations/022-probes.ts'
import { errata } from './migrations/023-errata.ts'
import { masks } from './migrations/024-masks.ts'
import { readings } from './migrations/025-readings.ts'
import { bytesOf, listSnapshots } from './snapshot-files.ts'

export { type Database, prepared }

type Migration = string | ((db: Database) => void)

/** A released migration never changes: add the next one. */
const MIGRATIONS: readonly Migration[] = [
  datasetsAndRuns,
  review,
  servers,
  shards,
  problems,
  ownSystems,
  reviewers,
  trials,
  groundings,
  savedColumns,
  runSums,
  ownReplies,
  sourcesAndRejections,
  records,
  trash,
  packing,
  callUses,
  series,
  layouts,
  embeddings,
  pointBlame,
  probes,
  errata,
  masks,
  readings,
]

/** Longer than the largest import holds the write lock. */
export const BUSY_TIMEOUT_MS = 60_000

export function databaseFile(workspace: string): string {
  return join(workspace, 'groundscope.sqlite')
}

const originalsOfCopies = new WeakMap<Database, string>()
const claims = new WeakMap<Database, () => void>()

/** Several processes may hold one workspace open. The engine writes through `write`, and a worker in `transaction().immediate()`. */
export function openDatabase(
  workspace: string,
  migrations: readonly Migration[] = MIGRATIONS,
  /** For the copy of a read-only workspace, before that is read-only too. */
  prepareCopy?: (copy: Database) => void,
): Database {
  try {
    mkdirSync(workspace, { recursive: true })
    if (isReadOnly(workspace)) return openCopy(workspace, migrations, prepareCopy)
    // A new, empty database would hide the loss.
    if (bytesOf(databaseFile(workspace)) === 0 && listSnapshots(workspace).length > 0)
      throw new InputError(`The database of the workspace ${workspace} is lost.`, { code: 'workspace-damaged' })
    return openFile(databaseFile(workspace), migrations)
  } catch (error) {
    throw cannotOpen(workspace, error)
  }
}

/** For a program that comes to a workspace, where `openDatabase` is for its workers. End it with `closeDatabase`. */
export function claimDatabase(workspace: string, takeOver?: boolean): Database {
  let release = (): void => {}
  try {
    // A read-only workspace is read from a copy, which harms nobody.
    if (!isReadOnly(workspace)) release = claimForHost(workspace, takeOver)
    const db = openDatabase(workspace)
    claims.set(db, release)
    return db
  } catch (error) {
    release()
    throw cannotOpen(workspace, error)
  }
}

function cannotOpen(workspace: string, error: unknown): InputError {
  if (error instanceof InputError) return error
  const code = isDamage(error) ? 'workspace-damaged' : 'invalid-input'
  return new InputError(`Cannot open the workspace ${workspace}: ${messageOf(error)}`, { code })
}

function openFile(file: string, migrations: readonly Migration[], { isCopy = false } = {}): Database {
  const db = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS })
  try {
    db.pragma('journal_mode = WAL')
    db.pragma('synchronous = FULL')
    db.pragma('foreign_keys = ON')
    migrate(db, migrations, !isCopy)
    if (!isCopy && migrations === MIGRATIONS) keepJournal(db)
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

function isReadOnly(workspace: string): boolean {
  const file = databaseFile(workspace)
  try {
    for (const path of [workspace, file]) accessSync(path, constants.W_OK)
    return false
  } catch {
    return existsSync(file)
  }
}

/** Even to read, SQLite must write beside a database in WAL mode, and an older format must be migrated. */
function openCopy(workspace: string, migrations: readonly Migration[], prepare?: (copy: Database) => void): Database {
  const folder = mkdtempSync(join(tmpdir(), 'groundscope-'))
  const [original, copy] = [workspace, folder].map(databaseFile) as [string, string]
  try {
    for (const suffix of ['', '-wal'].filter((suffix) => existsSync(original + suffix))) {
      copyFileSync(original + suffix, copy + suffix, constants.COPYFILE_FICLONE)
      chmodSync(copy + suffix, 0o600)
    }
    const migrated = openFile(copy, migrations, { isCopy: true })
    prepare?.(migrated)
    migrated.pragma('journal_mode = DELETE')
    migrated.close()
    const db = new Sqlite(copy, { readonly: true })
    originalsOfCopies.set(db, workspace)
    return db
  } finally {
    // An open file outlives its name, so not even a killed process leaves the copy behind. Windows refuses that.
    if (process.platform !== 'win32') rmSync(folder, { recursive: true, force: true })
  }
}

function migrate(db: Database, migrations: readonly Migration[], keepsBackup: boolean): void {
  const version = (): number => db.pragma('user_version', { simple: true }) as number
  const found = version()
  if (found === migrations.length) return
  if (found > migrations.length) {
    throw new Error(
      `a newer Groundscope wrote it (format ${found}; this one reads ${migrations.length}). Update Groundscope.`,
    )
  }
  if (found > 0 && keepsBackup) {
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

/** Brings a snapshot's copy up to a format, or to today's. */
export function upgrade(db: Database, format: number = MIGRATIONS.length): void {
  const found = db.pragma('user_version', { simple: true }) as number
  migrate(db, MIGRATIONS.slice(0, Math.max(found, format)), false)
}

/**
 * Leaves the database file whole by itself. SQLite does that only for the last connection to close, and a killed worker's
 * may still count. It waits for nobody: whoever is using the workspace does the same when it ends.
 */
export function closeDatabase(db: Database): void {
  if (!db.open) return
  correctedViews.get(db)?.close()
  try {
    if (!db.readonly && !db.inTransaction) db.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)')
  } catch (error) {
    // On a full disk the log stays, and is read at the next start.
    if (!isDamage(error) && !(error instanceof Sqlite.SqliteError && error.code === 'SQLITE_FULL')) throw error
  } finally {
    db.close()
    claims.get(db)?.()
  }
}

export function workspaceOf(db: Database): string {
  return originalsOfCopies.get(db) ?? dirname(db.name)
}

/** From here on the connection sees one moment, until it closes. For reading that awaits in between. */
export function freeze(db: Database): void {
  db.exec('BEGIN')
}

export function requireWritable(db: Database): void {
  if (db.readonly) throw new InputError(`The workspace ${workspaceOf(db)} is read-only. To change it, work on a copy.`)
}

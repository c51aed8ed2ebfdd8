import { closeSync, fsyncSync, openSync, renameSync, rmSync, statfsSync } from 'node:fs'
import { join } from 'node:path'
import type { Storage } from '../../contract/workspace.ts'
import { formatBytes } from '../../core/format.ts'
import { type Database, databaseFile, prepared, workspaceOf } from './database.ts'
import { takeLock } from './file-lock.ts'
import { lastEntry, recoveryFolder } from './journal.ts'
import { bytesOf, listSnapshots, recoveryFiles, snapshotName } from './snapshot-files.ts'

const KEPT = 2
/** A database this small is copied in a fraction of a second, so every import and run gets a snapshot at once. */
const SMALL_BYTES = 50e6
/** A larger one is copied when it has grown by this much, which keeps the cost in step with the work. */
const GROWTH = 1.25
const OLD_MS = 60 * 60 * 1000
/** Bounds the journal. */
const MOST_ENTRIES = 100_000

/** What the journal does not record: the format, each import, and each run that has ended or has people's work. */
function partsOf(db: Database): string[] {
  const sql = `SELECT 'format ' || user_version FROM pragma_user_version WHERE EXISTS (SELECT 1 FROM datasets)
    UNION ALL SELECT concat_ws(' ', 'dataset', id, imports) FROM datasets
    UNION ALL SELECT concat_ws(' ', 'run', id, iif(finished = total, errors, 'unfinished')) FROM runs
    WHERE finished = total OR id IN (SELECT run_id FROM review_sets) OR EXISTS (SELECT 1 FROM reviews WHERE run_id = runs.id)`
  return prepared<[], string>(db, sql).pluck().all()
}

function usedBytes(db: Database): number {
  const sql =
    'SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size'
  return prepared<[], number>(db, sql).pluck().get() as number
}

export function isSnapshotDue(db: Database): boolean {
  if (db.readonly) return false
  const parts = partsOf(db)
  const [newest] = listSnapshots(workspaceOf(db))
  const sql = 'SELECT entry, parts FROM journal_marks WHERE snapshot = ?'
  const mark = prepared<[string], { entry: number; parts: string }>(db, sql).get(newest?.name ?? '')
  if (!newest || !mark) return parts.length > 0
  const entries = lastEntry(db) - mark.entry
  const held = new Set<string>(JSON.parse(mark.parts))
  if (parts.every((part) => held.has(part))) return entries > MOST_ENTRIES
  const bytes = usedBytes(db)
  const isOld = Date.now() - newest.takenAt.getTime() > OLD_MS
  return entries > 0 || isOld || bytes < SMALL_BYTES || bytes > newest.bytes * GROWTH
}

function copy(db: Database, to: string): void {
  const folder = recoveryFolder(workspaceOf(db))
  const partial = join(folder, 'snapshot.partial')
  const removePartial = (): void => {
    for (const suffix of ['', '-journal']) rmSync(partial + suffix, { force: true })
  }
  removePartial()
  // A snapshot must not be what fills the disk.
  const [{ bavail, bsize }, needed] = [statfsSync(folder), usedBytes(db) * 2]
  if (bavail * bsize < needed) throw new Error(`A snapshot needs ${formatBytes(needed)} of free disk space.`)
  try {
    // It reads every table, so a damaged database never replaces a sound snapshot.
    db.prepare('VACUUM INTO ?').run(partial)
    const file = openSync(partial, 'r+')
    fsyncSync(file)
    closeSync(file)
    renameSync(partial, to)
  } finally {
    removePartial()
  }
}

/** It holds up no edit, but blocks its own process. With `alone`, it is taken whether due or not, and replaces all others. */
export async function takeSnapshot(db: Database, { alone = false } = {}): Promise<void> {
  if (!alone && !isSnapshotDue(db)) return
  const workspace = workspaceOf(db)
  const release = await takeLock(join(workspace, 'locks', 'snapshot'), () => {})
  try {
    if (!alone && !isSnapshotDue(db)) return
    const earlier = listSnapshots(workspace)
    const name = snapshotName((earlier[0]?.number ?? 0) + 1)
    // Read before the copy, which then holds at least this much.
    const [entry, parts] = [lastEntry(db), JSON.stringify(partsOf(db))]
    copy(db, join(recoveryFolder(workspace), name))
    for (const { path } of earlier.slice(alone ? 0 : KEPT - 1)) rmSync(path, { force: true })
    const kept = JSON.stringify(listSnapshots(workspace).map((snapshot) => snapshot.name))
    db.transaction(() => {
      db.prepare('REPLACE INTO journal_marks VALUES (?, ?, ?)').run(name, entry, parts)
      db.prepare('DELETE FROM journal_marks WHERE snapshot NOT IN (SELECT value FROM json_each(?))').run(kept)
      db.exec('DELETE FROM journal_entries WHERE number <= (SELECT min(entry) FROM journal_marks)')
    })()
  } finally {
    release()
  }
}

export function storageOf(workspace: string): Omit<Storage, 'snapshotFailure'> {
  const sum = (paths: string[]): number => paths.reduce((total, path) => total + bytesOf(path), 0)
  return {
    databaseBytes: sum(['', '-wal'].map((suffix) => databaseFile(workspace) + suffix)),
    recoveryBytes: sum(recoveryFiles(workspace).map((name) => join(recoveryFolder(workspace), name))),
    snapshots: listSnapshots(workspace).map(({ takenAt }) => takenAt.toISOString()),
  }
}

import { constants, copyFileSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { InputError, isDamage } from '../../core/errors.ts'
import { formatDate, plural } from '../../core/format.ts'
import { closeDatabase, type Database, databaseFile, openDatabase, upgrade } from './database.ts'
import { refreshFingerprint } from './fingerprint.ts'
import { claimForHost, isOpenElsewhere } from './host-claim.ts'
import { applyEntry, type Entry, journalFile, moveDatabase, recoveryFolder } from './journal.ts'
import { bytesOf, listSnapshots, type Snapshot } from './snapshot-files.ts'
import { takeSnapshot } from './snapshots.ts'
import { refreshStaleScores } from './stale-scores.ts'

export interface Recovered {
  /** When the snapshot was taken. */
  snapshot: string
  datasets: string[]
  runs: string[]
  /** Rows of people's work since the snapshot, and those that belong to something which it lacks. */
  applied: number
  orphaned: number
  /** False if the work since the snapshot could not be read to its end. */
  isJournalWhole: boolean
  /** The folder that now holds the damaged files. */
  setAside: string
}

/** Undefined if the file turns out to be damaged. */
function unlessDamaged<Value>(file: string, use: (db: Database) => Value): Value | undefined {
  const db = new Sqlite(file, { fileMustExist: true })
  try {
    return use(db)
  } catch (error) {
    if (!isDamage(error)) throw error
    return undefined
  } finally {
    db.close()
  }
}

/** Judged on a copy, since opening a damaged file may drop its log. */
function isSound(file: string, scratch: string): boolean {
  if (bytesOf(file) === 0) return false
  for (const suffix of ['', '-wal']) {
    rmSync(scratch + suffix, { force: true })
    if (existsSync(file + suffix)) copyFileSync(file + suffix, scratch + suffix, constants.COPYFILE_FICLONE)
  }
  const check = (db: Database): boolean =>
    db.pragma('integrity_check(1)', { simple: true }) === 'ok' && db.pragma('user_version', { simple: true }) !== 0
  return unlessDamaged(scratch, check) === true
}

function replay(
  db: Database,
  workspace: string,
  snapshot: Snapshot,
): Pick<Recovered, 'applied' | 'orphaned' | 'isJournalWhole'> {
  const counts = { applied: 0, orphaned: 0 }
  const [samples, datasets] = [new Set<number>(), new Set<number>()]
  let format = 0
  const apply = (entry: Entry): void => {
    if (entry.format > format) upgrade(db, entry.format)
    format = entry.format
    try {
      applyEntry(db, entry)
      counts.applied++
    } catch (error) {
      if (!(error instanceof Sqlite.SqliteError && error.code.startsWith('SQLITE_CONSTRAINT'))) throw error
      counts.orphaned++
    }
    if (entry.name === 'samples') samples.add(JSON.parse(entry.row).id)
    if (['corrections', 'made_masks'].includes(entry.name)) samples.add(JSON.parse(entry.row).sample_id)
    if (entry.name === 'datasets') datasets.add(JSON.parse(entry.row).id)
  }
  const readAll = (journal: Database): true => {
    const sql = `SELECT * FROM journal_entries
      WHERE number > ifnull((SELECT entry FROM journal_marks WHERE snapshot = ?), 0) ORDER BY number`
    for (const entry of journal.prepare<[string], Entry>(sql).iterate(snapshot.name)) apply(entry)
    return true
  }
  const file = journalFile(workspace)
  const isJournalWhole = bytesOf(file) > 0 && unlessDamaged(file, readAll) === true
  upgrade(db)
  const stale = db.prepare('INSERT OR IGNORE INTO stale_scores SELECT id FROM samples WHERE id = ?')
  for (const id of samples) stale.run(id)
  refreshStaleScores(db)
  for (const id of datasets) refreshFingerprint(db, id)
  return { ...counts, isJournalWhole }
}

/** Builds the database again in `file`, from the newest sound snapshot and the journal. */
function rebuild(workspace: string, file: string): Omit<Recovered, 'setAside'> {
  if (isSound(databaseFile(workspace), file))
    throw new InputError(`The database of ${workspace} is sound, so there is nothing to recover.`)
  const snapshot = listSnapshots(workspace).find(({ path }) => isSound(path, file))
  if (!snapshot) throw new InputError(`${recoveryFolder(workspace)} holds no sound snapshot, so nothing was changed.`)
  const db = new Sqlite(file)
  try {
    db.exec('PRAGMA foreign_keys = ON; BEGIN')
    const replayed = replay(db, workspace, snapshot)
    db.exec('COMMIT')
    const namesIn = (table: string): string[] =>
      db.prepare<[], string>(`SELECT name FROM ${table} WHERE trash_id IS NULL ORDER BY id`).pluck().all()
    return {
      snapshot: snapshot.takenAt.toISOString(),
      datasets: namesIn('datasets'),
      runs: namesIn('runs'),
      ...replayed,
    }
  } finally {
    db.close()
  }
}

/** Replaces a damaged or lost database. Nothing is deleted, and nothing changes until the new one is whole. */
export async function recoverWorkspace(workspace: string, takeOver?: boolean): Promise<Recovered> {
  if (!existsSync(databaseFile(workspace)) && listSnapshots(workspace).length === 0)
    throw new InputError(`${workspace} holds neither a database nor a snapshot.`)
  const release = claimForHost(workspace, takeOver)
  const scratch = mkdtempSync(join(workspace, 'recovering-'))
  try {
    if (isOpenElsewhere(workspace)) throw new InputError(`Another Groundscope has ${workspace} open. Close it first.`)
    const recovered = rebuild(workspace, databaseFile(scratch))
    const setAside = join(workspace, `damaged-${new Date().toISOString().replace(/[:.]/g, '-')}`)
    mkdirSync(setAside)
    moveDatabase(databaseFile(workspace), databaseFile(setAside))
    renameSync(databaseFile(scratch), databaseFile(workspace))
    // Its entries may name ids that the recovered database will give to other things.
    moveDatabase(journalFile(workspace), join(setAside, 'journal.sqlite'))
    const db = openDatabase(workspace)
    await takeSnapshot(db, { alone: true }).finally(() => closeDatabase(db))
    return { ...recovered, setAside }
  } finally {
    rmSync(scratch, { recursive: true, force: true })
    release()
  }
}

export function recoveredInWords(recovered: Recovered): string {
  const { snapshot, datasets, runs, orphaned, isJournalWhole, setAside } = recovered
  return [
    `Recovered ${plural(datasets.length, 'dataset')} and ${plural(runs.length, 'run')} from the snapshot of ${formatDate(snapshot)}.`,
    isJournalWhole
      ? 'The tags, notes and labels that were saved since then are back too.'
      : 'The journal was lost or damaged, so later tags, notes and labels may be missing.',
    orphaned > 0 &&
      `${plural(orphaned, 'change')} belonged to a dataset or run that no snapshot holds, and could not be applied.`,
    `What was left of the earlier files is in ${setAside}.`,
  ]
    .filter(Boolean)
    .join(' ')
}

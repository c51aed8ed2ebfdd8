import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isDamage } from '../../core/errors.ts'
import { type Database, prepared } from './connection.ts'

// The journal is a second database file that records people's work. Triggers write to it in the transaction that makes a
// change, so no way of editing can pass it by. An entry states a row's values, and is harmless to apply twice.

interface Watched {
  key: string[]
  /** SQL over the row. The others come from an import, which calls for a snapshot. */
  when?: (row: string) => string
  /** People change only these. Such an entry never makes a row. */
  only?: string[]
  /** Rows that it refers to, and that may be no older than it is. */
  after?: [table: string, id: string][]
}

const AUTHOR = ['sample_id', 'run_id', 'reviewer_id']
const VALUE = ['sample_id', 'field', 'value']

const WATCHED: Record<string, Watched> = {
  reviews: { key: AUTHOR },
  taggings: { key: [...AUTHOR, 'tag_id'] },
  tags: { key: ['id'] },
  reviewers: { key: ['id'] },
  corrections: { key: ['sample_id'] },
  made_masks: { key: ['sample_id', 'truth'] },
  rejected_corrections: { key: VALUE },
  correction_conflicts: { key: VALUE },
  verdicts: { key: ['sample_id', 'author'] },
  review_sets: { key: ['id'] },
  review_members: { key: ['set_id', 'position'] },
  views: { key: ['id'] },
  mappings: { key: ['kind', 'name'] },
  samples: {
    key: ['id'],
    when: (row) => `(${row}.draft IS NOT NULL OR ${row}.labelled_here)`,
    after: [
      ['datasets', 'dataset_id'],
      ['images', 'image_id'],
    ],
  },
  trash: { key: ['id'], when: (row) => `${row}.kind <> 'import'` },
  runs: { key: ['id'], only: ['name', 'trash_id', 'series_id'] },
  series: { key: ['id'], only: ['name', 'trash_id'] },
  datasets: { key: ['id'], only: ['name', 'trash_id'] },
}

const SCHEMA = `
PRAGMA journal.journal_mode = WAL;
PRAGMA journal.synchronous = FULL;
CREATE TABLE IF NOT EXISTS journal.journal_entries (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  format INTEGER NOT NULL, -- of the database, at the time
  action TEXT NOT NULL, -- 'put', 'change' or 'delete'
  name TEXT NOT NULL, -- of the table
  row TEXT NOT NULL -- JSON
) STRICT;
CREATE TABLE IF NOT EXISTS journal.journal_marks (
  snapshot TEXT PRIMARY KEY,
  entry INTEGER NOT NULL, -- the last one that the snapshot holds
  parts TEXT NOT NULL -- JSON: the state of each dataset and run in it
) STRICT`

export const recoveryFolder = (workspace: string): string => join(workspace, 'recovery')
export const journalFile = (workspace: string): string => join(recoveryFolder(workspace), 'journal.sqlite')

/** Moves a database with its log. */
export function moveDatabase(file: string, to: string): void {
  rmSync(`${file}-shm`, { force: true })
  for (const suffix of ['-wal', ''].filter((suffix) => existsSync(file + suffix)))
    renameSync(file + suffix, to + suffix)
}

function triggersOf(db: Database, format: number): string {
  const columnsOf = (table: string): string[] =>
    db.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck().all(table)
  const entry = (action: string, table: string, row: string, columns: string[], from = ''): string =>
    `INSERT INTO journal_entries (format, action, name, row)
     SELECT ${format}, '${action}', '${table}', json_object(${columns.map((name) => `'${name}', ${row}.${name}`)}) ${from};`
  return Object.entries(WATCHED)
    .flatMap(([table, { key, when = () => 'true', only, after = [] }]) => {
      const on = (event: string, condition: string, body: string): string =>
        `CREATE TEMP TRIGGER "journal ${table} ${event}" AFTER ${event} ON main.${table} WHEN ${condition} BEGIN ${body} END;`
      if (only) return on(`UPDATE OF ${only}`, 'true', entry('change', table, 'new', [...key, ...only]))
      const put = [
        ...after.map(([other, id]) =>
          entry('put', other, other, columnsOf(other), `FROM ${other} WHERE id = new.${id}`),
        ),
        entry('put', table, 'new', columnsOf(table)),
      ].join(' ')
      return [
        on('INSERT', when('new'), put),
        on('UPDATE', `${when('new')} OR ${when('old')}`, put),
        on('DELETE', when('old'), entry('delete', table, 'old', key)),
      ]
    })
    .join('\n')
}

function attach(db: Database, file: string): void {
  db.prepare('ATTACH ? AS journal').run(file)
  db.exec(SCHEMA)
}

/** From here on, this connection's edits are recorded. A damaged journal gives way to a new one, since the database is sound. */
export function keepJournal(db: Database): void {
  const file = journalFile(dirname(db.name))
  mkdirSync(dirname(file), { recursive: true })
  try {
    attach(db, file)
  } catch (error) {
    if (!isDamage(error)) throw error
    if (db.prepare("SELECT 1 FROM pragma_database_list WHERE name = 'journal'").get()) db.exec('DETACH journal')
    moveDatabase(file, `${file}.damaged`)
    attach(db, file)
  }
  db.exec(triggersOf(db, db.pragma('user_version', { simple: true }) as number))
}

export function lastEntry(db: Database): number {
  const sql = "SELECT ifnull(max(seq), 0) FROM journal.sqlite_sequence WHERE name = 'journal_entries'"
  return prepared<[], number>(db, sql).pluck().get() as number
}

export interface Entry {
  format: number
  action: 'put' | 'change' | 'delete'
  name: string
  row: string
}

export function applyEntry(db: Database, { action, name, row }: Entry): void {
  const values = JSON.parse(row) as Record<string, unknown>
  const columns = Object.keys(values)
  const where = (WATCHED[name]?.key ?? ['id']).map((column) => `${column} IS :${column}`).join(' AND ')
  const run = (sql: string): number => prepared(db, sql).run(values).changes
  if (action === 'delete') run(`DELETE FROM ${name} WHERE ${where}`)
  else if (
    !run(`UPDATE ${name} SET ${columns.map((column) => `${column} = :${column}`)} WHERE ${where}`) &&
    action === 'put'
  )
    run(`INSERT INTO ${name} (${columns}) VALUES (${columns.map((column) => `:${column}`)})`)
}

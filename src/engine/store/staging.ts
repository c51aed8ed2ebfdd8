import type { Database } from './database.ts'
import { prepared } from './database.ts'

/** Holds what an import has checked, until it is saved. It is a temporary table, since that may outgrow memory. */
export class Staging<Entry> {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
    db.exec(
      'DROP TABLE IF EXISTS temp.staged; CREATE TEMP TABLE staged (position INTEGER PRIMARY KEY, entry TEXT NOT NULL)',
    )
    // It is written and read in order, so a megabyte of it in memory is enough.
    db.pragma('temp.cache_size = -1000')
  }

  put(position: number, entry: Entry): void {
    prepared(this.#db, 'INSERT INTO staged VALUES (?, ?)').run(position, JSON.stringify(entry))
  }

  get(position: number): Entry {
    return JSON.parse(prepared(this.#db, 'SELECT entry FROM staged WHERE position = ?').pluck().get(position) as string)
  }
}

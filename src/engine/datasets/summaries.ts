import type { DatasetSummary } from '../../contract/datasets.ts'
import type { Database } from '../store/database.ts'
import { countWarnings } from './official-counts.ts'

/** What the last import found in the labels, and what the last search found of the pictures. */
export interface StoredWarnings {
  labels?: string[]
  images?: string[]
}

type DatasetRow = Omit<DatasetSummary, 'splits' | 'warnings'> & { warnings: string }

export function saveWarnings(db: Database, datasetId: number, warnings: StoredWarnings): void {
  db.prepare('UPDATE datasets SET warnings = json_patch(warnings, ?) WHERE id = ?').run(
    JSON.stringify(warnings),
    datasetId,
  )
}

/** Every screen lists the datasets, so a dataset's samples are read again only once they have changed. */
export class DatasetSummaries {
  readonly #db: Database
  readonly #splits = new Map<number, { version: string; splits: DatasetSummary['splits'] }>()

  constructor(db: Database) {
    this.#db = db
  }

  list(): DatasetSummary[] {
    return this.#db.prepare<[], number>('SELECT id FROM datasets ORDER BY id').pluck().all().map(this.get, this)
  }

  get(id: number): DatasetSummary {
    const row = this.#db
      .prepare<{ id: number }, DatasetRow>(
        `SELECT id, name, fingerprint, warnings, (SELECT count(*) FROM samples WHERE dataset_id = :id) AS samples, counts.*
         FROM datasets, (SELECT count(*) AS images, count(*) - count(path) AS missingImages FROM images WHERE dataset_id = :id) AS counts
         WHERE id = :id`,
      )
      .get({ id }) as DatasetRow
    const splits = this.#splitsOf(row)
    const { labels = [], images = [] }: StoredWarnings = JSON.parse(row.warnings)
    return { ...row, splits, warnings: [...images, ...labels, ...countWarnings(splits)] }
  }

  #splitsOf({ id, fingerprint, samples }: DatasetRow): DatasetSummary['splits'] {
    const version = `${fingerprint} ${samples}`
    const known = this.#splits.get(id)
    if (known?.version === version) return known.splits
    const splits = this.#db
      .prepare<[number], DatasetSummary['splits'][number]>(
        `SELECT split AS name, count(*) AS samples FROM samples
         WHERE dataset_id = ? AND split IS NOT NULL GROUP BY split ORDER BY min(id)`,
      )
      .all(id)
    this.#splits.set(id, { version, splits })
    return splits
  }
}

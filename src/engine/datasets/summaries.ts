import type { DatasetSummary } from '../../contract/datasets.ts'
import { countWarnings } from '../../core/scoring/official-splits.ts'
import type { Database } from '../store/database.ts'
import type { CountedDataset } from '../store/datasets.ts'
import { countDataset, listDatasets, splitsOf } from '../store/datasets.ts'

/** Every screen lists the datasets, so a dataset's samples are read again only once they have changed. */
export class DatasetSummaries {
  readonly #db: Database
  readonly #splits = new Map<number, { version: string; splits: DatasetSummary['splits'] }>()

  constructor(db: Database) {
    this.#db = db
  }

  list({ withProbes }: { withProbes?: boolean | undefined } = {}): DatasetSummary[] {
    return listDatasets(this.#db)
      .filter(({ derivedFrom }) => withProbes || derivedFrom === null)
      .map(({ id }) => this.get(id))
  }

  get(id: number): DatasetSummary {
    const row = countDataset(this.#db, id)
    const splits = this.#splitsOf(row)
    const { labels = [], images = [] } = row.warnings
    return { ...row, splits, warnings: [...images, ...labels, ...(row.isDerived ? [] : countWarnings(splits))] }
  }

  #splitsOf({ id, fingerprint, samples }: CountedDataset): DatasetSummary['splits'] {
    const version = `${fingerprint} ${samples}`
    const known = this.#splits.get(id)
    if (known?.version === version) return known.splits
    const splits = splitsOf(this.#db, id).flatMap(({ name, samples }) => (name === null ? [] : [{ name, samples }]))
    this.#splits.set(id, { version, splits })
    return splits
  }
}

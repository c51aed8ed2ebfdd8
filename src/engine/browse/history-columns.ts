import { courseOf } from '../../core/series/history.ts'
import type { Database } from '../store/database.ts'
import { hitsOf } from '../store/series.ts'
import { FacetColumns } from './facet-columns.ts'
import type { SampleColumns } from './sample-columns.ts'

const UNSCORED = -1

/** The verdicts of some steps of a series, in the rows of its dataset. */
export class HistoryColumns {
  readonly facets: FacetColumns<'series'>
  /** For each step, 1 or 0 in each row that it has scored. */
  readonly hits: Int8Array[]
  readonly #db: Database
  readonly #samples: SampleColumns
  readonly #runIds: readonly number[]

  constructor(db: Database, samples: SampleColumns, runIds: readonly number[]) {
    this.#db = db
    this.#samples = samples
    this.#runIds = runIds
    this.facets = new FacetColumns('series', samples.ids.length)
    this.hits = runIds.map(() => new Int8Array(samples.ids.length))
    this.read()
  }

  /** Whether every step has scored it. Only such a sample has a history. */
  isShared(row: number): boolean {
    return this.hits.every((hits) => hits[row] !== UNSCORED)
  }

  read(only?: readonly number[]): void {
    const samples = this.#samples
    const rows = only?.map((id) => samples.rowOf(id)) ?? [...samples.ids.keys()]
    for (const [place, runId] of this.#runIds.entries()) {
      const hits = this.hits[place] as Int8Array
      for (const row of rows) hits[row] = UNSCORED
      samples.eachRow(hitsOf(this.#db, runId, only), (row, [, hit]) => {
        hits[row] = hit
      })
    }
    for (const row of rows) {
      const course = this.isShared(row) ? courseOf(this.hits.map((hits) => hits[row] as number)) : null
      this.facets.set(row, { course })
    }
  }
}

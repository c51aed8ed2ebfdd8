import type { Database } from '../store/database.ts'
import { reviewFacts, UNREVIEWED, type WorkScope } from '../store/filter-facts.ts'
import { FacetColumns } from './facet-columns.ts'
import type { SampleColumns } from './sample-columns.ts'

/** People's work on one run, or with no run on the samples alone, in the rows of its dataset. */
export class ReviewColumns {
  readonly facets: FacetColumns<'review'>
  readonly #db: Database
  readonly #samples: SampleColumns
  readonly #scope: WorkScope

  constructor(db: Database, samples: SampleColumns, scope: WorkScope) {
    this.#db = db
    this.#samples = samples
    this.#scope = scope
    this.facets = new FacetColumns('review', samples.ids.length)
    this.facets.fill(UNREVIEWED)
    this.read()
  }

  read(only?: readonly number[]): void {
    for (const id of only ?? []) this.facets.set(this.#samples.rowOf(id), UNREVIEWED)
    this.#samples.eachRow(reviewFacts(this.#db, this.#scope, only), (row, [, facts]) => this.facets.set(row, facts))
  }
}

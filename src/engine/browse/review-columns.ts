import type { Database } from '../store/database.ts'
import { disputeFacts, reviewFacts, tagFacts, type WorkScope } from '../store/filter-facts.ts'
import { type Column, columnsNamed } from './column.ts'
import type { SampleColumns } from './sample-columns.ts'

const FLAGS = ['tagged', 'noted', 'reviewed', 'disputed'] as const

/** People's work on one run, or with no run on the samples alone, in the rows of its dataset. */
export class ReviewColumns {
  readonly facets: Record<(typeof FLAGS)[number] | 'tag', Column>
  readonly #db: Database
  readonly #samples: SampleColumns
  readonly #scope: WorkScope

  constructor(db: Database, samples: SampleColumns, scope: WorkScope) {
    this.#db = db
    this.#samples = samples
    this.#scope = scope
    this.facets = columnsNamed([...FLAGS, 'tag'], samples.ids.length)
    for (const name of FLAGS) this.facets[name].fill(false)
    this.read()
  }

  read(only?: readonly number[]): void {
    const [db, samples, scope, facets] = [this.#db, this.#samples, this.#scope, this.facets]
    for (const row of (only ?? []).map((id) => samples.rowOf(id))) {
      facets.tag.set(row, null)
      for (const name of FLAGS) facets[name].set(row, false)
    }
    samples.eachRow(tagFacts(db, scope, only), (row, [, tags]) => {
      facets.tag.set(row, tags.split(','))
      facets.tagged.set(row, true)
    })
    samples.eachRow(reviewFacts(db, scope, only), (row, [, reviewed, noted]) => {
      facets.reviewed.set(row, reviewed === 1)
      facets.noted.set(row, noted === 1)
    })
    samples.eachRow(disputeFacts(db, scope, only), (row) => facets.disputed.set(row, true))
  }
}

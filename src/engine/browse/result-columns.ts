import { IOU_BINS } from '../../contract/filter.ts'
import type { Database } from '../store/database.ts'
import { resultFacts, reviewFacts, tagFacts } from '../store/filter-facts.ts'
import { type Column, columnsNamed } from './column.ts'
import { FieldColumns } from './field-columns.ts'
import type { SampleColumns } from './sample-columns.ts'

const FACETS = [
  'verdict',
  'outcome',
  'blame',
  'miss',
  'lostAt',
  'iou',
  'recalled',
  'reasoning',
  'tag',
  'tagged',
  'noted',
  'reviewed',
] as const

/** One run's results and reviews, in the rows of its dataset. With no run, the reviews alone. */
export class ResultColumns {
  readonly facets: Record<(typeof FACETS)[number], Column>
  readonly fields: FieldColumns
  /** NaN where there is no score. */
  readonly ious: Float64Array
  /** 1 for the dataset's samples that the run leaves out. */
  readonly absent: Uint8Array
  readonly #db: Database
  readonly #samples: SampleColumns
  readonly #runId: number | null

  constructor(db: Database, samples: SampleColumns, runId: number | null) {
    this.#db = db
    this.#samples = samples
    this.#runId = runId
    const rows = samples.ids.length
    this.facets = columnsNamed(FACETS, rows)
    this.fields = new FieldColumns(rows)
    this.ious = new Float64Array(rows).fill(Number.NaN)
    this.absent = new Uint8Array(rows).fill(runId === null ? 0 : 1)
    for (const name of ['tagged', 'noted', 'reviewed'] as const) this.facets[name].fill(false)
    this.read()
  }

  read(only?: readonly number[]): void {
    const { facets } = this
    for (const row of (only ?? []).map((id) => this.#samples.rowOf(id))) {
      facets.tag.set(row, null)
      for (const name of ['tagged', 'noted', 'reviewed'] as const) facets[name].set(row, false)
    }
    const [db, run] = [this.#db, this.#runId]
    this.#each(
      resultFacts(db, run, only),
      (row, [, outcome, iou, correct, blame, recalled, steps, miss, lostAt, fields]) => {
        const scored = correct ? 'correct' : 'wrong'
        this.absent[row] = 0
        this.ious[row] = iou ?? Number.NaN
        facets.verdict.set(row, outcome === 'pending' ? outcome : correct === null ? 'unscored' : scored)
        facets.outcome.set(row, outcome)
        facets.blame.set(row, blame)
        facets.miss.set(row, miss)
        facets.lostAt.set(row, lostAt)
        this.fields.set(row, fields)
        facets.iou.set(row, iou === null ? null : Math.min(Math.floor(iou * IOU_BINS), IOU_BINS - 1))
        facets.recalled.set(row, recalled === null ? null : recalled === 1)
        facets.reasoning.set(row, steps === null ? null : steps > 0)
      },
    )
    this.#each(tagFacts(db, run, only), (row, [, tags]) => {
      facets.tag.set(row, tags.split(','))
      facets.tagged.set(row, true)
    })
    this.#each(reviewFacts(db, run, only), (row, [, reviewed, noted]) => {
      facets.reviewed.set(row, reviewed === 1)
      facets.noted.set(row, noted === 1)
    })
  }

  #each<Fields extends [number, ...unknown[]]>(
    facts: Iterable<Fields>,
    visit: (row: number, fields: Fields) => void,
  ): void {
    for (const fields of facts) {
      const row = this.#samples.rowOf(fields[0])
      if (row >= 0) visit(row, fields)
    }
  }
}

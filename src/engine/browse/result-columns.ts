import { IOU_BINS } from '../../contract/filter.ts'
import type { Database } from '../store/database.ts'
import { resultFacts } from '../store/filter-facts.ts'
import { type Column, type ColumnState, columnsNamed, statesOf } from './column.ts'
import { FieldColumns, type FieldsState } from './field-columns.ts'
import type { SampleColumns } from './sample-columns.ts'

const FACETS = ['verdict', 'outcome', 'blame', 'miss', 'lostAt', 'iou', 'recalled', 'reasoning'] as const

export interface ResultsState {
  facets: Record<string, ColumnState>
  fields: FieldsState
  ious: Float64Array
  absent: Uint8Array
}

/** One run's results, in the rows of its dataset. With no run, every row is present and has none. */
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

  constructor(db: Database, samples: SampleColumns, runId: number | null, state?: ResultsState) {
    this.#db = db
    this.#samples = samples
    this.#runId = runId
    const rows = samples.ids.length
    this.facets = columnsNamed(FACETS, rows, state?.facets)
    this.fields = new FieldColumns(rows, state?.fields)
    this.ious = state?.ious ?? new Float64Array(rows).fill(Number.NaN)
    this.absent = state?.absent ?? new Uint8Array(rows).fill(runId === null ? 0 : 1)
    if (!state) this.read()
  }

  get state(): ResultsState {
    return { facets: statesOf(this.facets), fields: this.fields.state, ious: this.ious, absent: this.absent }
  }

  read(only?: readonly number[]): void {
    const { facets } = this
    this.#samples.eachRow(
      resultFacts(this.#db, this.#runId, only),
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
  }
}

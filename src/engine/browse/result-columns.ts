import { IOU_BINS } from '../../contract/filter.ts'
import { BoxTraits, type BoxTraitsState } from '../../core/facets/box-traits.ts'
import type { Database } from '../store/database.ts'
import { resultFacts } from '../store/filter-facts.ts'
import { Column, type ColumnState } from './column.ts'
import { FacetColumns, type FacetsState } from './facet-columns.ts'
import { FieldColumns, type FieldsState } from './field-columns.ts'
import type { SampleColumns } from './sample-columns.ts'

export interface ResultsState {
  facets: FacetsState
  iouBins: ColumnState
  fields: FieldsState
  boxes: BoxTraitsState
  ious: Float64Array
  absent: Uint8Array
}

/** One run's results, in the rows of its dataset. With no run, every row is present and has none. */
export class ResultColumns {
  readonly facets: FacetColumns<'result'>
  readonly iouBins: Column
  readonly fields: FieldColumns
  readonly boxes: BoxTraits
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
    this.facets = new FacetColumns('result', rows, state?.facets)
    this.iouBins = new Column(rows, state?.iouBins)
    this.fields = new FieldColumns(rows, state?.fields)
    this.boxes = new BoxTraits(rows, state?.boxes)
    this.ious = state?.ious ?? new Float64Array(rows).fill(Number.NaN)
    this.absent = state?.absent ?? new Uint8Array(rows).fill(runId === null ? 0 : 1)
    if (!state) this.read()
  }

  get state(): ResultsState {
    const { facets, iouBins, fields, boxes, ious, absent } = this
    return { facets: facets.state, iouBins: iouBins.state, fields: fields.state, boxes: boxes.state, ious, absent }
  }

  read(only?: readonly number[]): void {
    this.#samples.eachRow(resultFacts(this.#db, this.#runId, only), (row, [, facts]) => {
      const { iou, prediction, metadata } = facts
      this.boxes.set(row, prediction, this.#samples.sizeIn(row))
      this.absent[row] = 0
      this.ious[row] = iou ?? Number.NaN
      this.iouBins.set(row, iou === null ? null : Math.min(Math.floor(iou * IOU_BINS), IOU_BINS - 1))
      this.facets.set(row, Object.assign(facts, { boxTraits: this.boxes.of(row) }))
      this.fields.set(row, metadata)
    })
    for (const row of this.boxes.settle(this.#samples.images.codes))
      this.facets.byName.answerBox.set(row, this.boxes.of(row))
  }
}

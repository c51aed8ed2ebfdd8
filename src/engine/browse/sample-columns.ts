import { BoxTraits, type BoxTraitsState } from '../../core/facets/box-traits.ts'
import type { Size } from '../../core/geometry/box.ts'
import { wordsOf } from '../../core/language/words.ts'
import type { Database } from '../store/database.ts'
import { listedIds, sampleFacts } from '../store/filter-facts.ts'
import { Column, type ColumnState, lowerBound } from './column.ts'
import { FacetColumns, type FacetsState } from './facet-columns.ts'
import { FieldColumns, type FieldsState } from './field-columns.ts'

/** Lower-case words, each between spaces. */
export function searchable(text: string): string {
  return ['', ...wordsOf(text), ''].join(' ')
}

export interface SamplesState {
  ids: Int32Array
  images: ColumnState
  facets: FacetsState
  labelFacets: FacetsState
  fields: FieldsState
  boxes: BoxTraitsState
  sizes: Float64Array
  words: string
}

/** What the filters need of one dataset's samples, one row each, in import order. */
export class SampleColumns {
  readonly ids: Int32Array
  readonly images: Column
  readonly facets: FacetColumns<'sample'>
  readonly labelFacets: FacetColumns<'label'>
  readonly fields: FieldColumns
  /** Of the ground truth. */
  readonly boxes: BoxTraits
  /** Each row's image's width and height, or zeros. */
  readonly #sizes: Float64Array
  #words: string | string[]
  readonly #db: Database
  readonly #datasetId: number

  constructor(db: Database, datasetId: number, state?: SamplesState) {
    this.#db = db
    this.#datasetId = datasetId
    this.ids = state?.ids ?? listedIds(db, datasetId)
    const rows = this.ids.length
    this.images = new Column(rows, state?.images)
    this.facets = new FacetColumns('sample', rows, state?.facets)
    this.labelFacets = new FacetColumns('label', rows, state?.labelFacets)
    this.fields = new FieldColumns(rows, state?.fields)
    this.boxes = new BoxTraits(rows, state?.boxes)
    this.#sizes = state?.sizes ?? new Float64Array(2 * rows)
    this.#words = state?.words ?? Array.from(this.ids, () => '')
    if (!state) this.read()
  }

  /** Split at the first search, which most visits never make. */
  get words(): string[] {
    if (typeof this.#words === 'string') this.#words = this.#words.split('\n')
    return this.#words
  }

  get state(): SamplesState {
    return {
      ids: this.ids,
      images: this.images.state,
      facets: this.facets.state,
      labelFacets: this.labelFacets.state,
      fields: this.fields.state,
      boxes: this.boxes.state,
      sizes: this.#sizes,
      words: this.words.join('\n'),
    }
  }

  /** -1 for a sample of another dataset. */
  rowOf(sampleId: number): number {
    // One import gives consecutive ids, which need no search.
    const guess = sampleId - (this.ids[0] ?? 0)
    const row = this.ids[guess] === sampleId ? guess : lowerBound(this.ids, sampleId)
    return this.ids[row] === sampleId ? row : -1
  }

  sizeIn(row: number): Size | null {
    const [width, height] = [this.#sizes[2 * row], this.#sizes[2 * row + 1]]
    return width && height ? { width, height } : null
  }

  /** Passes over the facts of other datasets. */
  eachRow<Facts extends [id: number, ...unknown[]]>(
    all: Iterable<Facts>,
    visit: (row: number, facts: Facts) => void,
  ): void {
    for (const facts of all) {
      const row = this.rowOf(facts[0])
      if (row >= 0) visit(row, facts)
    }
  }

  read(only?: readonly number[]): void {
    this.eachRow(sampleFacts(this.#db, this.#datasetId, only), (row, [, facts]) => {
      const { imageId, metadata, expression, correctedExpression, truth, imageSize } = facts
      this.#sizes[2 * row] = imageSize?.width ?? 0
      this.#sizes[2 * row + 1] = imageSize?.height ?? 0
      this.boxes.set(row, truth ?? [], imageSize)
      this.images.set(row, imageId)
      this.facets.set(row, facts)
      this.labelFacets.set(row, facts)
      this.fields.set(row, metadata)
      this.words[row] = searchable(expression) + (correctedExpression ? searchable(correctedExpression) : '')
    })
    this.boxes.settle(this.images.codes)
  }
}

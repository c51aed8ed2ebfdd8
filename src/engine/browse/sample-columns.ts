import { lengthBucketOf, sizeBucketOf } from '../../core/facets/buckets.ts'
import { wordingOf } from '../../core/language/wording.ts'
import { wordsOf } from '../../core/language/words.ts'
import type { Database } from '../store/database.ts'
import { listedIds, sampleFacts } from '../store/filter-facts.ts'
import { type Column, type ColumnState, columnsNamed, lowerBound, statesOf } from './column.ts'
import { FieldColumns, type FieldsState } from './field-columns.ts'

const FACETS = ['image', 'split', 'category', 'size', 'length', 'wording', 'corrected', 'excluded'] as const

/** Lower-case words, each between spaces. */
export function searchable(text: string): string {
  return ['', ...wordsOf(text), ''].join(' ')
}

export interface SamplesState {
  ids: Int32Array
  facets: Record<string, ColumnState>
  fields: FieldsState
  words: string
}

/** What the filters need of one dataset's samples, one row each, in import order. */
export class SampleColumns {
  readonly ids: Int32Array
  readonly facets: Record<(typeof FACETS)[number], Column>
  readonly fields: FieldColumns
  #words: string | string[]
  readonly #db: Database
  readonly #datasetId: number

  constructor(db: Database, datasetId: number, state?: SamplesState) {
    this.#db = db
    this.#datasetId = datasetId
    this.ids = state?.ids ?? listedIds(db, datasetId)
    this.facets = columnsNamed(FACETS, this.ids.length, state?.facets)
    this.fields = new FieldColumns(this.ids.length, state?.fields)
    this.#words = state?.words ?? Array.from(this.ids, () => '')
    if (!state) this.read()
  }

  /** Split at the first search, which most visits never make. */
  get words(): string[] {
    if (typeof this.#words === 'string') this.#words = this.#words.split('\n')
    return this.#words
  }

  get state(): SamplesState {
    return { ids: this.ids, facets: statesOf(this.facets), fields: this.fields.state, words: this.words.join('\n') }
  }

  /** -1 for a sample of another dataset. */
  rowOf(sampleId: number): number {
    // One import gives consecutive ids, which need no search.
    const guess = sampleId - (this.ids[0] ?? 0)
    const row = this.ids[guess] === sampleId ? guess : lowerBound(this.ids, sampleId)
    return this.ids[row] === sampleId ? row : -1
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
    const rows = sampleFacts(this.#db, this.#datasetId, only)
    const { facets } = this
    for (const [
      id,
      image,
      split,
      category,
      truth,
      width,
      height,
      expression,
      fixed,
      corrected,
      excluded,
      fields,
    ] of rows) {
      const row = this.rowOf(id)
      facets.image.set(row, image)
      facets.split.set(row, split ?? '')
      facets.category.set(row, category ?? '')
      facets.size.set(row, sizeBucketOf(JSON.parse(truth ?? 'null'), width && height ? { width, height } : null))
      facets.length.set(row, lengthBucketOf(expression))
      facets.wording.set(row, wordingOf(expression))
      facets.corrected.set(row, corrected === 1)
      facets.excluded.set(row, excluded === 1)
      this.fields.set(row, fields)
      this.words[row] = searchable(expression) + (fixed ? searchable(fixed) : '')
    }
  }
}

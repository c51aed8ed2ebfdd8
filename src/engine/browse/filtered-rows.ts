import type { Counted, Counts, Neighbours } from '../../contract/browse.ts'
import type { SampleFilter } from '../../contract/filter.ts'
import type { Value } from '../../core/facets/facet.ts'
import { type FacetName, METADATA_SOURCES, type MetadataSource } from '../../core/facets/facets.ts'
import { type Column, lowerBound } from './column.ts'
import { FacetColumns } from './facet-columns.ts'
import type { FieldColumns } from './field-columns.ts'
import type { HistoryColumns } from './history-columns.ts'
import type { ResultColumns } from './result-columns.ts'
import type { ReviewColumns } from './review-columns.ts'
import type { SampleColumns } from './sample-columns.ts'

export interface Sources {
  samples: SampleColumns
  results: ResultColumns
  reviews: ReviewColumns
  /** Each row's place in a review set, or -1. */
  queue: Int32Array | null
  other: ResultColumns | null
  /** Each row's cosine with what the filter ranks by. Counts need no order, so it waits to be asked. */
  likeness: ((rows: Int32Array) => Float64Array) | null
  /** For a run in a series. */
  history: HistoryColumns | null
  /** For a run that has probes, or answers one. */
  probes: FacetColumns<'probe'> | null
  /** 1 for each row that a word search or a list rules out. */
  searches: Uint8Array[]
}

/** A sort key is a rank above the row's number, in one double, so that the native sort does the work. */
const ROW_SPAN = 2 ** 26
const IOU_STEPS = 2 ** 24
const rowIn = (key: number): number => key & (ROW_SPAN - 1)

/** The rows that pass one filter, their order, and what each other choice of a facet would give. */
export class FilteredRows {
  readonly #sources: Sources
  readonly #sort: SampleFilter['sort']
  readonly #facets: Record<string, Column>
  readonly #missesByFacet = new Map<string, Uint8Array>()
  /** For each row, how many conditions it fails. */
  readonly #failures: Uint8Array
  readonly #rows: Int32Array
  #keys: Float64Array | undefined
  #likeness: Float64Array | undefined

  constructor(filter: SampleFilter, sources: Sources) {
    const { samples, results, reviews, other, history, searches } = sources
    this.#sources = sources
    this.#sort = filter.sort
    this.#facets = {
      image: samples.images,
      iou: results.iouBins,
      ...samples.facets.byName,
      ...samples.labelFacets.byName,
      ...results.facets.byName,
      ...reviews.facets.byName,
      ...(history?.facets ?? (filter.history && new FacetColumns('series', samples.ids.length)))?.byName,
      ...sources.probes?.byName,
      ...(other && pairColumns(results, other).byName),
    }
    for (const [name, column] of Object.entries(this.#facets)) {
      const wanted = [(filter as Record<string, Value | Value[] | undefined>)[name] ?? []].flat()
      if (wanted.length > 0) this.#missesByFacet.set(name, column.misses(wanted))
    }
    for (const source of METADATA_SOURCES) {
      for (const [name, misses] of this.#fieldsOf(source).misses(filter[source] ?? []))
        this.#missesByFacet.set(`${source} ${name}`, misses)
    }
    if (filter.iouMin !== undefined || filter.iouMax !== undefined) {
      this.#missesByFacet.set('iou', rangeMisses(results.ious, filter.iouMin ?? 0, filter.iouMax ?? 1))
    }
    const failures = results.absent.slice()
    for (const misses of [...this.#missesByFacet.values(), ...searches]) {
      for (let row = 0; row < failures.length; row++) (failures[row] as number) += misses[row] as number
    }
    this.#failures = failures
    this.#rows = this.#rowsFailingOnly(new Uint8Array(failures.length))
  }

  get total(): number {
    return this.#rows.length
  }

  /** The rows that pass, in import order, with the columns that they are rows of. */
  get passing(): Pick<Sources, 'samples' | 'results' | 'history'> & { rows: Int32Array } {
    const { samples, results, history } = this.#sources
    return { samples, results, history, rows: this.#rows }
  }

  get unfiltered(): number {
    const { absent } = this.#sources.results
    let count = absent.length
    for (let row = 0; row < absent.length; row++) count -= absent[row] as number
    return count
  }

  /** In the filter's order. */
  ids(): Int32Array {
    const keys = this.#sortedKeys()
    const all = this.#sources.samples.ids
    const ids = new Int32Array(keys.length)
    for (let index = 0; index < keys.length; index++) ids[index] = all[rowIn(keys[index] as number)] as number
    return ids
  }

  /** A facet's counts leave its own condition aside, so they say what ticking a value would add. */
  counts(facet: Counted): Map<string, number> {
    if (facet === 'field' || facet === 'resultField')
      return this.#fieldsOf(facet).counts((name) => this.#rowsWithout(`${facet} ${name}`))
    return this.#facets[facet]?.count(this.#rowsWithout(facet)) ?? new Map()
  }

  #fieldsOf(source: MetadataSource): FieldColumns {
    return this.#sources[source === 'field' ? 'samples' : 'results'].fields
  }

  #rowsWithout(condition: string): Int32Array {
    const own = this.#missesByFacet.get(condition)
    return own ? this.#rowsFailingOnly(own) : this.#rows
  }

  /** Works from where the sample would sort, since reviewing it may have just taken it out of the filter. */
  neighboursOf(sampleId: number | null): Neighbours {
    const keys = this.#sortedKeys()
    const row = sampleId === null ? -1 : this.#sources.samples.rowOf(sampleId)
    const index = row < 0 ? 0 : lowerBound(keys, this.#keyOf(row))
    const isListed = this.#idAt(index) === sampleId && sampleId !== null
    const after = isListed ? index + 1 : index
    const { reviewed } = this.#sources.reviews.facets.byName
    const unwanted = this.#notToReview()
    let nextFailure: number | null = null
    for (let step = 0; step < keys.length - Number(isListed) && nextFailure === null; step++) {
      const at = (after + step) % keys.length
      const candidate = rowIn(keys[at] as number)
      if (!unwanted[candidate] && !reviewed.has(candidate, true)) nextFailure = this.#idAt(at)
    }
    return {
      position: isListed ? index : null,
      total: keys.length,
      previous: this.#idAt(index - 1),
      next: this.#idAt(after),
      nextFailure,
    }
  }

  progress(): Counts['progress'] {
    const { reviewed } = this.#sources.reviews.facets.byName
    const unwanted = this.#notToReview()
    const wanted = new Int32Array(this.#rows.length)
    let failures = 0
    for (const row of this.#rows) if (!unwanted[row]) wanted[failures++] = row
    return { failures, reviewed: reviewed.count(wanted.subarray(0, failures)).get('true') ?? 0 }
  }

  /** The samples that pass, in import order, each with its value of a facet. */
  valuesOf(facet: FacetName): { sampleId: number; value: string }[] {
    const { ids } = this.#sources.samples
    return Array.from(this.#rows, (row) => ({
      sampleId: ids[row] as number,
      value: this.#facets[facet]?.valueIn(row) ?? '',
    }))
  }

  /** All of a review set is to be reviewed, and elsewhere the failures. */
  #notToReview(): Uint8Array {
    const { queue, results } = this.#sources
    return queue ? new Uint8Array(queue.length) : results.facets.byName.verdict.misses(['wrong'])
  }

  #rowsFailingOnly(allowed: Uint8Array): Int32Array {
    const failures = this.#failures
    const rows = new Int32Array(failures.length)
    let count = 0
    for (let row = 0; row < failures.length; row++) if (failures[row] === allowed[row]) rows[count++] = row
    return rows.subarray(0, count)
  }

  #idAt(index: number): number | null {
    const key = this.#sortedKeys()[index]
    return key === undefined ? null : (this.#sources.samples.ids[rowIn(key)] ?? null)
  }

  #sortedKeys(): Float64Array {
    if (!this.#keys) {
      const keys = new Float64Array(this.#rows)
      this.#likeness = this.#sources.likeness?.(this.#rows)
      if (this.#sort || this.#likeness || this.#sources.queue) {
        for (let index = 0; index < keys.length; index++) keys[index] = this.#keyOf(keys[index] as number)
        keys.sort()
      }
      this.#keys = keys
    }
    return this.#keys
  }

  /** Rows without a score come last in either direction. */
  #keyOf(row: number): number {
    const cosine = this.#likeness?.[row]
    if (cosine !== undefined)
      return Math.round((Number.isNaN(cosine) ? 5 : Math.max(0, 1 - cosine)) * IOU_STEPS) * ROW_SPAN + row
    if (!this.#sort) return Math.max(0, this.#sources.queue?.[row] ?? 0) * ROW_SPAN + row
    const iou = this.#sources.results.ious[row] as number
    const rank = Number.isNaN(iou) ? 2 : this.#sort === 'iou-ascending' ? iou : 1 - iou
    return Math.round(rank * IOU_STEPS) * ROW_SPAN + row
  }
}

function rangeMisses(values: Float64Array, min: number, max: number): Uint8Array {
  const misses = new Uint8Array(values.length)
  for (let row = 0; row < values.length; row++) {
    const value = values[row] as number
    misses[row] = value >= min && value <= max ? 0 : 1
  }
  return misses
}

function pairColumns(results: ResultColumns, other: ResultColumns): FacetColumns<'pair'> {
  const columns = new FacetColumns('pair', results.ious.length)
  const thisMisses = results.facets.byName.verdict.misses(['correct'])
  const otherMisses = other.facets.byName.verdict.misses(['correct'])
  for (let row = 0; row < results.ious.length; row++) {
    if (Number.isNaN(results.ious[row]) || Number.isNaN(other.ious[row])) continue
    columns.set(row, { isCorrect: !thisMisses[row], isOtherCorrect: !otherMisses[row] })
  }
  return columns
}

import { LRUCache } from 'lru-cache'
import { type Card, COUNTED, type Counts, type Listing, type Neighbours } from '../../contract/browse.ts'
import { filterToText, type SampleFilter } from '../../contract/filter.ts'
import type { DrawRequest, ReviewSet } from '../../contract/review-sets.ts'
import { readCards } from '../store/cards.ts'
import type { Database } from '../store/database.ts'
import { drawSet } from './draw-set.ts'
import { SampleIndex } from './sample-index.ts'

type Slice = Listing & { offset?: number | undefined; limit?: number | undefined }

export type BrowseOperations = {
  page(input: Slice & { author?: number | undefined }): { total: number; cards: Card[] }
  ids(input: Slice): number[]
  locate(input: Listing & { sampleId: number }): number | null
  counts(input: { filter: SampleFilter }): Counts
  neighbours(input: { filter: SampleFilter; sampleId: number | null }): Neighbours
  drawSet(input: DrawRequest): ReviewSet
}

const VISITS_KEPT = 16

export function browseOperations(db: Database): BrowseOperations {
  const index = new SampleIndex(db)
  const visits = new LRUCache<string, Int32Array>({ max: VISITS_KEPT })

  const listed = ({ filter, visit }: Listing): Int32Array => {
    const key = `${visit} ${filterToText(filter)}`
    const ids = visits.get(key) ?? index.ids(filter)
    if (visit) visits.set(key, ids)
    return ids
  }
  const sliceOf = (ids: Int32Array, { offset = 0, limit = ids.length }: Slice): number[] =>
    Array.from(ids.subarray(offset, offset + limit))

  return {
    page(input) {
      const ids = listed(input)
      return { total: ids.length, cards: readCards(db, sliceOf(ids, input), input.filter, input.author) }
    },
    ids: (input) => sliceOf(listed(input), input),
    locate(input) {
      const position = listed(input).indexOf(input.sampleId)
      return position < 0 ? null : position
    },
    counts({ filter }) {
      const filtered = index.select(filter)
      // Once the answer has gone.
      setImmediate(() => index.store.save())
      const facets = Object.fromEntries(COUNTED.map((facet) => [facet, filtered.counts(facet)])) as Counts['facets']
      return { total: filtered.total, unfiltered: filtered.unfiltered, facets, progress: filtered.progress() }
    },
    neighbours: ({ filter, sampleId }) => index.select(filter).neighboursOf(sampleId),
    drawSet: (request) => drawSet(db, request, index),
  }
}

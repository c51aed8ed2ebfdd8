import type { FacetOf, Value } from '../../core/facets/facet.ts'
import { FACETS, type FacetName, facetsFrom } from '../../core/facets/facets.ts'
import type { Facts, Source } from '../../core/facets/facts.ts'
import { Column, type ColumnState } from './column.ts'

export type FacetsState = Record<string, ColumnState>

/** A column for each facet of one source. */
export class FacetColumns<From extends Source> {
  readonly byName: Record<FacetName<From>, Column>
  readonly #facets: { name: string; column: Column; of: FacetOf<From, Value>['of'] }[]

  constructor(source: From, rows: number, state?: FacetsState) {
    this.#facets = facetsFrom(source).map((name: FacetName) => ({
      name,
      column: new Column(rows, state?.[name]),
      of: FACETS[name].of as FacetOf<From, Value>['of'],
    }))
    this.byName = Object.fromEntries(this.#facets.map(({ name, column }) => [name, column])) as typeof this.byName
  }

  get state(): FacetsState {
    return Object.fromEntries(this.#facets.map(({ name, column }) => [name, column.state]))
  }

  set(row: number, facts: Facts[From]): void {
    for (const { column, of } of this.#facets) column.set(row, of(facts))
  }

  fill(facts: Facts[From]): void {
    for (const { column, of } of this.#facets) column.fill(of(facts))
  }
}

import { groupingOf, isRange, plainFields, rangeOf, splitCondition } from '../../core/answers/fields.ts'
import { Column, type ColumnState } from './column.ts'

interface Field {
  values: Column
  ranges: Column
  isNumeric: boolean
}

export type FieldsState = [name: string, values: ColumnState, ranges: ColumnState, isNumeric: boolean][]

/** Rows that each bring names of their own must not fill the memory. */
const MOST_NAMES = 100

/** The metadata of a dataset or a run: for each name its values, and for numbers their ranges. */
export class FieldColumns {
  readonly #fields = new Map<string, Field>()
  readonly #rows: number

  constructor(rows: number, state: FieldsState = []) {
    this.#rows = rows
    for (const [name, values, ranges, isNumeric] of state)
      this.#fields.set(name, { values: new Column(rows, values), ranges: new Column(rows, ranges), isNumeric })
  }

  get state(): FieldsState {
    return [...this.#fields].map(([name, { values, ranges, isNumeric }]) => [
      name,
      values.state,
      ranges.state,
      isNumeric,
    ])
  }

  set(row: number, json: string | null): void {
    for (const { values, ranges } of this.#fields.values()) for (const column of [values, ranges]) column.set(row, null)
    if (json === null) return
    for (const [name, value] of plainFields(JSON.parse(json))) {
      if (!this.#fields.has(name) && this.#fields.size < MOST_NAMES) this.#fields.set(name, this.#blank())
      const [field, range] = [this.#fields.get(name), rangeOf(value)]
      if (!field) continue
      field.values.set(row, value)
      field.ranges.set(row, range)
      field.isNumeric &&= range !== null
    }
  }

  /** For each name in the conditions, 1 for each row that has none of its wanted values. */
  misses(conditions: readonly string[]): [name: string, misses: Uint8Array][] {
    return [...Map.groupBy(conditions.map(splitCondition), ([name]) => name)].map(([name, pairs]) => {
      const { values, ranges } = this.#fields.get(name) ?? this.#blank()
      const wanted = pairs.map(([, value]) => value)
      const outOfRange = ranges.misses(wanted.filter(isRange))
      return [name, values.misses(wanted).map((miss, row) => miss & (outOfRange[row] as number))]
    })
  }

  /** The fields that are offered, each with the column of its values or of their ranges. */
  get offered(): { name: string; column: Column; isNumeric: boolean }[] {
    return [...this.#fields].flatMap(([name, { values, ranges, isNumeric }]) => {
      const grouping = groupingOf(values.distinct, isNumeric)
      return grouping ? { name, column: grouping === 'range' ? ranges : values, isNumeric } : []
    })
  }

  /** By "name=value". `rowsFor` gives the rows to count for a name. */
  counts(rowsFor: (name: string) => Int32Array): Map<string, number> {
    const counts = new Map<string, number>()
    for (const { name, column } of this.offered)
      for (const [value, count] of column.count(rowsFor(name))) counts.set(`${name}=${value}`, count)
    return counts
  }

  #blank(): Field {
    return { values: new Column(this.#rows), ranges: new Column(this.#rows), isNumeric: true }
  }
}

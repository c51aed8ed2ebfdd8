import type { Value } from '../../core/facets/facet.ts'

export interface ColumnState {
  codes: Int32Array
  values: string[][]
  codeOf: Map<Value, number>
}

/** One facet of every row. A row holds the code of its value, or of its set of values; code 0 is no value. */
export class Column {
  readonly codes: Int32Array
  readonly #values: string[][]
  readonly #codeOf: Map<Value, number>

  constructor(rows: number, state?: ColumnState) {
    this.codes = state?.codes ?? new Int32Array(rows)
    this.#values = state?.values ?? [[]]
    this.#codeOf = state?.codeOf ?? new Map()
  }

  get state(): ColumnState {
    return { codes: this.codes, values: this.#values, codeOf: this.#codeOf }
  }

  get distinct(): number {
    return this.#codeOf.size
  }

  set(row: number, value: Value | null | readonly Value[]): void {
    if (value === null) {
      this.codes[row] = 0
      return
    }
    const key = typeof value === 'object' ? value.join() : value
    let code = this.#codeOf.get(key)
    if (code === undefined) {
      code = this.#values.push([value].flat().map(String)) - 1
      this.#codeOf.set(key, code)
    }
    this.codes[row] = code
  }

  fill(value: Value | null | readonly Value[]): void {
    this.set(0, value)
    this.codes.fill(this.codes[0] ?? 0)
  }

  /** Empty for a row with none. */
  valueIn(row: number): string {
    return this.#values[this.codes[row] ?? 0]?.join() ?? ''
  }

  has(row: number, value: Value): boolean {
    return this.#values[this.codes[row] ?? 0]?.includes(String(value)) ?? false
  }

  /** 1 for each row that has none of the wanted values. */
  misses(wanted: readonly Value[]): Uint8Array {
    const texts = new Set(wanted.map(String))
    const codeMisses = Uint8Array.from(this.#values, (values) => (values.some((value) => texts.has(value)) ? 0 : 1))
    const { codes } = this
    const misses = new Uint8Array(codes.length)
    for (let row = 0; row < codes.length; row++) misses[row] = codeMisses[codes[row] as number] as number
    return misses
  }

  /** How many of these rows have each value. */
  count(rows: Int32Array): Map<string, number> {
    const { codes } = this
    const byCode = new Int32Array(this.#values.length)
    for (let index = 0; index < rows.length; index++) (byCode[codes[rows[index] as number] as number] as number)++
    const counts = new Map<string, number>()
    for (const [code, count] of byCode.entries()) {
      if (count === 0) continue
      for (const value of this.#values[code] ?? []) counts.set(value, (counts.get(value) ?? 0) + count)
    }
    return counts
  }
}

/** The index of the first element that is not below the value. */
export function lowerBound(sorted: ArrayLike<number>, value: number): number {
  let low = 0
  let high = sorted.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((sorted[middle] as number) < value) low = middle + 1
    else high = middle
  }
  return low
}

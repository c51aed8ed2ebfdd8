/** Something that holds of some samples, whatever their results. */
export interface Condition {
  /** In rising order. */
  rows: Int32Array
  /** Two conditions of one family, such as two ranges of a facet, are never joined. */
  family?: string
  /** How hard it is to read. Of groups that hold nearly the same samples, the lowest sum is shown. */
  complexity: number
}

/** Every condition and every conjunction of two that holds enough samples. A group is a list of conditions, by number. */
export class Lattice<Own extends Condition> {
  /** The most frequent first. */
  readonly conditions: Own[]
  /** Group by group. One of a single condition has it twice. */
  readonly firsts: number[] = []
  readonly seconds: number[] = []
  readonly sizes: number[] = []
  /** At 1, 2 and 3: the sizes of all conjunctions of that many conditions, summed, whether or not they are listed. */
  readonly totalSizes = [0, 0, 0, 0]
  readonly #rows: number
  /** Row after row, the conditions that hold of it, in rising order. */
  readonly #held: Int32Array
  readonly #starts: Int32Array
  readonly #masks = new Map<number, Int32Array>()

  constructor(conditions: readonly Own[], rows: number, leastSize: number) {
    this.conditions = conditions
      .filter((condition) => Math.min(condition.rows.length, rows - condition.rows.length) >= leastSize)
      .sort((a, b) => b.rows.length - a.rows.length)
    this.#rows = rows
    const counts = new Int32Array(rows)
    for (const { rows: own } of this.conditions)
      for (let at = 0; at < own.length; at++) (counts[own[at] as number] as number)++
    const starts = new Int32Array(rows + 1)
    for (let row = 0; row < rows; row++) {
      const count = counts[row] as number
      starts[row + 1] = (starts[row] as number) + count
      ;(this.totalSizes[1] as number) += count
      ;(this.totalSizes[2] as number) += (count * (count - 1)) / 2
      ;(this.totalSizes[3] as number) += (count * (count - 1) * (count - 2)) / 6
    }
    const [held, next] = [new Int32Array(starts[rows] as number), starts.slice()]
    for (const [number, { rows: own }] of this.conditions.entries())
      for (let at = 0; at < own.length; at++) held[(next[own[at] as number] as number)++] = number
    this.#held = held
    this.#starts = starts
    this.#listGroups(leastSize)
  }

  #listGroups(leastSize: number): void {
    const shared = new Int32Array(this.conditions.length)
    const all = new Int8Array(this.#rows).fill(1)
    for (const [first, { rows: own }] of this.conditions.entries()) {
      this.#addUp(own, all, first + 1, shared)
      for (let second = 0; second <= first; second++) {
        const size = shared[second] as number
        // A condition that adds nothing only repeats the other.
        if (second !== first && (size < leastSize || size === own.length || !this.canJoin(first, second))) continue
        this.firsts.push(first)
        this.seconds.push(second)
        this.sizes.push(size)
      }
    }
  }

  canJoin(a: number, b: number): boolean {
    const family = this.conditions[a]?.family
    return a !== b && (family === undefined || family !== this.conditions[b]?.family)
  }

  /** For each condition below `end`, the sum of the values of those of these rows of which it holds. */
  #addUp(rows: Int32Array, values: Int8Array, end: number, sums: Int32Array): void {
    const [held, starts] = [this.#held, this.#starts]
    sums.fill(0, 0, end)
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at] as number
      const value = values[row] as number
      if (value === 0) continue
      const stop = starts[row + 1] as number
      for (let place = starts[row] as number; place < stop; place++) {
        const condition = held[place] as number
        if (condition >= end) break
        ;(sums[condition] as number) += value
      }
    }
  }

  /** For each of these listed groups, given in rising order, the sum of its rows' values. Rows of 0 cost little. */
  sums(values: Int8Array, groups: readonly number[]): Int32Array {
    const shared = new Int32Array(this.conditions.length)
    let summed = -1
    return new Int32Array(groups).map((group) => {
      const first = this.firsts[group] as number
      if (first !== summed) this.#addUp((this.conditions[first] as Own).rows, values, first + 1, shared)
      summed = first
      return shared[this.seconds[group] as number] as number
    })
  }

  /** For each condition, the sum of the values of those of these rows of which it holds. */
  sumsWithin(rows: Int32Array, values: Int8Array): Int32Array {
    const sums = new Int32Array(this.conditions.length)
    this.#addUp(rows, values, sums.length, sums)
    return sums
  }

  rowsOf(group: readonly number[]): Int32Array {
    const [rarest, ...others] = group.toSorted((a, b) => b - a)
    let { rows } = this.conditions[rarest as number] as Own
    for (const other of others) {
      const [mask, kept] = [this.#maskOf(other), new Int32Array(rows.length)]
      let count = 0
      for (let at = 0; at < rows.length; at++) {
        const row = rows[at] as number
        kept[count] = row
        count += ((mask[row >>> 5] as number) >>> (row & 31)) & 1
      }
      rows = kept.subarray(0, count)
    }
    return rows
  }

  #maskOf(condition: number): Int32Array {
    const known = this.#masks.get(condition)
    if (known) return known
    const mask = new Int32Array((this.#rows >>> 5) + 1)
    for (const row of (this.conditions[condition] as Own).rows) (mask[row >>> 5] as number) |= 1 << (row & 31)
    this.#masks.set(condition, mask)
    return mask
  }
}

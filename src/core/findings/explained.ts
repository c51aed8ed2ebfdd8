/** What the groups found so far explain: each sample is expected to do as those do that are in the same ones of them. */
export class Explained {
  readonly #values: Int8Array
  readonly #cells: Int32Array
  #counts: number[]
  #sums: number[]
  readonly #mean: number

  constructor(values: Int8Array) {
    this.#values = values
    this.#cells = new Int32Array(values.length)
    this.#counts = [values.length]
    this.#sums = [values.reduce((sum, value) => sum + value, 0)]
    this.#mean = (this.#sums[0] as number) / values.length
  }

  add(rows: Int32Array): void {
    const [counts, sums] = [this.#counts, this.#sums]
    const cells = counts.length
    this.#counts = [...counts, ...counts.map(() => 0)]
    this.#sums = [...sums, ...sums.map(() => 0)]
    for (const row of rows) {
      const [cell, value] = [this.#cells[row] as number, this.#values[row] as number]
      this.#cells[row] = cell + cells
      ;(this.#counts[cell] as number)--
      ;(this.#sums[cell] as number) -= value
      ;(this.#counts[cell + cells] as number)++
      ;(this.#sums[cell + cells] as number) += value
    }
  }

  /** The share of a group's z that is left when like is compared with like, as in Mantel and Haenszel's test. */
  leftOf(rows: Int32Array): number {
    if (this.#counts.length === 1) return 1
    const [cells, values] = [this.#cells, this.#values]
    const inCell = new Int32Array(this.#counts.length)
    let sum = 0
    for (let at = 0; at < rows.length; at++) {
      ;(inCell[cells[rows[at] as number] as number] as number)++
      sum += values[rows[at] as number] as number
    }
    let [excess, spread] = [sum, 0]
    for (let cell = 0; cell < inCell.length; cell++) {
      const count = inCell[cell] as number
      if (count === 0) continue
      const share = count / (this.#counts[cell] as number)
      excess -= share * (this.#sums[cell] as number)
      spread += count * (1 - share)
    }
    if (spread === 0) return 0
    const alone = (sum - rows.length * this.#mean) / Math.sqrt(rows.length * (1 - rows.length / values.length))
    return Math.max(0, Math.min(1, excess / Math.sqrt(spread) / alone))
  }
}

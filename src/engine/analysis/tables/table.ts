export interface Table {
  title: string
  /** The first row is the header, and the first column names the rows. An indented row says more about the one above. */
  rows: string[][]
  /** They go wherever the table does. */
  notes: string[]
  /** The cells to set in bold. */
  best?: [row: number, column: number][]
  /** The rows that start a new block. */
  blocks?: number[]
  /** For each column, a header in two levels that is narrower in print. */
  printHeader?: [group: string, label: string][]
}

export function isBest({ best = [] }: Table, row: number, column: number): boolean {
  return best.some((cell) => cell[0] === row && cell[1] === column)
}

export function isDetail([label = '']: readonly string[]): boolean {
  return label.startsWith(' ')
}

export function oneLine(text: string): string {
  return text.replace(/\s*[\r\n]\s*/g, ' ')
}

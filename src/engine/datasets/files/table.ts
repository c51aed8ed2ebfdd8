import { fieldName } from '../../../core/answers/fields.ts'
import { InputError } from '../../../core/errors.ts'
import { IMAGE_FILE } from '../../../core/image-files.ts'
import { FIELDS } from '../../../core/mapping/mapping.ts'
import { checkCount } from './read.ts'
import type { Row, TableFacts } from './rows.ts'

// What CSV files and workbooks share: a header somewhere near the top, and cells that are all text.

export const MAX_LINES_ABOVE_HEADER = 50
export const MAYBE_THOUSANDS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/

const OWN_NAMES = new Set<string>([...FIELDS.dataset, ...FIELDS.predictions])
const isName = (cell: string): boolean => /^(?=.*\p{L})[^\t\n;|,[{]{1,60}$/u.test(cell) && !IMAGE_FILE.test(cell)

/**
 * Of some ways to split the first lines, the first with two of our own names, or else the one with the most names.
 * Undefined for a table without a header.
 */
export function likeliestHeader<Line extends { cells: string[] }>(lines: readonly Line[]): Line | undefined {
  const counted = lines.flatMap((line) => {
    const filled = line.cells.map((cell) => cell.trim()).filter(Boolean)
    const [names, own] = [filled.filter(isName).length, filled.filter((cell) => OWN_NAMES.has(fieldName(cell))).length]
    return own > 1 || (names > 1 && names >= 0.8 * filled.length) ? [{ line, names, own }] : []
  })
  return (counted.find(({ own }) => own > 1) ?? counted.toSorted((a, b) => b.names - a.names)[0])?.line
}

/** Gathers a table's rows. Each has every column, with null for an empty cell. */
export class Table implements TableFacts {
  readonly rows: Row[] = []
  readonly columns: string[]
  readonly #path: string
  readonly #usualMark: string | null
  #mark: string | null | undefined

  constructor(path: string, header: readonly string[], usualMark: string | null) {
    this.#path = path
    this.#usualMark = usualMark
    this.columns = header.map(fieldName)
    const twice = this.columns.find((column, index) => column && this.columns.indexOf(column) !== index)
    if (twice) throw new InputError(`${path} has two columns named "${twice}".`)
  }

  /** Says whether it was a row, and not an empty line or the header again. */
  add(cells: readonly string[], where: string): boolean {
    const { columns } = this
    if (cells.every((cell) => !cell) || columns.every((column, index) => fieldName(cells[index] ?? '') === column))
      return false
    const value: Record<string, string | null> = {}
    for (const [index, column] of columns.entries()) if (column) value[column] = cells[index] || null
    checkCount(this.#path, this.rows.push({ value, where, table: this }))
    return true
  }

  /** As some number in the table proves it. */
  decimalMark(): string | null {
    if (this.#mark !== undefined) return this.#mark
    const isProof = (cell: string | null): boolean =>
      /^[-+]?\d*[.,]\d+$/.test(cell ?? '') && !MAYBE_THOUSANDS.test(cell ?? '')
    const cellsOf = ({ value }: Row): (string | null)[] => Object.values(value as Record<string, string | null>)
    const proven = this.rows.find((row) => cellsOf(row).some(isProof))
    this.#mark = (proven && cellsOf(proven).find(isProof)?.replace(/[^.,]/g, '')) ?? this.#usualMark
    return this.#mark
  }
}

/** Columns that have no names go by their positions, from 0. */
export function positionsAsHeader(count: number): string[] {
  return Array.from({ length: count }, (_, at) => `${at}`)
}

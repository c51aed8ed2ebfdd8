import { CsvError, parse } from 'csv-parse/sync'
import { fieldName } from '../../../core/answers/fields.ts'
import { InputError, messageOf } from '../../../core/errors.ts'
import { checkCount, MAX_ROW_BYTES, MAX_SAMPLES, readText, rowTooLarge } from './read.ts'

export interface TableRow {
  /** By field name. Empty cells are left out. */
  cells: Record<string, string>
  where: string
}

export interface Table {
  columns: string[]
  rows: TableRow[]
  delimiter: string
}

const DELIMITERS = [',', ';', '\t', '|']
const MAX_LINES_ABOVE_HEADER = 50

/** The table whose header, which titles may precede, has the required columns. The header decides the delimiter. */
export function readTable(path: string, required: string[]): Table {
  const text = readText(path).replace(/\r\n?/g, '\n')
  const { delimiter, columns, linesAbove, start } = findHeader(text, required, path)
  const twice = columns.find((column, index) => column && columns.indexOf(column) !== index)
  if (twice) throw new InputError(`${path} has two columns named "${twice}".`)

  const rows: TableRow[] = []
  let isLastShort = false
  const keep = (record: string[], { lines }: { lines: number }): null => {
    const where = `${path}, line ${linesAbove + lines}`
    const cells = record.map((cell) => cell.trim())
    const isHeader = required.every((column) => fieldName(cells[columns.indexOf(column)] ?? '') === column)
    isLastShort = false
    if (isHeader || cells.every((cell) => !cell)) return null
    isLastShort = cells.length <= columns.findLastIndex(Boolean)
    // A stray quote, as in 27", is let pass; but one that opens a cell and is never closed would swallow other rows.
    if (cells.some((cell) => /^"[^"]*\n/.test(cell)))
      throw new InputError(`${where} ends a cell whose quote is not closed.`)
    if (cells.slice(columns.length).some(Boolean)) {
      throw new InputError(
        `${where} has more cells than the header. Put quotes around a cell that holds "${delimiter}".`,
      )
    }
    const filled = columns.map((column, index) => [column, cells[index]]).filter(([column, cell]) => column && cell)
    rows.push({ cells: Object.fromEntries(filled), where })
    if (rows.length > MAX_SAMPLES) checkCount(path, rows.length)
    return null
  }
  try {
    parse(text.slice(start), {
      delimiter,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      max_record_size: MAX_ROW_BYTES,
      on_record: keep,
    })
  } catch (error) {
    if (error instanceof InputError) throw error
    if (error instanceof CsvError && error.code === 'CSV_MAX_RECORD_SIZE')
      throw rowTooLarge(`${path}, line ${linesAbove + Number(error.lines)}`)
    throw new InputError(`${path} is not valid CSV; it may be cut short (${messageOf(error)}).`)
  }
  if (isLastShort && !text.endsWith('\n')) {
    throw new InputError(
      `${rows.at(-1)?.where} has fewer cells than the header and no line end: the file seems cut short.`,
    )
  }
  return { columns, rows, delimiter }
}

function findHeader(
  text: string,
  required: string[],
  path: string,
): { delimiter: string; columns: string[]; linesAbove: number; start: number } {
  let start = 0
  for (const [linesAbove, line] of text.split('\n', MAX_LINES_ABOVE_HEADER).entries()) {
    for (const delimiter of DELIMITERS) {
      const columns = headerCells(line, delimiter).map(fieldName)
      if (required.every((column) => columns.includes(column))) return { delimiter, columns, linesAbove, start }
    }
    start += line.length + 1
  }
  throw new InputError(`${path} has no header row with the columns ${required.join(' and ')}.`)
}

function headerCells(line: string, delimiter: string): string[] {
  try {
    return parse(line, { delimiter, relax_quotes: true, ltrim: true })[0] ?? []
  } catch {
    return []
  }
}

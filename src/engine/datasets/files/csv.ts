import { CsvError, parse } from 'csv-parse/sync'
import { InputError, messageOf } from '../../../core/errors.ts'
import { MAX_ROW_BYTES, readStart, readText, rowTooLarge } from './read.ts'
import type { Row } from './rows.ts'
import { likeliestHeader, MAX_LINES_ABOVE_HEADER, positionsAsHeader, Table } from './table.ts'

const DELIMITERS = [',', ';', '\t', '|']
const LONGEST_HEADER = 20_000

/** The header, which titles may precede, decides the delimiter. With `most`, only the file's start is read. */
export function readCsv(path: string, most?: number): Row[] {
  const text = (most ? readStart(path) : readText(path)).replace(/\r\n?/g, '\n')
  const { delimiter, cells: header, linesAbove, start } = findHeader(text)
  // Semicolons come from the countries that group thousands with a point.
  const table = new Table(path, header, delimiter === ';' ? null : '.')
  let isLastShort = false
  const keep = (record: string[], { lines }: { lines: number }): null => {
    const where = `${path}, line ${linesAbove + lines}`
    const cells = record.map((cell) => cell.trim())
    isLastShort = false
    if (!table.add(cells, where)) return null
    isLastShort = cells.length <= table.columns.findLastIndex(Boolean)
    // A stray quote, as in 27", is let pass; but one that opens a cell and is never closed would swallow other rows.
    if (cells.some((cell) => /^"[^"]*\n/.test(cell)))
      throw new InputError(`${where} ends a cell whose quote is not closed.`)
    if (cells.slice(header.length).some(Boolean)) {
      throw new InputError(
        `${where} has more cells than the header. Put quotes around a cell that holds "${delimiter}".`,
      )
    }
    if (table.rows.length === most) throw ENOUGH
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
    if (error === ENOUGH || (most && table.rows.length > 0)) return table.rows
    if (error instanceof CsvError && error.code === 'CSV_MAX_RECORD_SIZE')
      throw rowTooLarge(`${path}, line ${linesAbove + Number(error.lines)}`)
    throw new InputError(`${path} is not valid CSV; it may be cut short (${messageOf(error)}).`)
  }
  if (most) return table.rows.slice(0, -1)
  if (isLastShort && !text.endsWith('\n')) {
    throw new InputError(
      `${table.rows.at(-1)?.where} has fewer cells than the header and no line end: the file seems cut short.`,
    )
  }
  return table.rows
}

const ENOUGH = new Error('Enough rows were read.')

function findHeader(text: string): { delimiter: string; cells: string[]; linesAbove: number; start: number } {
  let next = 0
  const splits = text.split('\n', MAX_LINES_ABOVE_HEADER).flatMap((line, linesAbove) => {
    const start = next
    next += line.length + 1
    const shown = line.slice(0, LONGEST_HEADER)
    return DELIMITERS.map((delimiter) => ({ delimiter, cells: cellsOf(shown, delimiter), linesAbove, start }))
  })
  const header = likeliestHeader(splits)
  if (header) return header
  const first = splits.filter(({ cells }) => cells.length > 1)
  const { delimiter = ',', cells = [''] } =
    first.find((split) => split.delimiter === '\t') ??
    first.toSorted((a, b) => b.cells.length - a.cells.length)[0] ??
    {}
  return { delimiter, cells: positionsAsHeader(cells.length), linesAbove: 0, start: 0 }
}

function cellsOf(line: string, delimiter: string): string[] {
  if (!line.includes(delimiter)) return []
  try {
    return parse(line, { delimiter, relax_quotes: true, ltrim: true })[0] ?? []
  } catch {
    return []
  }
}

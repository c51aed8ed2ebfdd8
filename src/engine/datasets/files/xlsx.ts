import { strFromU8, unzipSync, zipSync } from 'fflate'
import readWorkbook from 'read-excel-file/node'
import { InputError, messageOf } from '../../../core/errors.ts'
import { formatCount } from '../../../core/format.ts'
import { checkSize, inspect, readBytes } from './read.ts'
import type { Row } from './rows.ts'
import { likeliestHeader, MAX_LINES_ABOVE_HEADER, positionsAsHeader, Table } from './table.ts'

const MAX_UNPACKED_BYTES = 200_000_000
/** Empty ones count too, since one far cell makes the library lay out all that lie before it. */
const MAX_CELLS = 10_000_000

/** The rows of each sheet that has any, by its name. */
export async function readXlsx(path: string): Promise<[name: string, rows: Row[]][]> {
  checkSize(path, inspect(path).size, MAX_UNPACKED_BYTES)
  const bytes = readBytes(path)
  try {
    const sheets = await readWorkbook(checkedCopy(bytes, path), { parseNumber: (text) => text })
    return sheets
      .map(({ sheet, data }): [string, Row[]] => [
        sheet,
        rowsOfSheet(data, sheets.length > 1 ? `${path}, ${sheet}` : path),
      ])
      .filter(([, rows]) => rows.length > 0)
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(
      `${path} is not a readable workbook; it may be cut short, or have a password (${messageOf(error)}).`,
    )
  }
}

/** The library gets the parts as they were unpacked here, where none can outgrow the size that it declares. */
function checkedCopy(bytes: Buffer, path: string): Buffer {
  const isRead = (name: string): boolean => /\.(xml|rels)$/i.test(name)
  let total = 0
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (isRead(name)) total += originalSize
      return false
    },
  })
  checkSize(`${path}, unpacked,`, total, MAX_UNPACKED_BYTES)
  const parts = unzipSync(bytes, { filter: ({ name }) => isRead(name) })
  const cells = Object.values(parts).reduce((sum, part) => sum + cellsSpanned(strFromU8(part)), 0)
  if (cells > MAX_CELLS)
    throw new InputError(
      `${path} spans ${formatCount(cells)} cells; the limit is ${formatCount(MAX_CELLS)}. Save its table as CSV.`,
    )
  return Buffer.from(zipSync(parts, { level: 0 }))
}

function cellsSpanned(xml: string): number {
  let [columns, rows] = [0, 0]
  for (const [, letters = '', row] of xml.matchAll(/\br=["']([A-Z]*)(\d+)["']/g)) {
    columns = Math.max(
      columns,
      [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0),
    )
    rows = Math.max(rows, Number(row))
  }
  return Math.max(columns, 1) * rows
}

function rowsOfSheet(data: unknown[][], place: string): Row[] {
  const textOf = (cell: unknown): string => (cell instanceof Date ? cell.toISOString() : String(cell ?? '').trim())
  const top = data.slice(0, MAX_LINES_ABOVE_HEADER).map((cells, at) => ({ cells: cells.map(textOf), at }))
  const header = likeliestHeader(top)
  const table = new Table(place, header?.cells ?? positionsAsHeader(data[0]?.length ?? 0), '.')
  for (const [at, cells] of data.entries())
    if (at > (header?.at ?? -1)) table.add(cells.map(textOf), `${place}, row ${at + 1}`)
  return table.rows
}

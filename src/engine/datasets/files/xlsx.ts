import { strFromU8, unzipSync, zipSync } from 'fflate'
import readWorkbook from 'read-excel-file/node'
import { InputError, messageOf } from '../../../core/errors.ts'
import { formatCount } from '../../../core/format.ts'
import { checkSize, inspect, PREVIEWED_BYTES, withBytes } from './read.ts'
import type { Row } from './rows.ts'
import { likeliestHeader, MAX_LINES_ABOVE_HEADER, positionsAsHeader, Table } from './table.ts'

const MAX_UNPACKED_BYTES = 200_000_000
/** Empty ones count too, since one far cell makes the library lay out all that lie before it. */
const MAX_CELLS = 10_000_000

const SHEET_START_BYTES = 1_000_000

type Parts = Record<string, Uint8Array>

export interface Workbook {
  /** Those that have any rows. */
  sheets: [name: string, rows: Row[]][]
  /** Some sheet has only its first rows. */
  isCut: boolean
}

export async function readXlsx(path: string, isPreview: boolean): Promise<Workbook> {
  checkSize(path, inspect(path).size, MAX_UNPACKED_BYTES)
  try {
    const parts = withBytes(path, (bytes) => unpackedParts(bytes, path))
    const total = Object.values(parts).reduce((sum, { length }) => sum + length, 0)
    const isCut = isPreview && total > PREVIEWED_BYTES && cutToStart(parts)
    checkCells(parts, path)
    // The library gets the parts as they were unpacked here, where none can outgrow the size that it declares.
    const read = await readWorkbook(Buffer.from(zipSync(parts, { level: 0 })), { parseNumber: (text) => text })
    const sheets = read
      .map(({ sheet, data }): [string, Row[]] => [
        sheet,
        rowsOfSheet(data, read.length > 1 ? `${path}, ${sheet}` : path),
      ])
      .filter(([, rows]) => rows.length > 0)
    return { sheets, isCut }
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(
      `${path} is not a readable workbook; it may be cut short, or have a password (${messageOf(error)}).`,
    )
  }
}

function unpackedParts(bytes: Buffer, path: string): Parts {
  const isRead = (name: string): boolean => /\.(xml|rels)$/i.test(name)
  let total = 0
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (isRead(name)) total += originalSize
      return false
    },
  })
  checkSize(`${path}, unpacked,`, total, MAX_UNPACKED_BYTES)
  return unzipSync(bytes, { filter: ({ name }) => isRead(name) })
}

/** Leaves each large sheet its first rows, and the shared texts up to the last that any row still uses. */
function cutToStart(parts: Parts): boolean {
  let [isCut, lastText] = [false, 0]
  for (const [name, part] of Object.entries(parts).filter(([name]) => /worksheets\/[^/]+$/.test(name))) {
    let xml = strFromU8(part.subarray(0, SHEET_START_BYTES))
    if (part.length > SHEET_START_BYTES) {
      const last = [...xml.matchAll(/<\/(\w+:|)row>/g)].at(-1)
      xml = last ? `${xml.slice(0, last.index)}${last[0]}</${last[1]}sheetData></${last[1]}worksheet>` : strFromU8(part)
      parts[name] = Buffer.from(xml)
      isCut ||= last !== undefined
    }
    for (const [, index] of xml.matchAll(/\bt=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d+)/g))
      lastText = Math.max(lastText, Number(index))
  }
  for (const [name, part] of Object.entries(parts).filter(([name]) => /sharedStrings\.xml$/.test(name))) {
    const xml = Buffer.from(part.buffer, part.byteOffset, part.length).toString()
    let index = 0
    for (const end of xml.matchAll(/<\/(\w+:|)si>/g)) {
      if (index++ < lastText) continue
      parts[name] = Buffer.from(`${xml.slice(0, end.index)}${end[0]}</${end[1]}sst>`)
      break
    }
  }
  return isCut
}

function checkCells(parts: Parts, path: string): void {
  const cells = Object.values(parts).reduce((sum, part) => sum + cellsSpanned(strFromU8(part)), 0)
  if (cells > MAX_CELLS)
    throw new InputError(
      `${path} spans ${formatCount(cells)} cells; the limit is ${formatCount(MAX_CELLS)}. Save its table as CSV.`,
    )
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

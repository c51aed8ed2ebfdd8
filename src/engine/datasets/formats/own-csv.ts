import { InputError } from '../../../core/errors.ts'
import { readTable, type TableRow } from '../files/csv.ts'
import { parseJson } from '../files/json.ts'
import type { Row } from '../files/rows.ts'
import { isExportedTable, rowOfExportedTable } from './own-exports.ts'

const BOX_COLUMNS = { bbox_xywh: ['x', 'y', 'w', 'h'], bbox_xyxy: ['x1', 'y1', 'x2', 'y2'] }
const NUMBER_COLUMNS = [...BOX_COLUMNS.bbox_xywh, ...BOX_COLUMNS.bbox_xyxy, 'width', 'height']
const JSON_COLUMNS = ['bbox_xywh', 'bbox_xyxy', 'segmentation']
/** What spreadsheets, pandas and R write for no value. */
const NO_NUMBER = /^(#?n\/?a|nan|null|none|-)$/i
const MAYBE_THOUSANDS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/

/** The rows of a CSV file, in the shape of the JSONL's. */
export function readOwnCsvRows(path: string): Row[] {
  const { columns, rows, delimiter } = readTable(path, ['image', 'expression'])
  if (isExportedTable(columns)) return rows.map((row) => rowOfExportedTable(row, 'labels'))
  for (const group of Object.values(BOX_COLUMNS)) {
    const absent = group.filter((column) => !columns.includes(column))
    if (absent.length === 0 || absent.length === group.length) continue
    throw new InputError(
      `${path} lacks the box column${absent.length > 1 ? 's' : ''} ${absent.join(', ')}. A box is x,y,w,h or x1,y1,x2,y2; width and height are the image's.`,
    )
  }
  const numbers = rows.flatMap(({ cells }) => NUMBER_COLUMNS.flatMap((column) => cells[column] ?? []))
  const proof = numbers.find((cell) => /^[-+]?\d*[.,]\d+$/.test(cell) && !MAYBE_THOUSANDS.test(cell))
  // Semicolons come from the countries that group thousands with a point.
  const decimalMark = proof?.replace(/[^.,]/g, '') ?? (delimiter === ';' ? null : '.')
  return rows.map((row) => ({ value: typed(row, decimalMark), where: row.where }))
}

function typed({ cells, where }: TableRow, decimalMark: string | null): Record<string, unknown> {
  const value: Record<string, unknown> = {}
  for (const [column, cell] of Object.entries(cells)) {
    const place = `${where}: "${column}"`
    if (JSON_COLUMNS.includes(column)) value[column] = parseJson(cell, place)
    else if (!NUMBER_COLUMNS.includes(column)) value[column] = cell
    else if (!NO_NUMBER.test(cell)) value[column] = numberIn(cell, decimalMark, place)
  }
  for (const [field, group] of Object.entries(BOX_COLUMNS)) {
    const empty = group.filter((column) => value[column] === undefined)
    if (empty.length === 0) value[field] = group.map((column) => value[column])
    else if (empty.length < group.length) throw new InputError(`${where}: the box lacks ${empty.join(', ')}.`)
    for (const column of group) delete value[column]
  }
  return value
}

function numberIn(cell: string, decimalMark: string | null, place: string): number {
  const written = cell.replace('\u2212', '-')
  if (MAYBE_THOUSANDS.test(written) && !(decimalMark && written.includes(decimalMark))) {
    throw new InputError(`${place} is ${cell}, which may be a decimal or thousands. Write numbers without separators.`)
  }
  const plain = written.replace(',', '.')
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain)) {
    throw new InputError(`${place} is "${cell.slice(0, 40)}", which is not a number of pixels.`)
  }
  return Number(plain)
}

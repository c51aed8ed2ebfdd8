import { extname } from 'node:path'
import { InputError } from '../../../core/errors.ts'
import { examples } from '../../../core/format.ts'
import { readCsv } from './csv.ts'
import { checkLines, isJsonLines, jsonLines, readJsonDocument, startOfJson } from './json.ts'
import { listsIn, noRowsAt, pairedListsIn, rowsOfCells, rowsOfColumns, rowsUnder } from './nested-rows.ts'
import { checkCount, inspect, PREVIEWED_BYTES, START_BYTES } from './read.ts'
import { type Row, rowsOf } from './rows.ts'
import { readPickle } from './torch.ts'

const CONTAINERS = {
  '.json': 'json',
  '.jsonl': 'json',
  '.ndjson': 'json',
  '.csv': 'csv',
  '.tsv': 'csv',
  '.xlsx': 'xlsx',
  '.parquet': 'parquet',
  '.xml': 'xml',
  '.p': 'pickle',
  '.pkl': 'pickle',
  '.pickle': 'pickle',
  '.pth': 'pickle',
} as const
export type Container = (typeof CONTAINERS)[keyof typeof CONTAINERS]
export const ENDINGS = Object.keys(CONTAINERS).join(', ')

/** Whatever format is named, these hold no text. */
const UNREAD = /\.(gz|tgz|tar|zip|bz2|xz|zst|7z|xls|ods|np[yz]|h5|arrow|feather)$/i

export function containerOf(path: string): Container | undefined {
  return (CONTAINERS as Record<string, Container>)[extname(path).toLowerCase()]
}

/** So many rows tell a layout, and stand for a large file in a preview. */
const HEAD_ROWS = 300

export interface RowList {
  /** As `rows` would name it. Empty for the file's own lines, items or document. */
  path: string
  head: Row[]
  /** Call it once. `columns` spares a parquet file the reading of the others. */
  all(columns?: readonly string[]): Iterable<Row> | AsyncIterable<Row>
  count?: number
}

export interface OpenFile {
  path: string
  container: Container
  /** Only its start was read, so `all` gives no more than `head`. */
  isPartial: boolean
  /** It is one object, and its first list has that as its only row. */
  isDocument: boolean
  /** Where its rows may be, the outer ones first. */
  lists(): RowList[]
  listAt(path: string): RowList
}

const listOf = (rows: Row[], path = ''): RowList => ({ path, head: rows.slice(0, HEAD_ROWS), all: () => rows })

function headOf(rows: Iterable<Row>): Row[] {
  const head: Row[] = []
  for (const row of rows) if (head.push(row) === HEAD_ROWS) break
  return head
}

export async function collect(rows: Iterable<Row> | AsyncIterable<Row>): Promise<Row[]> {
  if (Array.isArray(rows)) return rows
  const all: Row[] = []
  for await (const row of rows) all.push(row)
  return all
}

/** A preview reads only the start of a large file. */
export async function openFile(
  path: string,
  { usual, isPreview = false }: { usual?: Container | undefined; isPreview?: boolean | undefined },
): Promise<OpenFile> {
  const container = containerOf(path) ?? (UNREAD.test(path) ? undefined : usual)
  if (!container)
    throw new InputError(
      `${path} is none of ${ENDINGS}. Unpack an archive, save it as one of those, or name the format.`,
    )
  const isPartial = isPreview && inspect(path).size > PREVIEWED_BYTES
  const file = { path, container, isPartial }
  // A container's library is loaded only for its files, which saves the others time and memory.
  if (container === 'xlsx') {
    const { sheets, isCut } = await (await import('./xlsx.ts')).readXlsx(path, isPreview)
    const kept = (rows: Row[]): Row[] => (isCut ? rows.slice(0, HEAD_ROWS) : rows)
    return ofSheets(
      { ...file, isPartial: isCut },
      sheets.map(([name, rows]) => [name, kept(rows)]),
    )
  }
  if (container === 'csv') return ofRows(file, listOf(readCsv(path, isPartial ? HEAD_ROWS : undefined)))
  if (container === 'parquet') {
    const table = await (await import('./parquet.ts')).openParquet(path)
    // A row may hold an image.
    const head = await collect(
      table.rows({
        most: Math.min(HEAD_ROWS, Math.max(20, Math.floor((table.rowCount * START_BYTES) / inspect(path).size))),
      }),
    )
    const all = (columns?: readonly string[]): AsyncIterable<Row> => table.rows({ columns })
    return ofRows(file, isPartial ? listOf(head) : { path: '', head, all, count: table.rowCount })
  }
  if (container === 'json' && isJsonLines(path)) {
    if (!isPartial) checkLines(path)
    const head = headOf(jsonLines(path, START_BYTES))
    return ofRows(file, isPartial ? listOf(head) : { path: '', head, all: () => jsonLines(path) })
  }
  if (container === 'xml') return ofDocument(file, (await import('./xml.ts')).readXml(path, isPartial))
  if (container === 'json') return ofDocument(file, isPartial ? startOfJson(path) : readJsonDocument(path))
  const { value, isCut } = readPickle(path, isPartial)
  return ofDocument({ ...file, isPartial: isCut }, value)
}

function ofDocument(file: Facts, document: unknown): OpenFile {
  const { path, isPartial } = file
  const value = rowsOfCells(document) || (!isPartial && rowsOfColumns(document)) || document
  if (!Array.isArray(value)) return ofRows(file, listOf([{ value, where: path }]), true)
  checkCount(path, value.length)
  const head = rowsOf(value.slice(0, Math.min(HEAD_ROWS, value.length - Number(isPartial))), path)
  return ofRows(file, isPartial ? listOf(head) : { path: '', head, all: () => drained(value, path) })
}

/** It lets go of each item once that is read, so that a large list and its samples are never both in memory. */
function* drained(items: unknown[], path: string): Generator<Row> {
  for (const [index, value] of items.entries()) {
    items[index] = undefined
    yield { value, where: `${path}, row ${index + 1}` }
  }
}

type Facts = Pick<OpenFile, 'path' | 'container' | 'isPartial'>

function ofRows(file: Facts, base: RowList, isDocument = false): OpenFile {
  const [first] = base.head
  if (!first) throw new InputError(`${file.path} holds no rows.`)
  const listAt = (path: string): RowList => {
    if (!path) return base
    const head = headOf(
      (function* () {
        for (const row of base.head) yield* rowsUnder(row, path, isDocument)
      })(),
    )
    // The start of a document ends in the middle of a row.
    if (file.isPartial && isDocument && head.length > 1) head.pop()
    if (head.length === 0) throw noRowsAt(first, path)
    if (file.isPartial) return listOf(head, path)
    async function* all(): AsyncGenerator<Row> {
      let count = 0
      for await (const outer of base.all())
        for (const row of rowsUnder(outer, path, isDocument)) {
          checkCount(file.path, ++count)
          yield row
        }
    }
    return { path, head, all }
  }
  return {
    ...file,
    isDocument: isDocument || base.head.length === 1,
    listAt,
    lists: () => [base, ...[...listsIn(first), ...pairedListsIn(base.head)].map(listAt)],
  }
}

/** In a workbook, `rows` names a sheet. */
function ofSheets(file: Facts, sheets: [string, Row[]][]): OpenFile {
  if (sheets.length < 2) {
    const [name, rows = []] = sheets[0] ?? []
    const opened = ofRows(file, listOf(rows))
    return { ...opened, listAt: (path) => opened.listAt(path === name ? '' : path) }
  }
  const lists = sheets.map(([name, rows]) => listOf(rows, name))
  const listAt = (path: string): RowList => {
    const list = path ? lists.find((sheet) => sheet.path === path) : lists[0]
    if (list) return list
    throw new InputError(
      `${file.path} has no sheet "${path}". It has ${examples(
        sheets.map(([name]) => name),
        20,
      )}.`,
    )
  }
  return { ...file, isDocument: true, listAt, lists: () => lists }
}

import { InputError } from '../../../core/errors.ts'
import { isBranch, ownKey, partsOf, unpacked, valueAtPath, whatIsThere } from '../../../core/mapping/paths.ts'
import type { Row } from './rows.ts'

// Rows that lie inside other rows, or inside a document.

/** Stands for every key of an object. */
const EVERY = '*'

/** The rows that a path leads to. It goes into every item of a list on its way, and an object at its end is one row. */
export function* rowsUnder(row: Row, path: string, isRequired: boolean): Generator<Row> {
  if (path.includes(',') && !(isBranch(row.value) && path in row.value)) return yield* pairedRows(row, path, isRequired)
  let isFound = false
  function* descend(written: unknown, keys: string[], holder: Row, key: string | undefined): Generator<Row> {
    const value = unpacked(written)
    const [next, ...rest] = keys
    const place = { parent: holder, key, table: row.table }
    if (next === undefined && value !== undefined) isFound = true
    if (Array.isArray(value) && !/^\d+$/.test(next ?? '')) {
      for (const [index, item] of value.entries()) {
        const where = `${holder.where}, ${holder === row && isRequired ? 'row' : 'item'} ${index + 1}`
        const child = { ...place, value: item, where }
        yield* next === undefined ? [child] : descend(item, keys, child, key)
      }
    } else if (next === undefined) {
      if (value != null) yield { ...place, value, where: holder.where }
    } else if (next === EVERY && isBranch(value)) {
      for (const [name, item] of Object.entries(value)) {
        const child = { ...place, key: name, value: item, where: `${holder.where}, "${name.slice(0, 60)}"` }
        if (rest.length > 0 || (Array.isArray(item) && isBranch(item[0]))) yield* descend(item, rest, child, name)
        else {
          isFound = true
          yield isBranch(item) ? child : { ...child, value: { value: item } }
        }
      }
    } else if (isBranch(value) || Array.isArray(value)) {
      // A key may hold dots itself.
      const names = keys.map((_, at) => ownKey(value, keys.slice(0, at + 1).join('.')))
      const at = names.findLastIndex((name) => name !== undefined)
      if (at >= 0) yield* descend(Reflect.get(value, names[at] as string), keys.slice(at + 1), holder, key)
    }
  }
  yield* descend(row.value, path.split('.'), row, row.key)
  if (!isFound && isRequired) throw noRowsAt(row, path)
}

/** Lists that run side by side give a row for each position, with each item under its list's path. */
function* pairedRows(row: Row, path: string, isRequired: boolean): Generator<Row> {
  const parts = partsOf(path)
  const lists = parts.map((part) => unpacked(valueAtPath(row, part)))
  if (lists.every((list) => list == null) && !isRequired) return
  if (!lists.every(Array.isArray)) throw noRowsAt(row, path)
  const lengths = lists.map(({ length }) => length)
  if (new Set(lengths).size > 1)
    throw new InputError(
      `${row.where}: the lists ${parts.join(' and ')} have ${lengths.join(' and ')} items, so they cannot be paired.`,
    )
  for (const at of lists[0]?.keys() ?? []) {
    const value = Object.fromEntries(parts.map((part, column) => [part, lists[column]?.[at]]))
    yield { value, parent: row, table: row.table, where: `${row.where}, item ${at + 1}` }
  }
}

/** The path that pairs each row's boxes with its words, where all these rows have as many of the one as of the other. */
export function pairedListsIn(rows: readonly Row[]): string[] {
  const keysOf = (value: unknown): string[] => (isBranch(value) ? Object.keys(value).slice(0, KEYS_OPENED) : [])
  const [first] = rows as [Row]
  const columns = keysOf(first.value)
    .flatMap((key) => [key, ...keysOf(unpacked(valueAtPath(first, key))).map((inner) => `${key}.${inner}`)])
    .filter((path) => Array.isArray(unpacked(valueAtPath(first, path))))
    .map((path) => ({ path, lists: rows.map((row) => [unpacked(valueAtPath(row, path)) ?? []].flat()) }))
  const boxes = columns.find(
    ({ lists }) =>
      lists.some(({ length }) => length > 1) && lists.flat().every((item) => Array.isArray(item) && item.length === 4),
  )
  const beside = columns.filter(({ lists }) => lists.every(({ length }, row) => length === boxes?.lists[row]?.length))
  const hasWords = beside.some(({ lists }) => typeof lists.flat()[0] === 'string')
  return hasWords && beside.every(({ path }) => rows.every((row) => Array.isArray(unpacked(valueAtPath(row, path)))))
    ? [beside.map(({ path }) => path).join()]
    : []
}

export function noRowsAt(row: Row, path: string): InputError {
  return new InputError(`${row.where} has no rows at "${path}". ${whatIsThere(row, path)}`)
}

const [DEEPEST, MOST_LISTS, KEYS_OPENED, FEWEST_KEYED] = [5, 30, 30, 3]

/** Its keys are ids, and not names of fields, where all its values look alike. */
function isKeyed(object: Record<string, unknown>): boolean {
  const values = Object.values(object).slice(0, KEYS_OPENED)
  const shapeOf = (value: unknown): string =>
    Array.isArray(value) ? 'list' : isBranch(value) ? `${Object.keys(value).sort().slice(0, 1)}` : typeof value
  // Two lists of like rows are splits.
  const firstRows = values.map((value) =>
    Array.isArray(value) && isBranch(value[0]) ? Object.keys(value[0]).join() : '',
  )
  if (values.length === 2) return firstRows[0] !== '' && firstRows[0] === firstRows[1]
  return values.length >= FEWEST_KEYED && new Set(values.map(shapeOf)).size === 1 && typeof values[0] !== 'number'
}

/** The paths in a row that may hold rows, the outer ones first. */
export function listsIn({ value }: Row): string[] {
  const paths: string[] = []
  const queue = [{ value, keys: [] as string[] }]
  for (const { value: written, keys } of queue) {
    const found = keys.length === 1 ? unpacked(written) : written
    const inside = Array.isArray(found) ? found[0] : found
    if (paths.length >= MOST_LISTS || queue.length > 1000) break
    if (!isBranch(inside)) continue
    if (Array.isArray(found) && keys.length > 0) paths.push(keys.join('.'))
    const isMany = !Array.isArray(found) && isKeyed(inside)
    if (isMany) paths.push([...keys, EVERY].join('.'))
    if (keys.length >= DEEPEST) continue
    const entries = Object.entries(inside)
    if (isMany && entries.length > KEYS_OPENED) continue
    for (const [key, child] of entries.slice(0, 100))
      if (typeof child === 'object' || keys.length === 0) queue.push({ value: child, keys: [...keys, key] })
  }
  return paths
}

const MOST_COLUMNS = 100

/** The rows of a table whose header stands apart from its cells, as pandas and Weights & Biases write one. */
export function rowsOfCells(document: unknown): object[] | null {
  const { columns, data } = isBranch(document) ? document : {}
  if (!Array.isArray(columns) || !Array.isArray(data) || !data.every(Array.isArray) || columns.length > MOST_COLUMNS)
    return null
  return data.map((cells) => Object.fromEntries(columns.map((name, at) => [name, cells[at] ?? null])))
}

/** The rows of a table that is written by its columns, as pandas and `datasets` do. Null for any other document. */
export function rowsOfColumns(document: unknown): object[] | null {
  const entries = isBranch(document) ? Object.entries(document) : []
  if (entries.length < 2 || entries.length > MOST_COLUMNS) return null
  const isNumbered = (column: unknown): column is object =>
    isBranch(column) && Object.keys(column).every((key) => /^\d+$/.test(key))
  const columns = entries.map(([, column]): unknown[] =>
    Array.isArray(column) ? column : isNumbered(column) ? Object.values(column) : [],
  )
  const [first = []] = columns
  const isTable =
    first.length > 1 &&
    columns.every(({ length }) => length === first.length) &&
    columns.some(([cell]) => typeof cell === 'string')
  return isTable
    ? first.map((_, row) => Object.fromEntries(entries.map(([name], at) => [name, columns[at]?.[row]])))
    : null
}

import { fieldName } from '../answers/fields.ts'
import { parsePythonValue } from '../answers/python-json.ts'
import { examples, plural } from '../format.ts'
import { isRecord } from '../is-record.ts'

// A path is keys and list positions joined by dots. Paths joined by commas give a list, and by bars the first that is there.

/** A row, with the place that it was taken from. */
export interface Nested {
  value: unknown
  /** The row that holds its list, under the path `@parent`. */
  parent?: Nested | undefined
  /** Its name in an object of rows, under the path `@key`. */
  key?: string | undefined
}

export const [PARENT, KEY] = ['@parent', '@key']

/** A table has no nesting, so its cells hold JSON, or what Python prints. Any other value stays as it is. */
export function unpacked(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*(?:[[{]|\(np\.|(?:array|tensor)\()/.test(value)) return value
  try {
    return parsePythonValue(value)
  } catch {
    return value
  }
}

export function isBranch(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && !(value instanceof Uint8Array)
}

/** The key as the object spells it, in any letter case. */
export function ownKey(object: object, key: string): string | undefined {
  if (Object.hasOwn(object, key)) return key
  const plain = fieldName(key)
  return Object.keys(object).find((other) => fieldName(other) === plain)
}

function walk(start: unknown, keys: readonly string[], at: number): unknown {
  if (at === keys.length) return start
  const value = unpacked(start)
  if (Array.isArray(value)) {
    if (/^-?\d+$/.test(keys[at] as string)) return walk(value.at(Number(keys[at])), keys, at + 1)
    const each = value.map((item) => walk(item, keys, at)).filter((found) => found !== undefined)
    return each.length > 0 ? each : undefined
  }
  if (!isBranch(value)) return undefined
  // A key may hold dots itself, as in "ACC@0.5".
  for (let end = at + 1; end <= keys.length; end++) {
    const key = ownKey(value, end === at + 1 ? (keys[at] as string) : keys.slice(at, end).join('.'))
    const found = key === undefined ? undefined : walk(value[key], keys, end)
    if (found !== undefined) return found
  }
  return undefined
}

/** Undefined where the path leads nowhere. */
export function valueAtPath(row: Nested, path: string): unknown {
  const { value } = row
  if (isRecord(value) && Object.hasOwn(value, path)) return value[path]
  if (path.includes('|')) {
    const found = path.split('|').map((one) => valueAtPath(row, one.trim()))
    return found.find((one) => one != null) ?? (found.includes(null) ? null : undefined)
  }
  if (path.includes(',')) {
    const found = path.split(',').map((one) => valueAtPath(row, one.trim()))
    return found.includes(undefined) ? walk(value, [path], 0) : found
  }
  if (path === KEY) return row.key
  if (path.startsWith(`${PARENT}.`)) return row.parent && valueAtPath(row.parent, path.slice(PARENT.length + 1))
  return walk(value, path.split('.'), 0)
}

/** The plain paths in one that may join several. */
export function partsOf(path: string): string[] {
  return path.split(/[|,]/).map((part) => part.trim())
}

const SHOWN_LENGTH = 60

/** Short enough for a message or a cell. */
export function valueInBrief(value: unknown, length = SHOWN_LENGTH): string {
  if (value instanceof Uint8Array) return plural(value.length, 'byte')
  const text =
    JSON.stringify(value, (_, part) =>
      typeof part === 'number' && !Number.isInteger(part)
        ? Number(part.toPrecision(7))
        : part instanceof Uint8Array
          ? 'bytes'
          : typeof part === 'string' || Array.isArray(part)
            ? part.slice(0, length)
            : part,
    ) ?? 'nothing'
  return text.length > length ? `${text.slice(0, length)}…` : text
}

/** Says how far a path gets, and what is there. */
export function whatIsThere(row: Nested, path: string): string {
  const keys = (partsOf(path).find((part) => valueAtPath(row, part) === undefined) ?? path).split('.')
  let reached = keys.length - 1
  const at = (count: number): unknown =>
    count === 0
      ? row.value
      : count === 1 && keys[0] === PARENT
        ? row.parent?.value
        : valueAtPath(row, keys.slice(0, count).join('.'))
  while (reached > 0 && at(reached) === undefined) reached--
  const [found, name] = [unpacked(at(reached)), reached > 0 ? `"${keys.slice(0, reached).join('.')}"` : 'The row']
  if (Array.isArray(found)) return `${name} is a list of ${plural(found.length, 'item')}: ${valueInBrief(found)}.`
  if (!isBranch(found)) return `${name} is ${valueInBrief(found)}.`
  const names = Object.keys(found).map((key) => key.slice(0, SHOWN_LENGTH))
  return names.length > 0 ? `${name} has ${examples(names, 20)}.` : `${name} is empty.`
}

const [DEEPEST, MOST_PATHS, ITEMS_OPENED] = [8, 200, 3]
const isNumbers = (value: unknown): boolean =>
  Array.isArray(value) && value.every((item) => item === null || typeof item === 'number' || isNumbers(item))

const holdsRows = (value: unknown, depth = 0): boolean =>
  Array.isArray(value)
    ? isBranch(value[0])
    : isBranch(value) && (depth > DEEPEST || Object.values(value).some((child) => holdsRows(child, depth + 1)))

/** Each path that ends at a value in some row. A list of numbers is one value, and so is a mask. */
export function pathsIn(rows: readonly Nested[]): string[] {
  const paths = new Set<string>()
  const visit = (written: unknown, path: string, depth: number): void => {
    if (paths.size >= MOST_PATHS) return
    const value = unpacked(written)
    const opens =
      depth < DEEPEST && (isBranch(value) ? !('counts' in value) : Array.isArray(value) && !isNumbers(value))
    // A text that holds JSON may be a reply, so it is a value too.
    if (path && ((!opens && depth > 0) || value !== written)) paths.add(path)
    if (!opens && depth > 0) return
    const entries = Array.isArray(value)
      ? [...value.entries()].filter(([at]) => depth === 0 || at < ITEMS_OPENED)
      : Object.entries(isBranch(value) ? value : {})
    if (path && Array.isArray(value) && value.length > 1 && typeof value[0] === 'string') paths.add(path)
    for (const [key, child] of entries) visit(child, path ? `${path}.${key}` : `${key}`, depth + 1)
  }
  for (const { value } of rows) visit(value, '', 0)
  const [first] = rows
  if (first?.key !== undefined) paths.add(KEY)
  for (let [above, prefix] = [first?.parent, PARENT]; above; [above, prefix] = [above.parent, `${prefix}.${PARENT}`]) {
    const entries = Object.entries(isBranch(above.value) ? above.value : {})
    // In an object of rows, the other entries are the other rows.
    if (entries.some(([key]) => key === first?.key)) continue
    for (const [key, value] of entries) if (!holdsRows(value)) visit(value, `${prefix}.${key}`, DEEPEST - 1)
  }
  // One that is null in some rows may hold more in others.
  return [...paths].filter((path) => rows.some((row) => !isOpened(row, path, paths)))
}

function isOpened(row: Nested, path: string, paths: Set<string>): boolean {
  const value = valueAtPath(row, path)
  return (value == null || isBranch(value)) && [...paths].some((other) => other.startsWith(`${path}.`))
}

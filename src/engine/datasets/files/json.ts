import { JSONParser } from '@streamparser/json'
import { parsePythonJson, withoutPythonNumbers } from '../../../core/answers/python-json.ts'
import { InputError, messageOf } from '../../../core/errors.ts'
import {
  checkCount,
  decoderFor,
  inspect,
  linesOf,
  MAX_ROW_BYTES,
  readStart,
  readText,
  rowTooLarge,
  withBytes,
} from './read.ts'
import { type Row, rowsOf } from './rows.ts'

const [QUOTE, BACKSLASH, COMMA] = Buffer.from('"\\,')
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('[]{}')

export function parseJson(text: string, where: string): unknown {
  try {
    return parsePythonJson(text)
  } catch (error) {
    throw new InputError(`${where} is not valid JSON; it may be cut short (${messageOf(error)}).`)
  }
}

/** The comma or the closing bracket after the item that starts here. It looks no further than `limit`. */
function endOfItem(bytes: Buffer, start: number, limit = bytes.length): number {
  let [depth, isInString] = [0, false]
  for (let at = start; at < limit; at++) {
    const byte = bytes[at]
    if (byte === QUOTE) isInString = !isInString
    else if (isInString) at += Number(byte === BACKSLASH)
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT ? depth-- === 0 : byte === COMMA && depth === 0) return at
  }
  return limit
}

/** Measures a list's items without parsing them, which for a huge one would take minutes and gigabytes. */
function checkItemSizes(bytes: Buffer, path: string): void {
  for (let [start, row] = [bytes.indexOf('[') + 1, 1]; start < bytes.length; row++) {
    const end = endOfItem(bytes, start, Math.min(bytes.length, start + MAX_ROW_BYTES + 1))
    if (end - start > MAX_ROW_BYTES) throw rowTooLarge(`${path}, row ${row}`)
    checkCount(path, row - 1)
    start = end + 1
  }
}

/** A JSON object, with only some items of its list `key`. They are parsed one by one, so the others take no memory. */
export function readJsonKeeping(path: string, key: string, keeps: (item: unknown) => boolean): unknown {
  const opening = new RegExp(String.raw`^\s*"${key}"\s*:\s*\[`)
  const decode = decoderFor(path)
  return withBytes(path, (bytes) => {
    for (let start = bytes.indexOf('{') + 1; start < bytes.length; start = endOfItem(bytes, start) + 1) {
      const [found] = opening.exec(bytes.toString('latin1', start, start + 200)) ?? []
      if (!found) continue
      const kept: unknown[] = []
      let end = start + found.length - 1
      do {
        const from = end + 1
        end = endOfItem(bytes, from)
        const item = parseJson(decode(bytes.subarray(from, end)).trim() || 'null', path)
        if (keeps(item)) kept.push(item)
      } while (bytes[end] === COMMA)
      const rest = decode(bytes.subarray(0, start + found.length)) + decode(bytes.subarray(end))
      return { ...(parseJson(rest, path) as object), [key]: kept }
    }
    return parseJson(decode(bytes), path)
  })
}

/** By what the file holds, whatever its extension. */
export function isJsonLines(path: string): boolean {
  const [first, second] = linesOf(path)
  const text = first?.text ?? ''
  const isNamedLines = /\.(jsonl|ndjson)$/i.test(path)
  if (text.startsWith('[')) return isNamedLines && text.endsWith(']') && Boolean(second?.text.startsWith('['))
  if (!text.startsWith('{')) return true
  return first?.isCut ? isNamedLines : text.endsWith('}') && (second !== undefined || isNamedLines)
}

/** A pass without parsing, so that a file past the limits is refused quickly. */
export function checkLines(path: string): void {
  let count = 0
  for (const { number, isCut } of linesOf(path)) {
    checkCount(path, ++count)
    if (isCut) throw rowTooLarge(`${path}, line ${number}`)
  }
}

export function* jsonLines(path: string, mostBytes = Number.POSITIVE_INFINITY): Generator<Row> {
  let bytes = 0
  for (const { number, text, isCut } of linesOf(path)) {
    const where = `${path}, line ${number}`
    if (isCut) throw rowTooLarge(where)
    yield { value: parseJson(text, where), where }
    bytes += text.length
    if (bytes > mostBytes) return
  }
}

export function readJsonDocument(path: string): unknown {
  if (inspect(path).size > MAX_ROW_BYTES && /^\s*\[/.test(readStart(path, 1000)))
    withBytes(path, (bytes) => checkItemSizes(bytes, path))
  const text = readText(path).trim()
  return parseJson(areSeveral(text) ? `${asList(text)}]` : text, path)
}

/** Indented objects, written one after another. No JSON text has a brace at the start of a line before another opens. */
const BETWEEN_OBJECTS = /\n\}\s*\{/g
const areSeveral = (text: string): boolean => text.startsWith('{') && text.search(BETWEEN_OBJECTS) >= 0
const asList = (text: string): string => `[${text.replace(BETWEEN_OBJECTS, '\n},\n{')}`

/** As much of a document as its first megabytes hold. */
export function startOfJson(path: string): unknown {
  const parser = new JSONParser()
  let root: unknown
  parser.onValue = ({ value, parent, stack }) => {
    root ??= stack[1]?.value ?? parent ?? value
  }
  try {
    const text = withoutPythonNumbers(readStart(path))
    parser.write(areSeveral(text) ? asList(text) : text)
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(`${path} is not valid JSON (${messageOf(error)}).`)
  }
  return root
}

/** The lines of a JSON Lines file, the items of a JSON list, or a JSON object as one row. */
export function* jsonRows(path: string): Generator<Row> {
  if (isJsonLines(path)) {
    checkLines(path)
    return yield* jsonLines(path)
  }
  const value = readJsonDocument(path)
  if (Array.isArray(value)) checkCount(path, value.length)
  yield* Array.isArray(value) ? rowsOf(value, path) : [{ value, where: path }]
}

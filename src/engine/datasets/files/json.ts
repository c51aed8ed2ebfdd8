import { parsePythonJson } from '../../../core/answers/python-json.ts'
import { InputError, messageOf } from '../../../core/errors.ts'
import { checkCount, inspect, linesOf, MAX_ROW_BYTES, readBytes, readText, rowTooLarge } from './read.ts'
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

export function readJson(path: string): unknown {
  return parseJson(readText(path), path)
}

/** Measures a list's items without parsing them, which for a huge one would take minutes and gigabytes. */
function checkItemSizes(bytes: Buffer, path: string): void {
  let [depth, start, row, isInString] = [0, 0, 1, false]
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at]
    if (at - start > MAX_ROW_BYTES) throw rowTooLarge(`${path}, row ${row}`)
    if (byte === QUOTE) isInString = !isInString
    else if (isInString) at += Number(byte === BACKSLASH)
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--
    else if (byte === COMMA && depth === 1) [start, row] = [at, row + 1]
  }
}

/** The lines of a JSON Lines file, the items of a JSON list, or a JSON object as one row, whatever the extension. */
export function* jsonRows(path: string): Generator<Row> {
  const [first, second] = linesOf(path)
  const text = first?.text ?? ''
  const isNamedLines = /\.(jsonl|ndjson)$/i.test(path)
  const isLines = text.startsWith('{') && (first?.isCut ? isNamedLines : text.endsWith('}') && (second || isNamedLines))
  if (!isLines && /^[[{]/.test(text)) {
    if (text.startsWith('[') && inspect(path).size > MAX_ROW_BYTES) checkItemSizes(readBytes(path), path)
    const value = parseJson(readText(path).trim(), path)
    if (Array.isArray(value)) checkCount(path, value.length)
    yield* Array.isArray(value) ? rowsOf(value, path) : [{ value, where: path }]
    return
  }
  let count = 0
  for (const { number, isCut } of linesOf(path)) {
    checkCount(path, ++count)
    if (isCut) throw rowTooLarge(`${path}, line ${number}`)
  }
  for (const { number, text } of linesOf(path)) {
    const where = `${path}, line ${number}`
    yield { value: parseJson(text, where), where }
  }
}

export function readJsonRows(path: string): Row[] {
  return [...jsonRows(path)]
}

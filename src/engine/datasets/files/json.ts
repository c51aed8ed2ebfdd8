import { InputError, messageOf } from '../../../core/errors.ts'
import { checkCount, readText } from './read.ts'
import { type Row, rowsOf } from './rows.ts'

export function parseJson(text: string, where: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new InputError(`${where} is not valid JSON; it may be cut short (${messageOf(error)}).`)
  }
}

export function readJson(path: string): unknown {
  return parseJson(readText(path), path)
}

/** The lines of a JSON Lines file, the items of a JSON list, or a JSON object as one row, whatever the extension. */
export function readJsonRows(path: string): Row[] {
  const text = readText(path).trimEnd()
  const lineBreak = /\r\n?|\n/
  const [first = '', ...more] = text.trimStart().split(lineBreak, 2)
  const isLines = first.startsWith('{') && first.trimEnd().endsWith('}') && more.length > 0
  if (!isLines && /^[[{]/.test(first)) {
    const value = parseJson(text, path)
    if (Array.isArray(value)) checkCount(path, value.length)
    return Array.isArray(value) ? rowsOf(value, path) : [{ value, where: path }]
  }
  const lines = text.split(lineBreak)
  checkCount(path, lines.filter((line) => line.trim()).length)
  return lines.flatMap((line, index) => {
    const where = `${path}, line ${index + 1}`
    return line.trim() ? [{ value: parseJson(line.trim(), where), where }] : []
  })
}

import { XMLParser } from 'fast-xml-parser'
import { InputError, messageOf } from '../../../core/errors.ts'
import { checkSize, inspect, readText } from './read.ts'

/** Parsed, it takes about ten times as much. */
const MAX_XML_BYTES = 200_000_000

/** The root element. Attributes and children are its keys, a repeated child is a list, and all values are text. */
export function readXml(path: string): unknown {
  checkSize(path, inspect(path).size, MAX_XML_BYTES)
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    htmlEntities: true,
    ignoreDeclaration: true,
    ignorePiTags: true,
  })
  const text = readText(path).trimStart()
  try {
    return Object.values(parser.parse(text, true))[0]
  } catch (error) {
    throw new InputError(`${path} is not valid XML; it may be cut short (${messageOf(error)}).`)
  }
}

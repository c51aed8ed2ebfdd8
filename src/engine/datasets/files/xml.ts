import { XMLParser } from 'fast-xml-parser'
import { InputError, messageOf } from '../../../core/errors.ts'
import { checkSize, inspect, readStart, readText } from './read.ts'

/** Parsed, it takes about ten times as much. */
const MAX_XML_BYTES = 200_000_000

const START_BYTES = 1_000_000

/** Up to a tag. The parser closes what is then still open. */
function startOf(path: string): string {
  const text = readStart(path, START_BYTES)
  const cut = text.slice(0, text.lastIndexOf('<'))
  const open = [
    ['<![CDATA[', ']]>'],
    ['<!--', '-->'],
  ].find(([start = '', end = '']) => cut.lastIndexOf(start) > cut.lastIndexOf(end))
  return open ? cut.slice(0, cut.lastIndexOf(open[0] as string)) : cut
}

/** The root element. Attributes and children are its keys, a repeated child is a list, and all values are text. */
export function readXml(path: string, isStartEnough: boolean): unknown {
  checkSize(path, inspect(path).size, MAX_XML_BYTES)
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    htmlEntities: true,
    ignoreDeclaration: true,
    ignorePiTags: true,
  })
  const text = (isStartEnough ? startOf(path) : readText(path)).trimStart()
  try {
    return Object.values(parser.parse(text, !isStartEnough))[0]
  } catch (error) {
    throw new InputError(`${path} is not valid XML; it may be cut short (${messageOf(error)}).`)
  }
}

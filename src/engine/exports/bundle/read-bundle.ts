import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { InputError, messageOf } from '../../../core/errors.ts'
import { isRecord } from '../../../core/is-record.ts'
import { parseJson } from '../../datasets/files/json.ts'
import { inspect } from '../../datasets/files/read.ts'
import { parseRow, type Row } from '../../datasets/files/rows.ts'
import { BUNDLE_FORMAT, BUNDLE_VERSION, type Header, headerSchema } from './format.ts'

const MAX_LINE_LENGTH = 70_000_000
/** Real traces pack about tenfold. Far beyond that, a small file would fill the disk. */
const MAX_EXPANSION = 200

/** The lines of a bundle. Gzip's checksum reveals a file that was cut short or damaged. */
export async function* bundleRows(path: string, onShare: (read: number) => void): AsyncGenerator<Row> {
  const { size } = inspect(path)
  const file = createReadStream(path)
  const text = pipeline(file, createGunzip(), () => {}).setEncoding('utf8')
  let pending = ''
  let unpacked = 0
  let number = 0
  try {
    for await (const chunk of text as AsyncIterable<string>) {
      unpacked += chunk.length
      if (pending.length > MAX_LINE_LENGTH || unpacked > MAX_LINE_LENGTH + size * MAX_EXPANSION) {
        throw new InputError(`${path} unpacks to more than the limit for a shared run.`)
      }
      const [first = '', ...rest] = chunk.split('\n')
      const lines = [pending + first, ...rest]
      pending = lines.pop() ?? ''
      for (const line of lines) {
        const where = `${path}, line ${++number}`
        yield { value: parseJson(line, where), where }
      }
      onShare(file.bytesRead / size)
    }
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(`${path} is not a whole .groundscope file; it may be cut short (${messageOf(error)}).`)
  }
  if (pending) throw new InputError(`${path} is cut short in line ${number + 1}.`)
}

export function parseHeader(row: Row): Header {
  const { format, version } = isRecord(row.value) ? row.value : {}
  if (format !== BUNDLE_FORMAT) throw new InputError(`${row.where}: this is not a run that Groundscope exported.`)
  if (typeof version === 'number' && version > BUNDLE_VERSION) {
    throw new InputError(`${row.where}: a newer Groundscope wrote this file (version ${version}). Update Groundscope.`)
  }
  return parseRow(headerSchema, row)
}

import { closeSync, openSync, readFileSync, readSync, type Stats, statSync } from 'node:fs'
import { InputError, messageOf } from '../../../core/errors.ts'
import { formatCount } from '../../../core/format.ts'

/** Of a file that is read whole. V8 holds no string much longer. */
export const MAX_FILE_BYTES = 500_000_000
export const MAX_SAMPLES = 1_000_000
export const MAX_ROW_BYTES = 10_000_000
export const MAX_TEXT_LENGTH = 2000

export function inspect(path: string): Stats {
  try {
    return statSync(path)
  } catch (error) {
    const absent = (error as NodeJS.ErrnoException).code === 'ENOENT'
    throw new InputError(absent ? `${path} does not exist.` : `Cannot read ${path}: ${messageOf(error)}`)
  }
}

export function checkSize(path: string, bytes: number, limit = MAX_FILE_BYTES): void {
  if (bytes <= limit) return
  const megabytes = (count: number): string => `${formatCount(Math.ceil(count / 1e6))} MB`
  throw new InputError(`${path} holds ${megabytes(bytes)}; the limit is ${megabytes(limit)}. Split it.`)
}

export function checkCount(path: string, count: number): void {
  if (count > MAX_SAMPLES)
    throw new InputError(`${path} is past the limit of ${formatCount(MAX_SAMPLES)} rows. Split it.`)
}

function opened<Value>(path: string, open: () => Value): Value {
  const stats = inspect(path)
  if (!stats.isFile()) throw new InputError(`${path} is not a file.`)
  if (stats.size === 0) throw new InputError(`${path} is empty.`)
  checkSize(path, stats.size)
  try {
    return open()
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`)
  }
}

/** The bytes are freed at once afterwards, so that they are not held beside what was made of them. */
export function withBytes<Value>(path: string, read: (bytes: Buffer) => Value): Value {
  const bytes = opened(path, () => readFileSync(path))
  const value = read(bytes)
  // Small files share a pool.
  if (bytes.length > Buffer.poolSize) bytes.buffer.transfer(0)
  return value
}

export function decoderFor(path: string): (bytes: Uint8Array, stream?: boolean) => string {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  return (bytes, stream = false) => {
    try {
      return decoder.decode(bytes, { stream })
    } catch {
      throw new InputError(`${path} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet: "CSV UTF-8").`)
    }
  }
}

export function readText(path: string): string {
  return withBytes(path, decoderFor(path))
}

/** A smaller file is previewed whole. */
export const PREVIEWED_BYTES = 10_000_000
export const START_BYTES = 4_000_000

/** The first megabytes, which may end anywhere. */
export function readStart(path: string, bytes = START_BYTES): string {
  const [file, start] = [opened(path, () => openSync(path, 'r')), Buffer.alloc(bytes)]
  try {
    return decoderFor(path)(start.subarray(0, readSync(file, start)), true)
  } finally {
    closeSync(file)
  }
}

const CHUNK_BYTES = 64 * 1024

/** The lines that hold anything, trimmed, without holding the file. One past the limit is cut, and is the last. */
export function* linesOf(path: string): Generator<{ number: number; text: string; isCut?: true }> {
  const file = opened(path, () => openSync(path, 'r'))
  const [chunk, decode] = [Buffer.alloc(CHUNK_BYTES), decoderFor(path)]
  try {
    for (let number = 1, rest = '', size = 1, wasCr = false; size > 0; ) {
      size = readSync(file, chunk)
      const text = size > 0 ? decode(chunk.subarray(0, size), true) : `${decode(new Uint8Array())}\n\n`
      // A CRLF may fall between two chunks.
      const pieces = (wasCr ? text.replace(/^\n/, '') : text).split(/\r\n?|\n/)
      wasCr = text.endsWith('\r')
      for (const [index, piece] of pieces.entries()) {
        rest += piece
        if (rest.length > MAX_ROW_BYTES) return yield { number, text: rest.trimStart(), isCut: true }
        if (index === pieces.length - 1) break
        if (rest.trim()) yield { number, text: rest.trim() }
        rest = ''
        number++
      }
    }
  } finally {
    closeSync(file)
  }
}

export function rowTooLarge(where: string): InputError {
  return new InputError(`${where} is past the limit of ${MAX_ROW_BYTES / 1e6} MB for one row.`)
}

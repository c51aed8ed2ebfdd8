import { readFileSync, type Stats, statSync } from 'node:fs'
import { InputError, messageOf } from '../../../core/errors.ts'
import { formatCount } from '../../../core/format.ts'

/** Of a file that is read whole. V8 holds no string much longer. */
export const MAX_FILE_BYTES = 500_000_000
export const MAX_SAMPLES = 1_000_000
/** Of one sample or one answer. */
export const MAX_BOXES = 100
export const MAX_TEXT_LENGTH = 2000

export function inspect(path: string): Stats {
  try {
    return statSync(path)
  } catch (error) {
    const absent = (error as NodeJS.ErrnoException).code === 'ENOENT'
    throw new InputError(absent ? `${path} does not exist.` : `Cannot read ${path}: ${messageOf(error)}`)
  }
}

export function checkSize(path: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return
  const megabytes = (count: number): string => `${formatCount(Math.ceil(count / 1e6))} MB`
  throw new InputError(`${path} holds ${megabytes(bytes)}; the limit is ${megabytes(MAX_FILE_BYTES)}. Split it.`)
}

export function checkCount(path: string, count: number): void {
  if (count > MAX_SAMPLES)
    throw new InputError(`${path} is past the limit of ${formatCount(MAX_SAMPLES)} rows. Split it.`)
}

export function readBytes(path: string): Buffer {
  const stats = inspect(path)
  if (!stats.isFile()) throw new InputError(`${path} is not a file.`)
  if (stats.size === 0) throw new InputError(`${path} is empty.`)
  checkSize(path, stats.size)
  try {
    return readFileSync(path)
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`)
  }
}

export function readText(path: string): string {
  const bytes = readBytes(path)
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new InputError(`${path} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet: "CSV UTF-8").`)
  }
}

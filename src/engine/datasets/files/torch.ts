import { unzipSync } from 'fflate'
import { InputError, messageOf } from '../../../core/errors.ts'
import { formatCount } from '../../../core/format.ts'
import { PickleReader } from './pickle.ts'
import { checkSize, START_BYTES, withBytes } from './read.ts'

const LEGACY_MAGIC = Number(0x1950a86a20f9469cfc6cn)

interface Unpickled {
  value: unknown
  /** It holds only the first rows. */
  isCut: boolean
}

/** The plain data that `torch.save` wrote, in either of its containers. */
export function readTorchFile(path: string, isStartEnough = false): Unpickled {
  return withBytes(path, (bytes) => {
    const isZip = bytes.toString('latin1', 0, 2) === 'PK'
    const pickles = new PickleReader(isZip ? pickleInZip(bytes, path) : bytes, path)
    const next = (): unknown => pickles.read(isStartEnough ? START_BYTES : undefined)
    const first = next()
    // The legacy container's version and the writer's system come before the data.
    const value = first === LEGACY_MAGIC ? [next(), next(), next()][2] : first
    return { value, isCut: pickles.isCut }
  })
}

const [MAX_VALUES, MAX_DEPTH] = [30_000_000, 100]

/** A pickle can hold one list many times, or inside itself, so a small file could stand for endless rows. */
export function readPickle(path: string, isStartEnough: boolean): Unpickled {
  const read = readTorchFile(path, isStartEnough)
  let count = 0
  const visit = (value: object, depth: number): void => {
    const children = Array.isArray(value) ? value : Object.values(value)
    count += children.length
    if (count > MAX_VALUES || depth > MAX_DEPTH)
      throw new InputError(
        `${path} is past the limit of ${formatCount(MAX_VALUES)} values, or ${MAX_DEPTH} levels of them.`,
      )
    for (const child of children) if (typeof child === 'object' && child) visit(child, depth + 1)
  }
  if (typeof read.value === 'object' && read.value) visit(read.value, 0)
  return read
}

function pickleInZip(bytes: Buffer, path: string): Buffer {
  try {
    let found = false
    const [pickle] = Object.values(
      unzipSync(bytes, {
        filter({ name, originalSize }) {
          if (found || !/(^|\/)data\.pkl$/.test(name)) return false
          checkSize(`${path}, unpacked,`, originalSize)
          found = true
          return true
        },
      }),
    )
    if (pickle) return Buffer.from(pickle.buffer, pickle.byteOffset, pickle.length)
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(`${path} is a damaged zip file; it may be cut short (${messageOf(error)}).`)
  }
  throw new InputError(`${path} is a zip file that PyTorch did not write. Unpack it and import its folder.`)
}

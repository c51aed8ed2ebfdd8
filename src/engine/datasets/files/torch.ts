import { unzipSync } from 'fflate'
import { InputError, messageOf } from '../../../core/errors.ts'
import { PickleReader } from './pickle.ts'
import { checkSize, readBytes } from './read.ts'

const LEGACY_MAGIC = Number(0x1950a86a20f9469cfc6cn)

/** The plain data that `torch.save` wrote, in either of its containers. */
export function readTorchFile(path: string): unknown {
  const bytes = readBytes(path)
  if (bytes.toString('latin1', 0, 2) === 'PK') return new PickleReader(pickleInZip(bytes, path), path).read()
  const pickles = new PickleReader(bytes, path)
  const first = pickles.read()
  if (first !== LEGACY_MAGIC) return first
  pickles.read() // the container's version
  pickles.read() // the writer's system
  return pickles.read()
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

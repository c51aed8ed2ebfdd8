// The few callables through which a pickle holds NumPy's numbers and Python's dictionaries. They are read as data, and nothing is run.

const CALLABLES =
  /^(numpy\._?core\.multiarray\.(_reconstruct|scalar)|numpy\.(ndarray|dtype)|_codecs\.encode|collections\.(OrderedDict|defaultdict)|(builtins|__builtin__)\.(list|dict))$/

export class NumpyCallable {
  readonly name: string

  constructor(name: string) {
    this.name = name
  }

  static named(path: string): NumpyCallable | undefined {
    return CALLABLES.test(path) ? new NumpyCallable(path.slice(path.lastIndexOf('.') + 1)) : undefined
  }
}

class Dtype {
  readonly code: unknown
  isBigEndian = false

  constructor(code: unknown) {
    this.code = code
  }
}

const READERS: Record<string, (view: DataView, at: number, isLittleEndian: boolean) => number | bigint> = {
  f4: (view, ...rest) => view.getFloat32(...rest),
  f8: (view, ...rest) => view.getFloat64(...rest),
  i2: (view, ...rest) => view.getInt16(...rest),
  i4: (view, ...rest) => view.getInt32(...rest),
  i8: (view, ...rest) => view.getBigInt64(...rest),
}
const MOST_BYTES = 4096

function numbersIn(dtype: unknown, bytes: Buffer): number[] | undefined {
  if (!(dtype instanceof Dtype) || typeof dtype.code !== 'string' || !Object.hasOwn(READERS, dtype.code))
    return undefined
  const [read, width] = [READERS[dtype.code], Number(dtype.code[1])]
  if (!read || bytes.length % width !== 0 || bytes.length > MOST_BYTES) return undefined
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  return Array.from({ length: bytes.length / width }, (_, at) => Number(read(view, at * width, !dtype.isBigEndian)))
}

/** `lastBytes` are those of the last byte string, which the reader has turned into text. Undefined for anything else. */
export function reduce(callable: unknown, parameters: unknown, lastBytes: Buffer): unknown {
  if (!(callable instanceof NumpyCallable) || !Array.isArray(parameters)) return undefined
  const [first, second] = parameters
  if (callable.name === 'encode') return typeof first === 'string' ? Buffer.from(first, 'latin1') : undefined
  // Their entries follow. Python 2 gave an ordered one's as a parameter, which is refused.
  if (callable.name === 'defaultdict' || (callable.name === 'OrderedDict' && first === undefined)) return {}
  if (callable.name === 'dtype') return new Dtype(first)
  if (callable.name === 'scalar') return numbersIn(first, Buffer.isBuffer(second) ? second : lastBytes)?.[0]
  return callable.name === '_reconstruct' ? [] : undefined
}

/** Gives a type its byte order, or an array its numbers, as a flat list. Says whether it could. */
export function build(target: unknown, state: unknown, lastBytes: Buffer): boolean {
  if (!Array.isArray(state)) return false
  if (target instanceof Dtype) {
    target.isBigEndian = state[1] === '>'
    return true
  }
  const numbers = numbersIn(state[2], Buffer.isBuffer(state[4]) ? state[4] : lastBytes)
  if (!Array.isArray(target) || !numbers) return false
  target.push(...numbers)
  return true
}

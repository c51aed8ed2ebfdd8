/** As much of the wire format as it takes to rearrange an ONNX file without decoding its weights. */

const [VARINT, FIXED64, BYTES, FIXED32] = [0, 1, 2, 5]

export interface Field {
  number: number
  /** Of a varint. */
  value: number
  /** Of a string or a nested message. */
  body: Buffer
  /** With its tag, ready to be written again. */
  encoded: Buffer
}

export function fieldsOf(message: Buffer): Field[] {
  let at = 0
  function varint(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = message.readUInt8(at++)
      value += (byte & 127) * scale
      if (byte < 128) return value
    }
  }
  const fields: Field[] = []
  while (at < message.length) {
    const start = at
    const tag = varint()
    const kind = tag & 7
    const value = kind === VARINT || kind === BYTES ? varint() : 0
    const length = { [VARINT]: 0, [FIXED64]: 8, [BYTES]: value, [FIXED32]: 4 }[kind]
    if (length === undefined || tag < 8 || at + length > message.length)
      throw new Error('it is cut off, or is not ONNX')
    const body = message.subarray(at, at + length)
    at += length
    fields.push({ number: Math.floor(tag / 8), value, body, encoded: message.subarray(start, at) })
  }
  return fields
}

/** The fields at the end of a path of field numbers through nested messages. */
export function select(message: Buffer, number: number, ...deeper: number[]): Field[] {
  const [next, ...rest] = deeper
  const found = fieldsOf(message).filter((field) => field.number === number)
  return next === undefined ? found : found.flatMap(({ body }) => select(body, next, ...rest))
}

/** The strings at the end of such a path, but for empty ones. */
export function strings(message: Buffer, number: number, ...deeper: number[]): string[] {
  return select(message, number, ...deeper)
    .map(({ body }) => body.toString())
    .filter(Boolean)
}

export function encodeFloat(number: number, value: number): Buffer {
  return Buffer.from([...varintOf(number * 8 + FIXED32), ...new Uint8Array(Float32Array.of(value).buffer)])
}

export function encodeNumber(number: number, value: number): Buffer {
  return Buffer.from([...varintOf(number * 8 + VARINT), ...varintOf(value)])
}

/** A string or a nested message, in pieces, so that weights are copied once only. */
export function encodeBytes(number: number, pieces: Buffer[]): Buffer[] {
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0)
  return [Buffer.from([...varintOf(number * 8 + BYTES), ...varintOf(length)]), ...pieces]
}

export function encodeString(number: number, text: string): Buffer[] {
  return encodeBytes(number, [Buffer.from(text)])
}

function varintOf(value: number | bigint): number[] {
  const bits = BigInt.asUintN(64, BigInt(value))
  return bits < 128n ? [Number(bits)] : [128 + Number(bits % 128n), ...varintOf(bits / 128n)]
}

import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'

// Boxes and scores are nine tenths of a trace or a call, and SQL never reads them. So they leave its JSON, and are
// packed beside it without loss. Stored rows depend on this format.

/** Stands in the JSON for the next double. As text, a double takes 18 bytes that hardly compress. */
const FRACTION = 0.5
/** No JSON text holds this byte. */
const SEPARATOR = 0
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 4, [constants.BROTLI_PARAM_LGWIN]: 17 } }

export type Packed = [json: string, packed: Buffer | null]

/** `left` names the fields to pack, each with what stays in the JSON in its place. */
export function pack<Value extends object>(value: Value, left: { [Name in keyof Value]?: unknown }): Packed {
  const bulk = Object.entries(value).filter(([name, field]) => Object.hasOwn(left, name) && isBulky(field))
  if (bulk.length === 0) return [JSON.stringify(value), null]
  const stubs = bulk.map(([name]) => [name, left[name as keyof Value]])
  return [JSON.stringify({ ...value, ...Object.fromEntries(stubs) }), encode(Object.fromEntries(bulk))]
}

/** What `JSON.parse(JSON.stringify(value))` would have given. */
export function unpack(...[json, packed]: Packed): unknown {
  return Object.assign(JSON.parse(json), packed && decode(packed))
}

function isBulky(field: unknown): boolean {
  return Array.isArray(field) ? field.length > 0 : field != null
}

/** Brotli of the JSON, the separator and the little-endian doubles. */
function encode(value: object): Buffer {
  const fractions: number[] = []
  const json = JSON.stringify(value, (_, item) => {
    if (!Number.isFinite(item) || Number.isInteger(item)) return item
    fractions.push(item)
    return FRACTION
  })
  const doubles = Buffer.alloc(8 * fractions.length)
  for (const [at, fraction] of fractions.entries()) doubles.writeDoubleLE(fraction, 8 * at)
  return brotliCompressSync(Buffer.concat([Buffer.from(json), Buffer.of(SEPARATOR), doubles]), BROTLI)
}

function decode(packed: Buffer): object {
  const bytes = brotliDecompressSync(packed)
  const end = bytes.indexOf(SEPARATOR)
  let next = 0
  // A reviver would take several times as long.
  function fill(holder: Record<string, unknown>): object {
    for (const name of Object.keys(holder)) {
      const item = holder[name]
      if (item === FRACTION) holder[name] = bytes.readDoubleLE(end + 1 + 8 * next++)
      else if (typeof item === 'object' && item !== null) fill(item as Record<string, unknown>)
    }
    return holder
  }
  return fill(JSON.parse(bytes.toString('utf8', 0, end)))
}

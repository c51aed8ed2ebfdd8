import { InputError } from '../../../core/errors.ts'
import { formatCount } from '../../../core/format.ts'
import { isRecord } from '../../../core/is-record.ts'
import { build, NumpyCallable, reduce } from './numpy.ts'

/** Several times what RefCOCO's largest pickle needs. It bounds the memory that a file can claim. */
const MAX_OPERATIONS = 30_000_000
const STRING_ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' }

/**
 * Reads Python pickles of protocols 0 to 5 as data. Tuples and sets become arrays, and bytes become text.
 * NumPy's small arrays become lists, and every other import or call is refused.
 */
export class PickleReader {
  /** The last read stopped early. */
  isCut = false
  readonly #bytes: Buffer
  readonly #path: string
  #at = 0
  #stack: unknown[] = []
  #marks: number[] = []
  #memo: unknown[] = []
  #lastText = 0
  #lastTextEnd = 0

  constructor(bytes: Buffer, path: string) {
    this.#bytes = bytes
    this.#path = path
  }

  /** The next pickle: PyTorch writes several in a row. Past `enough` bytes, it stops after a whole row if it can. */
  read(enough = Number.POSITIVE_INFINITY): unknown {
    for (let count = 0; count < MAX_OPERATIONS; count++) {
      const opcode = String.fromCharCode(this.#unsigned(1))
      if (opcode === '.') {
        const value = this.#pop()
        this.#stack = []
        this.#marks = []
        this.#memo = []
        return value
      }
      if (!this.#rearrange(opcode)) this.#stack.push(this.#value(opcode))
      const start = this.#at > enough && 'aesu'.includes(opcode) && this.#soFar()
      if (start) {
        this.isCut = true
        return start
      }
    }
    throw new InputError(`${this.#path} is past the limit of ${formatCount(MAX_OPERATIONS)} pickle operations.`)
  }

  /** The document, with the rows that are on top of the stack. Undefined unless only dictionaries plainly hold them. */
  #soFar(): unknown {
    const stack = this.#stack
    const top = this.#top() as object
    const [first, second] = Array.isArray(top) ? top : Object.values(top)
    if (typeof first !== 'object' || typeof second !== 'object') return undefined
    const holders: { at: number; end: number }[] = []
    let mark = this.#marks.length - 1
    for (let at = stack.length - 1; at > 0; at = holders.at(-1)?.at ?? 0) {
      const batch = this.#marks[mark--]
      // A dictionary of one entry is filled without a mark, so an empty one before the key may or may not be the holder.
      const before = stack[at - 2]
      if (batch !== undefined && batch < at - 1 && isRecord(before) && Object.keys(before).length === 0)
        return undefined
      const pairs = batch ?? at - 1
      if (!isRecord(stack[pairs - 1]) || (at - pairs) % 2 !== 1) return undefined
      holders.push({ at: pairs - 1, end: at + 1 })
    }
    for (const { at, end } of holders) this.#fill(stack[at], stack.slice(at + 1, end))
    return stack[0]
  }

  /** Runs an opcode that makes no new value, and says whether it was one. */
  // biome-ignore format: a table of opcodes reads best one to a line
  #rearrange(opcode: string): boolean {
    switch (opcode) {
      case '\x80': if (this.#unsigned(1) > 5) throw this.#damaged(); break // PROTO
      case '\x95': this.#skip(8); break // FRAME
      case '\x98': break // READONLY_BUFFER
      case '(': this.#marks.push(this.#stack.length); break
      case '0': this.#pop(); break
      case '1': this.#popToMark(); break
      case 'p': this.#memo[this.#lineNumber()] = this.#top(); break
      case 'q': this.#memo[this.#unsigned(1)] = this.#top(); break
      case 'r': this.#memo[this.#unsigned(4)] = this.#top(); break
      case '\x94': this.#memo.push(this.#top()); break
      case 'a': this.#append([this.#pop()]); break
      case 'e': case '\x90': this.#append(this.#popToMark()); break
      case 's': { const pair = this.#popSome(2); this.#fill(this.#top(), pair); break }
      case 'u': { const pairs = this.#popToMark(); this.#fill(this.#top(), pairs); break }
      case 'b': { const state = this.#pop(); if (!build(this.#top(), state, this.#lastBytes())) throw this.#refusal([]); break }
      default: return false
    }
    return true
  }

  // biome-ignore format: a table of opcodes reads best one to a line
  #value(opcode: string): unknown {
    switch (opcode) {
      case 'N': return null
      case '\x88': return true
      case '\x89': return false
      case 'I': { const line = this.#line(); return line === '00' || line === '01' ? line === '01' : Number(line) }
      case 'L': return Number(this.#line().replace(/L$/, ''))
      case 'F': return Number(this.#line())
      case 'K': return this.#unsigned(1)
      case 'M': return this.#unsigned(2)
      case 'J': return this.#bytes.readInt32LE(this.#skip(4))
      case 'G': return this.#bytes.readDoubleBE(this.#skip(8))
      case '\x8a': return this.#long(this.#unsigned(1))
      case '\x8b': return this.#long(this.#unsigned(4))
      case 'V': return unescapeUnicode(this.#line())
      case 'S': return unquote(this.#line())
      case 'U': case 'C': case '\x8c': return this.#text(this.#unsigned(1))
      case 'T': case 'B': case 'X': return this.#text(this.#unsigned(4))
      case '\x8d': case '\x8e': case '\x96': return this.#text(Number(this.#bytes.readBigUInt64LE(this.#skip(8))))
      case ']': case ')': case '\x8f': return []
      case 'l': case 't': case '\x91': return this.#popToMark()
      case '\x85': return this.#popSome(1)
      case '\x86': return this.#popSome(2)
      case '\x87': return this.#popSome(3)
      case '}': return {}
      case 'd': return this.#fill({}, this.#popToMark())
      case '2': return this.#top()
      case 'g': return this.#recall(this.#lineNumber())
      case 'h': return this.#recall(this.#unsigned(1))
      case 'j': return this.#recall(this.#unsigned(4))
      case 'c': return this.#global([this.#line(), this.#line()])
      case '\x93': return this.#global(this.#popSome(2))
      case 'R': return this.#reduce()
      case 'i': throw this.#refusal([this.#line(), this.#line()]) // INST
      case '\x82': case '\x83': case '\x84': case 'P': case 'Q': throw this.#refusal([]) // EXT, PERSID
      default: throw this.#damaged()
    }
  }

  #global(parts: unknown[]): NumpyCallable {
    const callable = parts.every((part) => typeof part === 'string') && NumpyCallable.named(parts.join('.'))
    if (!callable) throw this.#refusal(parts)
    return callable
  }

  #reduce(): unknown {
    const [callable, parameters] = this.#popSome(2)
    const value = reduce(callable, parameters, this.#lastBytes())
    if (value === undefined) throw this.#refusal([])
    return value
  }

  #lastBytes(): Buffer {
    return this.#bytes.subarray(this.#lastText, this.#lastTextEnd)
  }

  /** Returns where the skipped bytes start. */
  #skip(count: number): number {
    const start = this.#at
    if (count > this.#bytes.length - start) throw this.#cutShort()
    this.#at += count
    return start
  }

  #unsigned(width: number): number {
    return this.#bytes.readUIntLE(this.#skip(width), width)
  }

  #long(width: number): number {
    const digits = this.#bytes.subarray(this.#skip(width), this.#at)
    if (width > 32) throw this.#damaged()
    const value = digits.reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n)
    return Number(BigInt.asIntN(width * 8, value))
  }

  #text(length: number): string {
    this.#lastText = this.#skip(length)
    this.#lastTextEnd = this.#at
    return this.#bytes.toString('utf8', this.#lastText, this.#at)
  }

  #line(): string {
    const end = this.#bytes.indexOf(10, this.#at)
    if (end < 0) throw this.#cutShort()
    // Python 2 on Windows wrote protocol 0 with CRLF.
    return this.#bytes.toString('latin1', this.#skip(end + 1 - this.#at), this.#bytes[end - 1] === 13 ? end - 1 : end)
  }

  #lineNumber(): number {
    const index = Number(this.#line())
    if (!Number.isInteger(index) || index < 0 || index > MAX_OPERATIONS) throw this.#damaged()
    return index
  }

  #recall(index: number): unknown {
    if (this.#memo[index] === undefined) throw this.#damaged()
    return this.#memo[index]
  }

  #top(): unknown {
    if (this.#stack.length === 0) throw this.#damaged()
    return this.#stack.at(-1)
  }

  #pop(): unknown {
    this.#top()
    return this.#stack.pop()
  }

  #popSome(count: number): unknown[] {
    if (this.#stack.length < count) throw this.#damaged()
    return this.#stack.splice(-count)
  }

  #popToMark(): unknown[] {
    const mark = this.#marks.pop()
    if (mark === undefined) throw this.#damaged()
    return this.#stack.splice(mark)
  }

  #append(items: unknown[]): void {
    const list = this.#top()
    if (!Array.isArray(list)) throw this.#damaged()
    for (const item of items) list.push(item)
  }

  #fill(dictionary: unknown, pairs: unknown[]): unknown {
    if (typeof dictionary !== 'object' || !dictionary || Array.isArray(dictionary)) throw this.#damaged()
    for (let index = 0; index + 1 < pairs.length; index += 2) {
      const key = pairs[index]
      // No dataset has a tuple for a key, and `__proto__` would not be data.
      if (typeof key !== 'object' && key !== '__proto__') Reflect.set(dictionary, String(key), pairs[index + 1])
    }
    return dictionary
  }

  #cutShort(): InputError {
    return new InputError(`${this.#path} is cut short: the pickle ends early. Download or copy it again.`)
  }

  #damaged(): InputError {
    return new InputError(`${this.#path} is not a pickle, or is damaged near byte ${formatCount(this.#at)}.`)
  }

  #refusal(parts: unknown[]): InputError {
    const name = parts.flatMap((part) => (typeof part === 'string' ? [part.replace(/[^\w.]/g, '').slice(0, 60)] : []))
    return new InputError(
      `${this.#path} names a Python callable or object${name.length > 0 ? ` (${name.join('.')})` : ''}. Only pickles of plain data are read, and nothing was run.${name[0]?.startsWith('pandas') ? ' Save the table with to_parquet.' : ''}`,
    )
  }
}

function unescapeUnicode(line: string): string {
  if (!line.includes('\\')) return line
  return line.replace(/\\u([\da-fA-F]{4})|\\U00(0[\da-fA-F]{5}|10[\da-fA-F]{4})/g, (_, short, long) =>
    String.fromCodePoint(Number.parseInt(short ?? long, 16)),
  )
}

/** Python 2's `repr` of a byte string. */
function unquote(line: string): string {
  const bytes = line
    .slice(1, -1)
    .replace(/\\(?:x([\da-fA-F]{2})|(.))/g, (_, hex, letter) =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (STRING_ESCAPES[letter] ?? letter),
    )
  return Buffer.from(bytes, 'latin1').toString('utf8')
}

import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { InputError } from '../../src/core/errors.ts'
import { PickleReader } from '../../src/engine/datasets/files/pickle.ts'
import { readTorchFile } from '../../src/engine/datasets/files/torch.ts'
import { fixture } from './support.ts'

const PROTOCOLS = [0, 1, 2, 3, 4, 5]
const bytesOf = (name) => readFileSync(fixture('pickles', name))
const read = (bytes) => new PickleReader(Buffer.from(bytes, 'latin1'), 'refs.p').read()

test.each(PROTOCOLS)("reads Python's values at protocol %i", (protocol) => {
  const many = Array.from({ length: 300 }, (_, index) => String(index))
  expect(read(bytesOf(`values-${protocol}.p`))).toEqual({
    numbers: [0, 255, 256, 65536, -1, -70000, 2 ** 40, -(2 ** 40), 1.5, -1e-7],
    flags: [true, false, null],
    tuples: [[], [1], [1, 2], [1, 2, 3], [1, 2, 3, 4]],
    shared: [['one list, twice'], ['one list, twice']],
    long: 'x'.repeat(300),
    many: [...many, ...many],
    7: 'a number for a key',
  })
})

test("reads Python 2's byte strings, also with Windows line ends", () => {
  const pickle = `(lp1\nS'pur\\xc3\\xa9e \\\\n'\np2\naS"it's\\n"\nag2\naL12L\na.`
  const expected = ['purée \\n', "it's\n", 'purée \\n', 12]
  expect(read(pickle)).toEqual(expected)
  expect(read(pickle.replaceAll('\n', '\r\n'))).toEqual(expected)
})

test.each(PROTOCOLS)('refuses a callable at protocol %i, by name', (protocol) => {
  expect(() => read(bytesOf(`callable-${protocol}.p`))).toThrow(/names a Python callable.*\(posix\.getcwd\)/)
})

test('refuses a checkpoint of tensors', () => {
  expect(() => readTorchFile(fixture('pickles/checkpoint.pth'))).toThrow('torch._utils._rebuild_tensor')
})

test("reads Python's other dictionaries", () => {
  const [ordered, withDefault] = ['ccollections\nOrderedDict\n(tR', 'ccollections\ndefaultdict\n(cbuiltins\nlist\ntR']
  expect(read(`${ordered}Va\n${withDefault}Vb\nI1\nss.`)).toEqual({ a: { b: 1 } })
})

test('a key named __proto__ changes no prototype', () => {
  expect(Object.getPrototypeOf(read('(dV__proto__\n(dVx\nI1\nss.'))).toBe(Object.prototype)
})

test.each(PROTOCOLS)('refuses a truncated pickle at protocol %i', (protocol) => {
  const bytes = bytesOf(`refs-${protocol}.p`)
  for (let length = 0; length < bytes.length; length += 7) {
    expect(() => read(bytes.subarray(0, length))).toThrow('cut short')
  }
})

test('a damaged pickle is read or refused, and never crashes the reader', () => {
  const originals = PROTOCOLS.map((protocol) => bytesOf(`refs-${protocol}.p`))
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 })
  fc.assert(
    fc.property(fc.constantFrom(...originals), changes, (original, edits) => {
      const bytes = Buffer.from(original)
      for (const [place, byte] of edits) bytes[place % bytes.length] = byte
      try {
        read(bytes)
      } catch (error) {
        expect(error).toBeInstanceOf(InputError)
      }
    }),
    { seed: 5, numRuns: 500 },
  )
})

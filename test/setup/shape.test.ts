import { globSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { METHODS } from '../../src/core/methods/index.ts'
import { installedPath } from '../../src/engine/installation.ts'

// The rules of docs/architecture.md that the import linter cannot see.

const sources = globSync('**/*.{ts,tsx}', { cwd: installedPath('src') }).map((name) => ({
  name: name.replaceAll('\\', '/'),
  code: readFileSync(installedPath('src', name), 'utf8').replace(/\/\*.*?\*\/|^ *\/\/.*?$/gms, ''),
}))
const filesWith = (pattern, where) =>
  sources.filter(({ name, code }) => where.test(name) && pattern.test(code)).map(({ name }) => name)

test('SQL stands only in the store', () => {
  const sql = /\.(prepare|pragma)[<(]|\b(SELECT|INSERT INTO|DELETE FROM|UPDATE \w+ SET) /
  expect(filesWith(sql, /^engine\/store\//)).not.toEqual([])
  expect(filesWith(sql, /^(?!engine\/store\/)/)).toEqual([])
})

test("only the methods and the frozen migrations compare a method's name", () => {
  const names = METHODS.map(({ name }) => name).join('|')
  expect(
    filesWith(new RegExp(`method\\w* [!=]== '(${names})'`, 'i'), /^(?!core\/methods\/|engine\/store\/migrations\/)/),
  ).toEqual([])
})

test('what both hosts show names no command and no flag', () => {
  expect(filesWith(/groundscope [a-z]+ |(?<![\w-])--set\b/, /^(core|engine)\/|^renderer\/ui\/advice/)).toEqual([])
})

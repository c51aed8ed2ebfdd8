import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, sep } from 'node:path'
import { expect, test } from 'vitest'
import { completePath, resolveTypedPath } from '../../src/engine/datasets/typed-path.ts'
import { scratchFolder } from '../support/scratch.ts'

test('completion offers folders first, follows links, ignores case, and hides dot files until asked', async () => {
  const root = scratchFolder() + sep
  for (const name of ['refcoco', 'Images', '.hidden']) mkdirSync(root + name)
  writeFileSync(`${root}ref.jsonl`, '')
  symlinkSync(`${root}Images`, `${root}linked`, 'junction')
  const names = async (prefix, kind) => (await completePath(root + prefix, kind)).map((path) => path.slice(root.length))

  expect(await names('', 'folder')).toEqual([`Images${sep}`, `linked${sep}`, `refcoco${sep}`])
  expect(await names('REF', 'file')).toEqual([`refcoco${sep}`, 'ref.jsonl'])
  expect(await names('.', 'folder')).toEqual([`.hidden${sep}`])
  for (const nowhere of ['absent/x', 'ref.jsonl/', 'a\0b/']) expect(await names(nowhere, 'file')).toEqual([])
})

test('only a leading ~ of its own means the home folder', () => {
  expect(resolveTypedPath('~/data')).toBe(join(homedir(), 'data'))
  expect(resolveTypedPath('~data')).toBe(join(process.cwd(), '~data'))
})

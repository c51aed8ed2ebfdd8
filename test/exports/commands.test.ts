import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { replaceFile } from '../../src/engine/exports/replace-file.ts'
import { desk, fixture, jsonl } from '../datasets/support.ts'
import { cli } from '../support/cli.ts'
import { lines } from './support.ts'

test('import, link, export and share from the command line', async () => {
  const user = desk()
  const run = (...args) => cli(user.workspace, ...args)
  const imported = await run('import', 'dataset', fixture('minigpt4'), '--name', 'd', '--json')
  expect(imported).toMatchObject({ status: 0, json: { samples: 3, images: 1, missingImages: 1 } })
  await user.image('000000000011.jpg')
  expect((await run('import', 'images', user.folder, '--dataset', 'd', '--json')).json.missingImages).toBe(0)

  const answers = user.write(
    'p.jsonl',
    jsonl([0, 2].map((n) => ({ id: `refcoco/testA/${n}`, text: '[30, 8, 25, 32]' }))),
  )
  const predicted = await run('import', 'predictions', answers, '--dataset', 'd', '--name', 'p', '--box', 'xywh,pixels')
  expect(predicted.stdout).toContain('2 results, 1 correct')

  const wrong = await run('export', 'p', '--format', 'jsonl', '--filter', 'verdict=wrong')
  expect(lines(wrong.stdout)).toMatchObject([{ id: 'refcoco/testA/0', bbox_xyxy: [30, 8, 55, 40], blame: 'wrong-box' }])
  expect((await run('export', 'p', '--json')).json).toHaveLength(2)

  const out = join(user.folder, 'p.groundscope')
  expect((await run('export', 'p', '--out', out, '--json')).json).toMatchObject({
    format: 'bundle',
    bytes: readFileSync(out).length,
  })
  expect((await cli(desk().workspace, 'import', 'run', out, '--json')).json).toMatchObject({ total: 2, correct: 1 })

  const unwritten = join(user.folder, 'never.csv')
  const mistyped = await run('export', 'p', '--filter', 'verdict=wrnog', '--out', unwritten)
  expect(mistyped).toMatchObject({ status: 2, stderr: expect.stringContaining('cannot take verdict=wrnog') })
  expect(existsSync(unwritten)).toBe(false)
})

test("a failed export leaves the old file, and no export replaces a workspace's database", async () => {
  const user = desk()
  const out = user.write('out.jsonl', 'old')
  function* failing() {
    yield 'new'
    throw new Error('disk full')
  }
  await expect(replaceFile(user.db, out, failing())).rejects.toThrow('disk full')
  expect([readFileSync(out, 'utf8'), readdirSync(user.folder)]).toEqual(['old', ['out.jsonl']])

  await user.import(fixture('minigpt4'))
  const link = join(user.folder, 'link.jsonl')
  symlinkSync(user.db.name, link)
  await expect(replaceFile(user.db, link, ['new'])).rejects.toThrow("belongs to a workspace's database")
  const refused = await cli(user.workspace, 'export', '--dataset', 'd', '--format', 'jsonl', '--out', user.db.name)
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("belongs to a workspace's database") })
  expect(user.db.pragma('quick_check', { simple: true })).toBe('ok')
})

import { spawnSync } from 'node:child_process'
import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { databaseFile } from '../../src/engine/store/database.ts'
import { desk, jsonl } from '../datasets/support.ts'
import { cli } from '../support/cli.ts'
import { cupsEngine, scratchEngine } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'

const WRONG_LABEL = 9

test('after a clean exit, a copy of the database file alone holds the work', async () => {
  const { context, api } = await cupsEngine({ images: 1 })
  await api.review.apply({ runId: null, edits: [{ kind: 'tag', tagId: WRONG_LABEL, sampleIds: [1, 2, 3] }] })
  await context.close()
  const copy = scratchFolder()
  copyFileSync(databaseFile(context.workspace), databaseFile(copy))
  expect((await scratchEngine(copy).api.review.get({ sampleId: 3, runId: null })).tagIds).toEqual([WRONG_LABEL])
})

test('the API refuses a box beyond its image', async () => {
  const { api } = await cupsEngine({ images: 1 })
  const [before] = await api.annotate.samples({ imageId: 1 })
  for (const box of [
    { x1: 5000, y1: 10, x2: 6000, y2: 20 },
    { x1: 10, y1: -30, x2: 20, y2: 20 },
  ]) {
    await expect(api.annotate.change({ sampleId: 1, change: { truth: [box] } })).rejects.toThrow('beyond its image')
    const sample = { imageId: 1, expression: 'it', truth: [box], origin: 'drawn' }
    await expect(api.annotate.add(sample)).rejects.toThrow('beyond its image')
  }
  expect((await api.annotate.samples({ imageId: 1 }))[0]).toEqual(before)
})

test("an export replaces neither a dataset's source file, under any name, nor its image", async () => {
  const user = desk()
  const image = await user.image('a.jpg')
  const source = user.write('rows.jsonl', jsonl([{ image: 'a.jpg', expression: 'it', bbox_xyxy: [1, 2, 30, 40] }]))
  await user.import(source)
  symlinkSync(source, `${source}.link`)
  for (const out of [source, `${source}.link`, image]) {
    const before = readFileSync(out)
    const { status, stderr } = await cli(user.workspace, 'export', '--dataset', 'd', '--format', 'csv', '--out', out)
    expect([status, stderr]).toEqual([2, expect.stringContaining('is a source of the dataset "d"')])
    expect(readFileSync(out)).toEqual(before)
  }
})

test("a workspace that another host has open is refused, also as a merge's source, until it is taken over", async () => {
  const { workspace } = desk()
  const claims = join(workspace, 'locks', 'hosts')
  mkdirSync(claims, { recursive: true })
  writeFileSync(join(claims, '4242 0123abcd node-17'), '')
  writeFileSync(join(claims, `${spawnSync(process.execPath, ['-v']).pid} 0123abcd ${hostname()}`), '')
  const refused = { status: 2, json: { problem: { code: 'workspace-claimed', host: 'node-17' } } }
  expect(await cli(workspace, 'datasets', '--json')).toMatchObject(refused)
  expect(await cli(scratchFolder(), 'merge', workspace, '--json')).toMatchObject(refused)
  expect((await cli(workspace, 'datasets', '--take-over')).status).toBe(0)
  expect(readdirSync(claims)).toEqual([])
})

test("cards show their author's tags beside those of the filter's reviewer", async () => {
  const { api, datasetId } = await cupsEngine({ images: 1 })
  const other = await api.review.reviewers.save({ name: 'Other' })
  await api.review.apply({ runId: null, edits: [{ kind: 'tag', tagId: WRONG_LABEL, sampleIds: [1] }] })
  const page = { filter: { dataset: datasetId, reviewer: other.id }, offset: 0, limit: 1 }
  expect((await api.browse.page(page)).cards[0].tagIds).toEqual([])
  expect((await api.browse.page({ ...page, author: 1 })).cards[0].tagIds).toEqual([WRONG_LABEL])
})

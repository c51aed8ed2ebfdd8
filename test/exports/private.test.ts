import { rmSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { relativeNames, withoutFolders } from '../../src/core/local-paths.ts'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { importRun } from '../../src/engine/exports/bundle/import-bundle.ts'
import { desk, jsonl, quietly } from '../datasets/support.ts'
import { cupsEngine } from '../support/engine.ts'
import { answer } from '../support/model-server.ts'
import { finishRun, LEFT_CUP } from '../support/seed.ts'
import { exported } from './support.ts'

test.each([
  ['Cannot read /home/kim/My Data/a b.jpg: gone', 'Cannot read a b.jpg: gone'],
  ["No such file: '/mnt/x/w.pt', nor ~/y/z.pt", "No such file: 'w.pt', nor z.pt"],
  [String.raw`File "C:\Users\kim\agent.py" and \\lab\share\x.png`, 'File "agent.py" and x.png'],
  ['http://127.0.0.1:8000/v1/models failed; 1/2/3 and/or </think>; often in /v1', null],
])('the folders of a path leave a message: %s', (message, expected) => {
  expect(withoutFolders(message)).toBe(expected ?? message)
})

test('absolute names stay distinct', () => {
  const names = ['/data/set/cats/1.jpg', '/data/set/dogs/1.jpg', 'own/2.jpg']
  expect(names.map(relativeNames(names))).toEqual(['cats/1.jpg', 'dogs/1.jpg', 'own/2.jpg'])
})

test('no export holds a local path unless it is asked for, and a bundle still finds its samples', async () => {
  const [{ context, server, api }, user] = [await cupsEngine({ images: 1 }), desk()]
  const { db, workspace } = context
  const images = [
    await user.image('secret/a/1.jpg'),
    await user.image('secret/b/1.jpg', 70),
    await user.image('secret/2.jpg', 80),
  ]
  const rows = images.map((image, id) => ({
    id,
    image,
    expression: `cup ${id}`,
    bbox_xyxy: LEFT_CUP,
    mask_file: image,
  }))
  await importDataset(db, { name: 'own', paths: [user.write('d.jsonl', jsonl(rows))] }, quietly)
  rmSync(images[2])
  const failing = answer(400, { error: { message: 'No file /srv/secret/x.pt' } })
  server.intercept = (call, response) => (call.prompt.includes('cup 1') ? failing(call, response) : undefined)
  server.list = () => ({ data: [{ id: '/srv/secret/model', root: '/srv/secret/ckpt' }] })
  const captioner = { baseUrl: server.baseUrl, model: '/srv/secret/model' }
  const run = await finishRun(context, { name: 'a', dataset: 'own', patches: [{ method: 'direct', captioner }] })
  expect((await api.runs.get({ runId: run })).errors).toBe(2)

  const textOf = async (format, more) => {
    const { content } = await exported(workspace, { format, filter: { run }, traces: true, ...more })
    return String(format === 'bundle' ? gunzipSync(content) : content)
  }
  for (const format of ['jsonl', 'csv', 'coco', 'dataset', 'bundle'])
    expect(await textOf(format), format).not.toContain('secret')
  expect(await api.analysis.tables({ runId: run, format: 'markdown' })).not.toContain('secret')
  expect(await textOf('dataset', { localPaths: true })).toContain(JSON.stringify(images[0]))

  const { path } = await exported(workspace, { format: 'bundle', filter: { run } })
  expect(await importRun(db, { path, name: 'back' }, quietly)).toMatchObject({ dataset: 'own', total: 3 })
  expect((await api.datasets.list()).find(({ name }) => name === 'own').samples).toBe(3)
})

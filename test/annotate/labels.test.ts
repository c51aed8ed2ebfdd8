import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { openFolder } from '../../src/engine/datasets/open-folder.ts'
import { findDataset } from '../../src/engine/store/datasets.ts'
import { loadSample } from '../../src/engine/store/samples.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { finishRun, LEFT_CUP, RIGHT_CUP } from '../support/seed.ts'

const engine = sharedCupsEngine({ images: 1 })
const [left, right] = [[fromXyxy(LEFT_CUP)], [fromXyxy(RIGHT_CUP)]]
const correctionOf = ({ db }, sampleId) => db.prepare('SELECT * FROM corrections WHERE sample_id = ?').get(sampleId)

function folderWith({ workspace }, ...names) {
  const folder = scratchFolder()
  for (const name of names) cpSync(join(workspace, 'cups/cups-0.png'), join(folder, name))
  return folder
}

test('a correction lies over the source, outlives a re-import and goes when the source is restored', async () => {
  const { api, context } = await engine()
  await api.annotate.change({ sampleId: 3, change: { truth: left, origin: 'model-proposed' } })
  await api.annotate.change({ sampleId: 3, change: { expression: ' the larger cup ' } })
  await importDataset(context.db, { name: 'cups', paths: [join(context.workspace, 'cups/cups.jsonl')] }, () => {})
  const { label, source } = await api.traces.get({ sampleId: 3 })
  expect(label).toEqual({
    expression: 'the larger cup',
    truth: left,
    origin: 'model-proposed',
    also: [],
    excluded: false,
    mask: null,
  })
  expect(source).toEqual({ expression: 'the smaller <b>cup</b>', truth: right })

  await api.annotate.change({ sampleId: 3, change: { truth: [] } })
  expect(correctionOf(context, 3)).toMatchObject({ truth: '[]', origin: 'drawn' })
  await api.annotate.change({ sampleId: 3, change: source })
  expect(correctionOf(context, 3)).toBeUndefined()
})

test('an empty expression, a box without area and the deletion of an imported sample are refused', async () => {
  const { api, context } = await engine()
  for (const change of [{ expression: '  ' }, { truth: [fromXyxy([5, 5, 5, 9])] }]) {
    await expect(api.annotate.change({ sampleId: 1, change })).rejects.toThrow()
  }
  await expect(api.annotate.remove({ sampleId: 1 })).rejects.toThrow('Exclude it instead')
  expect(correctionOf(context, 1)).toBeUndefined()
})

test('a folder opens in natural order, names what it cannot read, and gains new images later', async () => {
  const { api, context } = await engine()
  const path = folderWith(context, '10.png', '2.PNG', 'trip/a b.png')
  writeFileSync(join(path, 'broken.jpg'), 'no image')
  const { datasetId, warnings } = await api.annotate.openFolder({ path })
  expect(warnings).toEqual([expect.stringContaining('broken.jpg')])
  const [first] = await api.annotate.images({ datasetId })
  await api.annotate.add({ imageId: first.id, expression: 'left cup', truth: left, origin: 'drawn' })

  cpSync(join(path, '10.png'), join(path, 'new.png'))
  expect((await openFolder(context.db, { path })).datasetId).toBe(datasetId)
  expect((await api.annotate.images({ datasetId })).map((one) => [one.name, one.isMissing, one.expressions])).toEqual([
    ['2.PNG', false, 1],
    ['10.png', false, 0],
    ['broken.jpg', true, 0],
    ['trip/a b.png', false, 0],
    ['new.png', false, 0],
  ])
})

test('a folder without images, a file and a taken name are refused', async () => {
  const { context } = await engine()
  const path = folderWith(context, 'a.png')
  const open = (request) => openFolder(context.db, { ...request })
  mkdirSync(join(path, 'empty'))
  await expect(open({ path: join(path, 'empty') })).rejects.toThrow('holds no')
  await expect(open({ path: join(path, 'a.png') })).rejects.toThrow('is not a folder')
  await expect(open({ path, name: 'cups' })).rejects.toThrow('A dataset named "cups" exists')
})

test("one's own label changes in place until a run rests on it", async () => {
  const { api, context, server } = await engine()
  const { datasetId } = await openFolder(context.db, { path: folderWith(context, 'a.png') })
  const [{ id: imageId }] = await api.annotate.images({ datasetId })
  const draft = { imageId, expression: 'left cup', truth: right, origin: 'model-proposed' }
  const { sampleId } = await api.annotate.add(draft)
  await api.annotate.remove(await api.annotate.add(draft))
  const { fingerprint } = findDataset(context.db, datasetId)

  await api.annotate.change({ sampleId, change: { truth: left } })
  expect(await api.annotate.samples({ imageId })).toMatchObject([
    { label: { origin: 'drawn' }, source: { truth: left } },
  ])
  expect(findDataset(context.db, datasetId).fingerprint).not.toBe(fingerprint)
  expect(correctionOf(context, sampleId)).toBeUndefined()

  await finishRun(context, { name: 'mine', dataset: datasetId, patches: [server.config] })
  await api.annotate.change({ sampleId, change: { truth: right } })
  expect(loadSample(context.db, sampleId).truth).toEqual(left)
  expect(correctionOf(context, sampleId).truth).toBe(JSON.stringify(right))
  await expect(api.annotate.remove({ sampleId })).rejects.toThrow('a run holds it')
})

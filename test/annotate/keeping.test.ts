import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { linkImages } from '../../src/engine/datasets/link-images.ts'
import { openFolder } from '../../src/engine/datasets/open-folder.ts'
import { listFolders, listImages } from '../../src/engine/store/folders.ts'
import { addSample, adoptSize, changeLabel, labelledSample } from '../../src/engine/store/labels.ts'
import { desk, jsonl, quietly } from '../datasets/support.ts'
import { exported } from '../exports/support.ts'
import { scratchEngine } from '../support/engine.ts'

const [BOX, FIXED] = [
  { x1: 10, y1: 10, x2: 30, y2: 40 },
  { x1: 2, y1: 4, x2: 20, y2: 20 },
]

async function annotated() {
  const user = desk()
  await user.image('photos/a.jpg')
  await user.image('photos/b.jpg')
  const path = join(user.folder, 'photos')
  const { datasetId } = await openFolder(user.db, { path })
  const sample = { expression: 'cup', truth: [BOX], origin: 'drawn', sourceId: 'once' }
  const sampleId = addSample(user.db, 1, sample)
  expect(addSample(user.db, 1, sample)).toBe(sampleId)
  return { ...user, path, datasetId, sampleId, truth: () => labelledSample(user.db, sampleId).label.truth }
}

test('the fix of a row that came with an origin outlives its file being imported again', async () => {
  const user = desk()
  const file = user.write(
    'd.jsonl',
    jsonl([{ id: 1, image: 'a.jpg', expression: 'cup', bbox_xyxy: [10, 10, 30, 40], origin: 'model-proposed' }]),
  )
  await user.import(file)
  changeLabel(user.db, 1, { truth: [FIXED], expression: 'mug' })
  await user.import(file)
  expect(labelledSample(user.db, 1)).toMatchObject({
    label: { truth: [FIXED], expression: 'mug' },
    source: { truth: [BOX] },
  })
})

test('so does the fix of a sample that was written here and exported before it', async () => {
  const user = await annotated()
  const { content } = await exported(user.workspace, { format: 'dataset', filter: { dataset: user.datasetId } })
  changeLabel(user.db, user.sampleId, { truth: [FIXED] })
  const { warnings } = await user.import(user.write('old.jsonl', content), { name: 'photos' })
  expect(user.truth()).toEqual([FIXED])
  expect(warnings.join()).toContain('Kept your edits of 1 sample')
})

test('a resized image is noticed, keeps the size that its boxes are in, and can have them scaled', async () => {
  const user = await annotated()
  for (const name of ['a', 'b']) await user.image(`photos/${name}.jpg`, 32, 24)
  const { warnings } = await openFolder(user.db, { path: user.path })
  expect(warnings.join()).toContain('a.jpg is 32 x 24, not 64 x 48')
  expect(listImages(user.db, user.datasetId).map(({ size }) => size.width)).toEqual([64, 32])
  expect(() => adoptSize(user.db, 1, { width: 24, height: 32 })).toThrow('another shape')
  adoptSize(user.db, 1, { width: 32, height: 24 })
  expect(user.truth()).toEqual([{ x1: 5, y1: 5, x2: 15, y2: 20 }])
  expect((await linkImages(user.db, { dataset: 'photos' }, quietly)).warnings).toEqual([])
})

test('a moved folder is noticed and linked again, by a path that starts at home', async () => {
  const user = await annotated()
  vi.stubEnv('HOME', user.folder)
  onTestFinished(() => vi.unstubAllEnvs())
  renameSync(user.path, join(user.folder, 'moved'))
  expect((await linkImages(user.db, { dataset: 'photos' }, quietly)).missingImages).toBe(2)
  expect((await linkImages(user.db, { dataset: 'photos', images: '~/' }, quietly)).missingImages).toBe(0)
  expect(listFolders(user.db)).toMatchObject([{ path: join(user.folder, 'moved'), expressions: 1 }])
  user.write('d.jsonl', jsonl([{ id: 'x', image: 'a.jpg', expression: 'cup' }]))
  expect(await user.import('~/d.jsonl', { images: '~/moved' })).toMatchObject({ samples: 1, missingImages: 0 })
  user.write('p.jsonl', jsonl([{ id: 'x', bbox_xyxy: [1, 1, 5, 5] }]))
  expect((await user.predict('~/p.jsonl')).total).toBe(1)
})

test("the app's export counts its samples, and refuses none", async () => {
  const user = await annotated()
  const { api } = scratchEngine(user.workspace)
  const request = { format: 'dataset', filter: { dataset: user.datasetId } }
  expect(await api.exports.counted(request)).toMatchObject({ samples: 1, leftOut: 0 })
  changeLabel(user.db, user.sampleId, { excluded: true })
  await expect(api.exports.counted(request)).rejects.toThrow('Nothing was exported')
})

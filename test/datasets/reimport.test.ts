import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { deleteDataset } from '../../src/engine/datasets/delete-dataset.ts'
import { findDataset } from '../../src/engine/store/datasets.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { desk, fixture, jsonl } from './support.ts'

const left = { image: 'a.jpg', expression: 'man', bbox_xyxy: [0, 0, 10, 10] }
const right = { image: 'a.jpg', expression: 'man', bbox_xyxy: [30, 0, 40, 10] }
const dog = { image: 'b.jpg', expression: 'dog', bbox_xyxy: [5, 5, 20, 20] }
const importRows = (user, rows, options) => user.import(user.write('rows.jsonl', jsonl(rows)), options)

test('rows without ids keep their samples when rows move, come and go', async () => {
  const user = desk()
  await importRows(user, [left, right, dog])
  const before = user.samples()
  const result = await importRows(user, [{ ...dog, expression: 'cat' }, dog, right])
  expect(result).toMatchObject({ samples: 4, added: 1, updated: 0 })
  expect(result.warnings).toContain('Kept 1 earlier sample that this import does not list.')
  expect(user.samples().slice(0, 3)).toEqual(before)
})

test('an edited box stays with its own sample, among others with the same words', async () => {
  const user = desk()
  await importRows(user, [left, right, dog])
  const edited = [
    { ...dog, bbox_xyxy: [40, 40, 50, 50] },
    { ...right, bbox_xyxy: [31, 0, 40, 10] },
    { ...left, bbox_xyxy: [1, 0, 10, 10] },
  ]
  expect(await importRows(user, edited)).toMatchObject({ added: 0, updated: 3 })
  expect(user.samples().map(({ truth }) => truth[0])).toEqual(edited.map((row) => row.bbox_xyxy).reverse())
})

test('a shuffled copy of a published split moves nothing', async () => {
  const user = desk()
  await user.import(fixture('minigpt4'))
  const before = user.samples()
  const rows = JSON.parse(readFileSync(fixture('minigpt4/refcoco_testA.json'), 'utf8'))
  await user.import(user.write('refcoco_testA.json', JSON.stringify(rows.reverse())))
  await user.import(fixture('qwen-vl'))
  expect(user.samples()).toEqual(before)
})

test('a changed label is scored again, and corrections and the fingerprint of a run stay', async () => {
  const user = desk()
  await importRows(user, [{ ...left, id: 'a' }])
  const first = findDataset(user.db, 'd').fingerprint
  await user.predict(user.write('p.jsonl', jsonl([{ id: 'a', bbox_xyxy: right.bbox_xyxy }])))
  user.db.prepare("INSERT INTO corrections (sample_id, expression) SELECT id, 'woman' FROM samples").run()
  expect(findRun(user.db, 'run').correct).toBe(0)

  for (const other of [right, dog]) {
    await expect(importRows(user, [{ ...other, id: 'a' }])).rejects.toMatchObject({
      problem: { code: 'samples-in-use', freeName: 'd 2' },
    })
  }
  expect(findDataset(user.db, 'd').fingerprint).toBe(first)

  await importRows(user, [{ ...right, id: 'a' }], { replace: true })
  expect(findRun(user.db, 'run')).toMatchObject({ correct: 1, datasetFingerprint: first })
  expect(findDataset(user.db, 'd').fingerprint).not.toBe(first)
  expect(user.db.prepare('SELECT expression FROM corrections').pluck().all()).toEqual(['woman'])
  expect((await importRows(user, [{ ...dog, id: 'a' }], { replace: true })).warnings.join()).toContain(
    'for the earlier one',
  )
})

test('the fingerprint does not depend on the order of rows', async () => {
  const user = desk()
  await importRows(user, [left, dog])
  await importRows(user, [dog, left], { name: 'other' })
  expect(findDataset(user.db, 'other').fingerprint).toBe(findDataset(user.db, 'd').fingerprint)
})

test('a fault found while saving undoes the whole import', async () => {
  const user = desk()
  await importRows(user, [left])
  const twice = [1, 2].map(() => ({ ...dog, id: 'x' }))
  await expect(importRows(user, twice)).rejects.toThrow('more than one row')
  expect(user.db.prepare('SELECT name FROM images').pluck().all()).toEqual(['a.jpg'])
})

test('a dataset can be deleted only once it has no runs', async () => {
  const user = desk()
  await importRows(user, [{ ...left, id: 'a' }])
  await user.predict(user.write('p.jsonl', jsonl([{ id: 'a', bbox_xyxy: null }])))
  expect(() => deleteDataset(user.db, { dataset: 'd' })).toThrow('d has runs (run)')
  user.db.exec('DELETE FROM runs')
  deleteDataset(user.db, { dataset: 'd' })
  expect(() => findDataset(user.db, 'd')).toThrow('There is no dataset')
})

import { readdirSync, readFileSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { splitName, splitOfFile } from '../../src/engine/datasets/splits.ts'
import { desk, fixture, jsonl } from './support.ts'

const LEFT = [3.24, 4.5, 23.24, 34.75]
const RIGHT = [30, 8, 55, 40]
const image = 'COCO_train2014_000000000011.jpg'
const TEST_A = [
  { image, split: 'refcoco_testA', expression: 'left man', truth: [LEFT] },
  { image, split: 'refcoco_testA', expression: 'man with purée \\ 犬 🐕\nand a hat', truth: [LEFT] },
  { image, split: 'refcoco_testA', expression: 'right man', truth: [RIGHT] },
]
const OUTLINE = [[3.24, 4.5, 23.24, 4.5, 23.24, 34.75]]
const LMMS_LAB = 'lmms-lab/RefCOCO/data/testA-00000-of-00001.parquet'
const copy = (user, from, to) => user.write(to, readFileSync(fixture(from)))

function release(user, folder, ...pickles) {
  copy(user, 'refcoco/instances.json', `${folder}/instances.json`)
  return pickles.map((name) => copy(user, 'pickles/refs-2.p', `${folder}/${name}`))
}

test.each([
  ['finetune_refcoco_testA.json', { id: 'refcoco/testA/mdetr-500', width: 64, category: 'person' }],
  ['minigpt4', { id: 'refcoco/testA/0', width: 64, height: 48 }],
  ['qwen-vl', { id: 'refcoco/testA/row-0', width: 64, height: 48 }],
  ['transvg-zip', { id: 'refcoco/testA/pth-0', width: null }],
  ['transvg-legacy', { id: 'refcoco/testA/pth-0', width: null }],
  [
    'lmms-lab',
    { id: 'refcoco/testA/ref-101-0', width: 64, height: 48, segmentation: OUTLINE, path: expect.any(String) },
  ],
  ['jxu124', { id: 'refcoco/testA/sent-10', width: 64, height: 48, segmentation: OUTLINE }],
])('%s is recognised, and gives the same samples as the other formats', async (path, first) => {
  const user = desk()
  await user.import(fixture(path))
  expect(user.samples()).toMatchObject(TEST_A)
  expect(user.samples()[0]).toMatchObject(first)
  expect(await user.import(fixture(path))).toMatchObject({ samples: 3, added: 0, updated: 0 })
})

describe('the original release', () => {
  test.each([0, 1, 2, 3, 4, 5])('at pickle protocol %i', async (protocol) => {
    const user = desk()
    release(user, 'refcoco')
    await user.import(copy(user, `pickles/refs-${protocol}.p`, 'refcoco/refs(unc).p'))
    expect(user.samples()).toMatchObject([
      { ...TEST_A[0], id: 'refcoco/testA/sent-10', category: 'person', segmentation: OUTLINE },
      ...TEST_A.slice(1),
      { split: 'refcoco_testB', category: 'dog', segmentation: { size: [48, 64], counts: [0, 1536, 1536] } },
    ])
  })

  test("its top folder gives each family's usual partition, and its images", async () => {
    const user = desk()
    const [google] = release(user, 'refcoco', 'refs(google).p', 'refs(unc).p')
    release(user, 'refcoco+', 'refs(unc).p')
    await user.image(`images/mscoco/images/train2014/${image}`)
    const result = await user.import(user.folder)
    expect(result.splits.map(({ name }) => name)).toEqual([
      'refcoco_testA',
      'refcoco_testB',
      'refcoco+_testA',
      'refcoco+_testB',
    ])
    expect(result).toMatchObject({ images: 2, missingImages: 1 })
    expect((await user.import(google)).warnings.join()).toContain('papers report: refcoco-google_testA')
  })

  test('needs its own instances.json', async () => {
    const user = desk()
    const refs = copy(user, 'pickles/refs-2.p', 'refcoco/refs(unc).p')
    await expect(user.import(refs)).rejects.toThrow('needs instances.json')
    user.write('refcoco/instances.json', '{"images": [], "annotations": []}')
    await expect(user.import(refs)).rejects.toThrow('of another dataset')
  })
})

test('gRefCOCO has one target, several or none', async () => {
  const user = desk()
  await user.import(fixture('grefcoco'))
  expect(user.samples()).toMatchObject([
    { id: 'grefcoco/val/sent-10', split: 'grefcoco_val', truth: [LEFT] },
    { truth: [LEFT, RIGHT], category: 'person', segmentation: [OUTLINE[0], expect.any(Array)] },
    { truth: [], category: null, segmentation: null },
    { truth: [[0, 0, 32, 48]] },
  ])
})

test("warns that lmms-lab's val is not the papers'", async () => {
  const user = desk()
  const { warnings } = await user.import(copy(user, LMMS_LAB, 'RefCOCO/data/val-00000-of-00004.parquet'))
  expect(warnings).toEqual([
    expect.stringContaining('8,811 refs'),
    expect.stringContaining('3 expressions, not 10,834'),
  ])
})

test.each([
  ['refcoco+_testB.json', 'refcoco+_testB'],
  ['finetune_refcocog_val.json', 'refcocog_val'],
  ['data/unc+/unc+_val.pth', 'refcoco+_val'],
  ['gref_umd_test.pth', 'refcocog_test'],
  ['gref_val.pth', 'refcocog-google_val'],
  ['refcocop_TESTA.jsonl', 'refcoco+_testA'],
  ['refcoco/datasets--lmms-lab--RefCOCOplus/snapshots/1/data/val-00000.parquet', 'refcoco+_val'],
  ['refcoco/evaluation.json', 'evaluation'],
])('%s is the split %s', (path, split) => {
  expect(splitName(splitOfFile(path))).toBe(split)
})

describe('refusals', () => {
  test.each([LMMS_LAB, 'transvg-zip/unc_testA.pth', 'transvg-legacy/unc_testA.pth', 'finetune_refcoco_testA.json'])(
    'a truncated %s, even beside a good file, leaves nothing behind',
    async (name) => {
      const user = desk()
      const path = copy(user, name, name)
      truncateSync(path, Math.floor(readFileSync(path).length * 0.6))
      await expect(user.import([fixture(LMMS_LAB), path])).rejects.toThrow('cut short')
      expect(user.db.prepare('SELECT * FROM datasets').all()).toEqual([])
      expect(readdirSync(join(user.workspace, 'unpacked'))).toEqual([])
    },
  )

  test('past the limits', async () => {
    const user = desk()
    const huge = user.write('huge.jsonl', '')
    truncateSync(huge, 500_000_001)
    await expect(user.import(huge)).rejects.toThrow('the limit is 500 MB')
    await expect(user.import(user.write('long.jsonl', '{}\n'.repeat(1_000_001)))).rejects.toThrow('1,000,000 rows')
    const wordy = user.write('wordy.jsonl', jsonl([{ image: 'a.jpg', expression: 'a'.repeat(2001) }]))
    await expect(user.import(wordy)).rejects.toThrow('2000 characters')
  })

  test('an unknown file is refused by itself, and skipped in a folder', async () => {
    const user = desk()
    const other = user.write('notes.json', '{"author": 1}')
    await expect(user.import(other)).rejects.toThrow('no known dataset format')
    const rows = jsonl([{ image: 'a.jpg', expression: 'cat' }])
    user.write('rows.jsonl', rows)
    expect((await user.import(user.folder)).warnings).toContain('Skipped, being in no dataset format: notes.json.')
    await expect(user.import(user.write('rows.txt', rows))).rejects.toThrow('name the format')
    expect((await user.import(join(user.folder, 'rows.txt'), { format: 'jsonl' })).samples).toBe(1)
  })
})

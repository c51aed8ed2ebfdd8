import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { restore, trashWithContents } from '../../src/engine/datasets/restore.ts'
import { applyChange } from '../../src/engine/review/apply-change.ts'
import { changeLabel, labelledSample } from '../../src/engine/store/labels.ts'
import { insertSet } from '../../src/engine/store/review-sets.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { desk, jsonl } from './support.ts'

const [LEFT, RIGHT] = [
  [0, 0, 20, 20],
  [30, 20, 60, 40],
]
const boxOf = ([x1, y1, x2, y2]) => ({ x1, y1, x2, y2 })
const row = (id, more) => ({ id, image: 'a.jpg', expression: 'a cup', bbox_xyxy: LEFT, split: 'val', ...more })

async function withRun(rows) {
  const user = desk()
  await Promise.all([user.image('a.jpg'), user.image('b.jpg', 80, 60)])
  const load = (next, options) => user.import(user.write('rows.jsonl', jsonl(next)), options)
  const predict = (name) =>
    user.predict(user.write('p.jsonl', jsonl(rows.map(({ id }) => ({ id, bbox_xyxy: LEFT })))), { name })
  await load(rows)
  return { ...user, load, predict, runId: (await predict('run')).runId }
}

const TABLES = 'samples segmentations corrections reviews taggings results traces runs'.split(' ')
const dump = (db) => [
  db.prepare('SELECT fingerprint FROM datasets').all(),
  db.prepare('SELECT name, path, width, height, hash FROM images ORDER BY name').all(),
  ...TABLES.map((table) =>
    db
      .prepare(`SELECT * FROM ${table}`)
      .all()
      .map(({ image_id, ...rest }) => JSON.stringify(rest))
      .sort(),
  ),
]

test('undoing any import leaves the dataset, its run and its tags as they were', async () => {
  const ids = ['1', '2', '3']
  const { db, load, runId } = await withRun(ids.map((id) => row(id, id === '3' ? { bbox_xyxy: undefined } : {})))
  db.pragma('synchronous = OFF')
  applyChange(db, { runId, edits: [{ kind: 'tag', tagId: 1, sampleIds: [1, 2], on: true }] })
  changeLabel(db, 2, { expression: 'the mug' })
  changeLabel(db, 3, { truth: [boxOf(RIGHT)] })
  const before = dump(db)
  const change = fc.record({
    image: fc.constantFrom('a.jpg', 'b.jpg'),
    expression: fc.constantFrom('a cup', 'a dog'),
    bbox_xyxy: fc.constantFrom(LEFT, [1, 1, 30, 30], undefined),
  })
  const files = fc.dictionary(fc.constantFrom(...ids, '4'), change, { minKeys: 1 })
  const property = fc.asyncProperty(files, async (changes) => {
    const rows = Object.entries(changes).map(([id, more]) => row(id, more))
    const { trashId, samples } = await load(rows, { replace: true, removeUnlisted: true })
    expect(samples).toBe(rows.length)
    expect(findRun(db, runId).total).toBe(rows.filter(({ id }) => id !== '4').length)
    restore(db, trashId)
    expect(dump(db)).toEqual(before)
  })
  await fc.assert(property, { seed: 23, numRuns: 40 })
})

test('unlisted samples are named, also a whole split, and go only when that is confirmed', async () => {
  const { db, load, runId } = await withRun([row('1'), row('2', { split: 'test' }), row('3')])
  const kept = await load([row('1')])
  expect(kept).toMatchObject({ unlisted: 2, unlistedInUse: 2, trashId: null })
  expect(kept.warnings).toContain('Kept 2 earlier samples that this import does not list, including all of test.')
  await expect(load([row('1')], { removeUnlisted: true })).rejects.toThrow('It would remove 2 samples')
  insertSet(db, { name: 'set', runId, draw: {}, members: [{ sampleId: 3, stratum: 0, wrong: false }] })
  const removed = await load([row('1')], { removeUnlisted: true, replace: true })
  expect(removed).toMatchObject({ removed: 1, samples: 2 })
  expect(removed.warnings.join()).toContain('since a review set holds them')
  expect(findRun(db, runId)).toMatchObject({ total: 2, finished: 2, scored: 2, correct: 2 })
})

test('an import is not undone under a later import, or under a run that was made on it', async () => {
  const { db, load, predict } = await withRun([row('1')])
  const first = await load([row('1', { bbox_xyxy: RIGHT })], { replace: true })
  await load([row('1', { expression: 'a dog' })], { replace: true })
  await predict('later')
  expect(trashWithContents(db).map(({ obstacle }) => obstacle)).toEqual([
    expect.stringContaining('(later)'),
    expect.stringContaining('A later import'),
  ])
  expect(() => restore(db, first.trashId)).toThrow('A later import')
})

test('the first box of an imported expression is its label: it is scored, and outlives a new import', async () => {
  const rows = [row('1', { bbox_xyxy: undefined })]
  const { db, load, runId } = await withRun(rows)
  const scores = () => (({ scored, correct }) => [scored, correct])(findRun(db, runId))
  const unlabelled = changeLabel(db, 1, { truth: [boxOf(LEFT)] })
  expect(scores()).toEqual([1, 1])
  changeLabel(db, 1, unlabelled)
  expect(scores()).toEqual([0, 0])
  changeLabel(db, 1, { truth: [boxOf(RIGHT)] })
  expect(await load(rows)).toMatchObject({ updated: 0, trashId: null })
  expect(scores()).toEqual([1, 0])

  await load([row('1')], { replace: true })
  expect(scores()).toEqual([1, 1])
  expect(labelledSample(db, 1)).toMatchObject({ label: { truth: [boxOf(RIGHT)] }, source: { truth: [boxOf(LEFT)] } })
})

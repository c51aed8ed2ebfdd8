import { rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, test } from 'vitest'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { scoreRun } from '../../src/engine/analysis/score-run.ts'
import { openFolder } from '../../src/engine/datasets/open-folder.ts'
import { importRun } from '../../src/engine/exports/bundle/import-bundle.ts'
import { closeDatabase, databaseFile } from '../../src/engine/store/database.ts'
import { addSample, adoptSize, changeLabel, labelledSample, removeSample } from '../../src/engine/store/labels.ts'
import { requireMaskFits, unmaskedSamples } from '../../src/engine/store/made-masks.ts'
import { recoverWorkspace } from '../../src/engine/store/recover.ts'
import { takeSnapshot } from '../../src/engine/store/snapshots.ts'
import { underLabels } from '../../src/engine/store/under-labels.ts'
import { desk, jsonl, quietly } from '../datasets/support.ts'
import { exported, lines } from '../exports/support.ts'
import { scratchEngine } from '../support/engine.ts'
import { rectangle, rle } from '../support/masks.ts'

const IMAGE = { width: 60, height: 40 }
const [BOX, OTHER] = [
  [10, 10, 30, 30],
  [40, 0, 60, 20],
]
const maskOf = (corners, origin = 'refined') => ({ segmentation: rle(rectangle(...corners), IMAGE), origin })
const HALF = maskOf([10, 10, 20, 30])

/** Sample 1 has a mask in its file, and sample 2 only a box. The run answers both with the whole box. */
async function withRun() {
  const user = desk()
  const sample = { image: 'a.jpg', expression: 'it', bbox_xyxy: BOX, ...IMAGE }
  const segmentation = rectangle(...BOX)
  await user.import(
    user.write(
      'd.jsonl',
      jsonl([
        { ...sample, id: 'masked', segmentation },
        { ...sample, id: 'boxed' },
      ]),
    ),
  )
  await user.predict(user.write('p.jsonl', jsonl(['masked', 'boxed'].map((id) => ({ id, segmentation })))))
  return user
}

const figuresOf = (db) =>
  ['source', 'corrected'].map((labels) => {
    const { masks, maskIou } = scoreRun(underLabels(db, labels), 1)
    return [masks, maskIou]
  })
const exportOf = async ({ workspace }, format) =>
  (await exported(workspace, { format, filter: { dataset: 1 } })).content

test("a first mask is the label, and one in place of the file's is a correction", async () => {
  const { db } = await withRun()
  expect(unmaskedSamples(db, 1)).toEqual([{ id: 2, sourceId: 'boxed' }])
  changeLabel(db, 2, { mask: HALF })
  expect(figuresOf(db)).toEqual([
    [2, 0.75],
    [2, 0.75],
  ])
  expect(scoreRun(db, 1)).toMatchObject({ corrected: null, caveats: [{ text: expect.stringContaining('SAM made') }] })

  const before = changeLabel(db, 1, { mask: HALF })
  expect(figuresOf(db)).toEqual([
    [2, 0.75],
    [2, 0.5],
  ])
  changeLabel(db, 1, { mask: before.mask })
  expect([labelledSample(db, 1).label, scoreRun(db, 1).corrected]).toEqual([before, null])
})

test('a mask stays with its boxes: other boxes have none, and the same ones have it again', async () => {
  const { db } = await withRun()
  changeLabel(db, 2, { mask: HALF })
  const { truth } = changeLabel(db, 2, { truth: [fromXyxy(OTHER)] })
  expect(labelledSample(db, 2).label.mask).toBeNull()
  changeLabel(db, 2, { mask: maskOf(OTHER) })
  expect(figuresOf(db)).toEqual([
    [2, 0.75],
    [2, 0.5],
  ])
  changeLabel(db, 2, { truth })
  expect(labelledSample(db, 2).label.mask).toEqual(HALF)
})

test('the journal brings back a mask that is newer than the snapshot, with its scores', async () => {
  const { db, workspace } = await withRun()
  await takeSnapshot(db)
  changeLabel(db, 2, { mask: HALF })
  closeDatabase(db)
  rmSync(databaseFile(workspace))
  await recoverWorkspace(workspace)
  const recovered = scratchEngine(workspace).context.db
  expect([labelledSample(recovered, 2).label.mask, scoreRun(recovered, 1).maskIou]).toEqual([HALF, 0.75])
})

test('masks keep their origin through the dataset, COCO and a bundle', async () => {
  const user = await withRun()
  changeLabel(user.db, 1, { mask: HALF })
  const both = {
    segmentation: rle([...rectangle(...BOX), ...rectangle(40, 0, 50, 20)], IMAGE),
    origin: 'model-proposed',
  }
  changeLabel(user.db, 2, { truth: [BOX, OTHER].map(fromXyxy), mask: both })
  const rows = [HALF, both].map(({ segmentation, origin }) => ({ segmentation, mask_origin: origin }))
  const [dataset, coco] = [await exportOf(user, 'dataset'), await exportOf(user, 'coco')]
  expect(lines(dataset)).toMatchObject(rows)
  expect(JSON.parse(coco).annotations.map(({ area, mask_origin }) => [area, mask_origin])).toEqual([
    [200, 'refined'],
    [400, 'model-proposed'],
    [200, 'model-proposed'],
  ])
  for (const [name, content] of Object.entries({ 'd.jsonl': dataset, 'd.json': coco })) {
    const other = desk()
    await other.import(other.write(name, content))
    expect(lines(await exportOf(other, 'dataset'))).toMatchObject(rows)
  }

  const { path } = await exported(user.workspace, { format: 'bundle', filter: { run: 1 } })
  const colleague = desk()
  await importRun(colleague.db, { path }, quietly)
  expect(figuresOf(colleague.db)).toEqual(figuresOf(user.db))
  expect(lines(await exportOf(colleague, 'dataset'))).toMatchObject(rows)
})

test('a new expression comes back with its mask, which is scaled with its image', async () => {
  const user = desk()
  const image = await user.image('own/a.jpg', 60, 40)
  await openFolder(user.db, { path: dirname(image) }, quietly)
  const label = { expression: 'it', truth: [fromXyxy(BOX)], origin: 'drawn', mask: HALF }
  const id = addSample(user.db, 1, removeSample(user.db, addSample(user.db, 1, label)))
  expect(labelledSample(user.db, id).label.mask).toEqual(HALF)
  const doubled = { width: 120, height: 80 }
  adoptSize(user.db, 1, doubled)
  expect(labelledSample(user.db, id).label.mask.segmentation).toEqual(rle(rectangle(20, 20, 40, 60), doubled))
  expect(() => requireMaskFits(user.db, 1, HALF)).toThrow('60 x 40 pixels, but its image is 120 x 80')
})

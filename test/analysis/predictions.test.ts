import { expect, test } from 'vitest'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { importPredictions } from '../../src/engine/datasets/predictions/import-predictions.ts'
import { desk, jsonl, quietly } from '../datasets/support.ts'
import reference from '../fixtures/analysis/statistics.json' with { type: 'json' }
import { cli } from '../support/cli.ts'
import { hasSharedData, sharedData } from '../support/shared-data.ts'
import { labelsOf, near } from './support.ts'

test("made-up models' predictions compare as counted", async () => {
  const user = desk()
  const [target, elsewhere] = [
    [10, 10, 30, 30],
    [40, 10, 60, 30],
  ]
  const rows = Array.from({ length: 12 }, (_, id) => ({ id, image: `${id}.jpg`, expression: 'it', bbox_xyxy: target }))
  await user.import(user.write('d.jsonl', jsonl(rows)))
  const models = { early: (id) => id < 9, even: (id) => id % 2 === 0 }
  for (const [name, isRight] of Object.entries(models)) {
    const answers = rows.map(({ id }) => ({ id, bbox_xyxy: isRight(id) ? target : elsewhere }))
    await user.predict(user.write(`${name}.jsonl`, jsonl(answers)), { name })
  }
  const { json } = await cli(user.workspace, 'compare', 'early', 'even', '--json')
  expect(json).toMatchObject({ shared: 12, bothCorrect: 5, onlyA: 4, onlyB: 1, neither: 2, significant: false })
})

test.skipIf(!hasSharedData)("three real models' predictions compare as statsmodels has it", async () => {
  const { db, workspace } = desk()
  const models = ['internvl', 'qwen25vl', 'llava']
  await importDataset(db, { name: 'refs', paths: [sharedData('predictions', 'refcoco_testA_refs.jsonl')] }, quietly)
  for (const name of models)
    await importPredictions(db, { dataset: 'refs', name, path: sharedData('predictions', `${name}.jsonl`) }, quietly)

  const { json } = await cli(workspace, 'compare', ...models, '--json')
  expect(json).toMatchObject({
    shared: 1975,
    bothCorrect: 1663,
    onlyA: 103,
    onlyB: 120,
    neither: 89,
    significant: false,
  })
  expect(json.runs.map(({ correct }) => correct)).toEqual([1766, 1783, 966])
  expect(json).toMatchObject(near({ ...reference.predictions, ...reference.predictions.pairs[0] }))
  // One expression of each ref is not the split that papers report.
  expect(labelsOf(json)).toEqual(['subset'])

  const { stdout } = await cli(workspace, 'report', 'internvl', '--format', 'markdown')
  expect(stdout).toContain('| internvl (subset) | 89.4 |')
  expect(stdout).toContain('| samples | 1,975 of 5,657 |')
})

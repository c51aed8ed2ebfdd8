import { expect, test } from 'vitest'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { importPredictions } from '../../src/engine/predictions/import-predictions.ts'
import reference from '../fixtures/analysis/statistics.json' with { type: 'json' }
import { cli } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'
import { hasSharedData, sharedData } from '../support/shared-data.ts'
import { labelsOf, near } from './support.ts'

test.skipIf(!hasSharedData)("three real models' predictions compare as statsmodels has it", async () => {
  const workspace = scratchFolder()
  const models = ['internvl', 'qwen25vl', 'llava']
  await importDataset({ workspace, name: 'refs', paths: [sharedData('predictions', 'refcoco_testA_refs.jsonl')] })
  for (const name of models)
    await importPredictions(
      { workspace, dataset: 'refs', name, path: sharedData('predictions', `${name}.jsonl`) },
      () => {},
    )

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

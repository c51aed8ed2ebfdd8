import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { OFFICIAL_COUNTS } from '../../src/core/scoring/official-splits.ts'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { hasSharedData, sharedData } from '../support/shared-data.ts'
import { desk } from './support.ts'

const labels = ({ id, image, expression, truth, split }) => ({ id, image, expression, truth, split })
/** The labels without their ids or their order. */
const content = (samples) => samples.map((sample) => JSON.stringify({ ...labels(sample), id: 0 })).sort()

describe.skipIf(!hasSharedData)('real RefCOCO files', () => {
  test.each(['sample', 'sample/samples.jsonl'])('%s imports, with progress', async (path) => {
    const { db, samples } = desk()
    const steps = new Set()
    const result = await importDataset(db, { name: 'd', paths: [sharedData(path)] }, ({ step }) => steps.add(step))
    expect(result).toMatchObject({ samples: 590, images: 94, missingImages: 0, added: 590 })
    expect(result.warnings).toEqual([expect.stringContaining('refcoco_val has 104 expressions, not 10,834')])
    expect(samples().filter(({ segmentation }) => segmentation)).toHaveLength(129)
    expect(samples().filter(({ split }) => split === 'refcoco_train')).toHaveLength(98)
    expect(steps).toContain('Saving samples')
  })

  test('the eight splits have the official counts, and the ids of the sample', async () => {
    const user = desk()
    const result = await user.import(sharedData('splits'))
    expect(result).toMatchObject({ samples: 57_457, images: 6549, missingImages: 6549 })
    expect(result.warnings).toEqual([expect.stringContaining('6,549 of 6,549 images not found')])
    const samples = user.samples()
    const splits = Map.groupBy(samples, ({ split }) => split)
    expect(splits.size).toBe(8)
    for (const [split, members] of splits) {
      const counts = { expressions: members.length, images: new Set(members.map(({ image }) => image)).size }
      expect(counts).toEqual(OFFICIAL_COUNTS.get(split))
    }
    const share = ({ truth: [[x1, y1, x2, y2]], width, height }) => ((x2 - x1) * (y2 - y1)) / (width * height)
    expect(samples.filter((sample) => share(sample) < 0.025)).toEqual([])

    await user.import(sharedData('sample'), { name: 'sample' })
    const byId = new Map(samples.map((sample) => [sample.id, labels(sample)]))
    const evaluated = user.samples('sample').filter(({ split }) => split !== 'refcoco_train')
    expect(evaluated.map(({ id }) => byId.get(id))).toEqual(evaluated.map(labels))
    expect(await user.import(sharedData('pth/unc_testA.pth'))).toMatchObject({ samples: 57_457, added: 0, updated: 0 })
  })

  test.each([
    ['unc_testA.pth', 'refcoco_testA.json', 5657],
    ['gref_umd_val.pth', 'refcocog_val.json', 4896],
  ])('%s has exactly the rows of %s', async (pth, json, count) => {
    const user = desk()
    expect((await user.import(sharedData('pth', pth))).samples).toBe(count)
    await user.import(sharedData('splits', json), { name: 'json' })
    const expected = content(user.samples('json'))
    expect(expected).toHaveLength(count)
    expect(content(user.samples()).find((row, index) => row !== expected[index])).toBeUndefined()
  })

  test('a .pth in the zip container', async () => {
    const user = desk()
    await user.import(sharedData('pth/zip_container.pth'))
    expect(user.samples()[0]).toMatchObject({
      image: 'COCO_train2014_000000544294.jpg',
      expression: 'guy on the left wearing the black shirt',
    })
  })

  test.each(['', 'refcoco', 'refcoco/refs(unc).p', 'refcoco/instances.json'])(
    "the original release, by refer-layout/%s, holds the sample's RefCOCO rows",
    async (path) => {
      const user = desk()
      const result = await user.import(sharedData('refer-layout', path), { images: sharedData('sample') })
      expect(result).toMatchObject({ samples: 301, missingImages: 0 })
      expect(new Set(user.samples().map(({ image, truth }) => `${image} ${truth}`)).size).toBe(143)
      await user.import(sharedData('sample'), { name: 'sample' })
      expect(content(user.samples())).toEqual(
        content(user.samples('sample').filter(({ id }) => id.startsWith('refcoco/'))),
      )
    },
  )

  test.each(['pth/unc_testA.pth', 'pth/zip_container.pth', 'splits/refcoco_val.json', 'sample/samples.jsonl'])(
    'half of %s is refused',
    async (name) => {
      const user = desk()
      const bytes = readFileSync(sharedData(name))
      await expect(user.import(user.write(name, bytes.subarray(0, bytes.length / 2)))).rejects.toThrow('cut short')
      expect(user.samples()).toEqual([])
    },
  )
})

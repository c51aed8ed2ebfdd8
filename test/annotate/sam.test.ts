import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { regionOf } from '../../src/core/geometry/mask.ts'
import { holdsPixel } from '../../src/core/geometry/region.ts'
import { startFilling } from '../../src/engine/api/masks.ts'
import { lines } from '../exports/support.ts'
import { scratchEngine } from '../support/engine.ts'
import { maskIou } from '../support/masks.ts'
import { scratchFolder } from '../support/scratch.ts'
import { coffee, fixture } from '../vision/support.ts'

test('a box gives the mask of SAM, clicks refine it, and one that was accepted early follows', async () => {
  const { api, context } = scratchEngine()
  const folder = scratchFolder()
  cpSync(coffee().path, join(folder, 'coffee.jpg'))
  const { datasetId } = await api.annotate.openFolder({ path: folder })
  const [cup, spoon] = fixture('sam.json').map(({ box, mask }) => ({ boxes: [fromXyxy(box)], mask }))
  const add = (truth, wantsMask) =>
    api.annotate.add({ imageId: 1, expression: 'it', origin: 'drawn', truth, wantsMask })
  const maskOf = async (sampleId) => (await api.traces.get({ sampleId })).label.mask

  await add(cup.boxes, true)
  await api.annotate.remove(await add(spoon.boxes, true))
  expect(await maskOf(1)).toBeNull()
  const { file } = await api.exports.counted({ format: 'dataset', filter: { dataset: datasetId } })
  const [{ segmentation, mask_origin }] = lines(await file.text())
  expect([maskIou(segmentation, cup.mask) > 0.97, mask_origin]).toEqual([true, 'model-proposed'])
  expect((await api.jobs.list()).filter(({ error }) => error)).toEqual([])

  const holds = (mask, { x, y }) => holdsPixel(regionOf(mask.segmentation, { width: 600, height: 400 }), x, y)
  const [inCoffee, clicks] = [{ x: 290, y: 140 }, []]
  let mask = await maskOf(1)
  for (const isInside of [!holds(mask, inCoffee), holds(mask, inCoffee)]) {
    clicks.splice(0, 1, { ...inCoffee, isInside })
    mask = await api.masks.make({ imageId: 1, boxes: cup.boxes, clicks, earlier: { boxes: cup.boxes, mask } })
    expect([holds(mask, inCoffee), mask.origin]).toEqual([isInside, 'refined'])
  }

  await api.annotate.change({ sampleId: 1, change: { mask } })
  await api.annotate.change({ sampleId: 1, change: { truth: [fromXyxy([165, 10, 415, 305])] }, wantsMask: true })
  expect(await maskOf(1)).toEqual(mask)

  // On an encoded image the edit's own answer waits for the mask.
  await api.annotate.change({ sampleId: 1, change: { truth: spoon.boxes }, wantsMask: true })
  expect(maskIou((await maskOf(1)).segmentation, spoon.mask)).toBeGreaterThan(0.97)

  await add(cup.boxes, false)
  expect(await startFilling(context, datasetId).ended).toEqual({ made: 1, warnings: [] })
})

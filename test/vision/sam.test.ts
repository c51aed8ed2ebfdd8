import { expect, test } from 'vitest'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { maskIou } from '../support/masks.ts'
import { coffee, fixture, realModel } from './support.ts'

const { vision, model } = realModel('sam-vit-base')

test('masks are those of transformers, and the image is encoded once', async () => {
  const runs = []
  for (const { box, mask } of fixture('sam.json')) {
    const result = await vision.segment({ model, image: coffee(), box: fromXyxy(box) })
    expect(maskIou(result.mask, mask)).toBeGreaterThan(0.999)
    runs.push(result.graphRuns)
  }
  expect(runs).toEqual([['sam-image', 'sam-mask'], ['sam-mask']])
})

test('clicks on an earlier mask give that of transformers, once the encoding has been handed over', async () => {
  const [{ box, mask: prior, clicks, refined }] = fixture('sam.json')
  const call = { model, image: coffee(), box: fromXyxy(box), clicks, prior }
  expect((await vision.refine(call)).mask).toBeUndefined()
  const { mask } = await vision.refine({ ...call, encoded: await vision.encode(call) })
  expect(maskIou(mask, refined)).toBeGreaterThan(0.995)
  expect(maskIou(prior, refined)).toBeLessThan(0.8)
})

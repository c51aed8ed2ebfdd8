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

import { expect, test } from 'vitest'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { coffee, expectNear, fixture, realModel } from './support.ts'

const { vision, model } = realModel('siglip-base-patch16-224')
const { phrases, boxes, logits } = fixture('siglip.json')

test.each([
  ['fp32', 0.01],
  ['int8', 0.7],
])('in %s the logits are those of transformers, and nothing is encoded twice', async (precision, tolerance) => {
  const call = { model: { ...model, precision }, picture: coffee(), phrases, boxes: boxes.map(fromXyxy) }
  expectNear((await vision.match(call)).logits, logits, tolerance)
  expect((await vision.match({ ...call, phrases: [phrases[0], 'a spoon'] })).graphRuns).toHaveLength(1)
})

import { expect, test } from 'vitest'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { dotOf, lengthOf, quantised } from '../../src/core/looks/vectors.ts'
import { coffee, expectNear, fixture, realModel } from './support.ts'

const { vision, model } = realModel('siglip2-base-patch16-224')
const { phrases, boxes, windows, even, focused } = fixture('siglip2.json')

test.each([
  ['fp32', 0.01],
  ['int8', 1.5],
])('in %s the logits are those of transformers, and nothing is encoded twice', async (precision, tolerance) => {
  const match = (isFocused, asked = phrases) =>
    vision.match({
      model: { ...model, precision },
      image: coffee(),
      phrases: asked,
      boxes: boxes.map(fromXyxy),
      look: { windows: windows.map(fromXyxy), focused: isFocused },
    })
  expectNear((await match(false)).logits, even, tolerance)
  expectNear((await match(true)).logits, focused, tolerance)
  expect((await match(true, [phrases[0]])).graphRuns).toEqual(['siglip2-head'])
})

test("the stored embeddings of crops and descriptions give the model's logits", async () => {
  const call = { model: { ...model, precision: 'int8' }, image: coffee(), phrases, boxes: boxes.map(fromXyxy) }
  const { logits } = await vision.match(call)
  const vectors = (await vision.match({ ...call, wantsEmbeddings: true })).embeddings.map(quantised)
  // The checkpoint's scale and bias.
  const logitOf = (crop, text) => (112.668907 * dotOf(crop, text)) / lengthOf(crop) / lengthOf(text) - 16.771725
  const fitsOf = (text) => vectors.slice(0, boxes.length).map((crop) => logitOf(crop, text))
  expectNear(vectors.slice(boxes.length).map(fitsOf), logits, 0.5)
})

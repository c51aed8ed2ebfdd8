import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { ambiguityInWords } from '../../src/core/scoring/verdict.ts'
import { groundAmong, spending } from './scene.ts'

const size = { width: 1000, height: 500 }
const at = (x, side = 180) => fromXyxy([x, 150, x + side, 150 + side])
const helmets = ['blue', 'red', 'blue'].map((hue, place) => ({ concept: 'helmet', hue, box: at(50 + 350 * place) }))
const [first, second, third] = helmets.map(({ box }) => box)
const confidenceIn = async (query, things = helmets) => (await groundAmong(things, size, query, {})).confidence

async function secondOpinion(query, box) {
  const settings = { agent: { url: 'http://127.0.0.1:1' }, confidence: { enabled: true, accuracy: 0.9 } }
  const agent = async () => ({ ...spending, text: '', boxes: [box] })
  return (await groundAmong(helmets, size, query, settings, { agent })).confidence
}

test('a bare noun fits all of its kind, and each gets words of its own', async () => {
  const confidence = await confidenceIn('the helmet')
  expect(confidence).toEqual({
    reading: 'ambiguous',
    value: 1 / 3,
    hints: ['on the left'],
    rivals: [
      { box: second, hints: ['in the middle', 'red'] },
      { box: third, hints: ['on the right'] },
    ],
  })
  expect(ambiguityInWords(confidence)).toBe(
    'The words fit 2 other objects as well. To single out this one, add “on the left”',
  )
})

test('a colour leaves those that have it', async () => {
  expect(await confidenceIn('blue helmet')).toMatchObject({ reading: 'ambiguous', rivals: [{ box: third }] })
  expect(await confidenceIn('red helmet')).toEqual({ reading: 'sure', value: expect.any(Number) })
})

test('size wins the answer, but does not make it sure', async () => {
  const bananas = [at(20, 330), at(600, 130)].map((box) => ({ concept: 'banana', box }))
  expect(await confidenceIn('the banana', bananas)).toMatchObject({
    reading: 'ambiguous',
    value: 0.5,
    hints: ['on the left', 'at the bottom', 'largest'],
  })
})

test.each([
  'left helmet',
  'second helmet',
  'the darker helmet',
  'the biggest helmet',
  'the other helmet',
  'helmet next to the wall',
  'the shiny scratched plastic helmet',
  'the giraffe',
])('"%s" is not called ambiguous', async (query) => {
  expect((await confidenceIn(query)).reading).not.toBe('ambiguous')
})

test('a part of the object, and a thing of another kind, are no rivals', async () => {
  const things = [at(50, 300), at(60, 190)].map((box) => ({ concept: 'dog', box }))
  expect((await confidenceIn('the dog', [...things, { concept: 'cat', box: at(600, 300) }])).reading).not.toBe(
    'ambiguous',
  )
})

test('the first hint of each object leads the method to that object', async () => {
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.integer({ min: 0, max: 4 }), { minLength: 2 }), async (slots) => {
      const things = slots.map((slot) => ({ concept: 'dog', box: at(10 + 200 * slot) }))
      const { prediction, confidence } = await groundAmong(things, size, 'the dog', {})
      const all = [{ box: prediction[0], hints: confidence.hints }, ...confidence.rivals]
      expect(all).toHaveLength(slots.length)
      for (const { box, hints } of all) {
        const { prediction, confidence } = await groundAmong(things, size, `the dog ${hints[0]}`, {})
        expect([prediction, confidence.rivals], hints[0]).toEqual([[box], undefined])
      }
    }),
    { seed: 3, numRuns: 30 },
  )
})

test("an agent's answer gets its own rivals, whichever of them it chose", async () => {
  expect(await secondOpinion('the helmet', third)).toMatchObject({
    reading: 'ambiguous',
    hints: ['on the right'],
    rivals: [{ box: first }, { box: second }],
  })
  expect(await secondOpinion('blue helmet', third)).toMatchObject({ value: 0.5, rivals: [{ box: first }] })
})

test.each([
  ['the helmet', fromXyxy([0, 0, 40, 40])],
  ['blue helmet', second],
  ['red helmet', second],
  ['scratched helmet', second],
])('an agent\'s answer to "%s" has no rivals', async (query, box) => {
  expect((await secondOpinion(query, box)).rivals).toBeUndefined()
})

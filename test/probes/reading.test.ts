import { expect, test } from 'vitest'
import { figuresOf } from '../../src/core/probes/figures.ts'
import { readingOf } from '../../src/core/probes/reading.ts'
import { seededRandom } from '../../src/core/random.ts'

const hits = { random: 0.3, largest: 0.4, central: 0.3, mean: 0.05, objects: 3 }

/** Three samples an image. `pairOf` gives each its verdicts. */
const pairs = (count, pairOf) =>
  Array.from({ length: count }, (_, at) => ({ imageId: Math.floor(at / 3), hits, gaveNone: false, ...pairOf(at) }))
const signOf = (name, list) => {
  const { reading, sign } = readingOf(name, figuresOf(name, list))
  return [reading, sign].join(' ').trim()
}

test.each([
  ['typos', 'brittle loss', (at) => ({ wasRight: true, isRight: at % 5 > 0, isSame: at % 5 > 0 })],
  ['mirror', 'brittle moving', (at) => ({ wasRight: at % 2 === 0, isRight: at % 2 === 1, isSame: false })],
  ['blank', 'shortcut above-chance', (at) => ({ wasRight: true, isRight: at % 4 === 0, isSame: at % 4 === 0 })],
  ['blank', 'sound', (at) => ({ wasRight: true, isRight: at % 9 === 0, isSame: at % 9 === 0 })],
  ['no-words', 'sound', (at) => ({ wasRight: true, isRight: at % 4 === 0, isSame: at % 4 === 0 })],
  ['erase', 'sound', (at) => ({ wasRight: at % 4 === 0, isRight: false, isSame: at % 4 > 0 })],
])('%s reads as "%s"', (name, expected, pairOf) => {
  expect(signOf(name, pairs(300, pairOf))).toBe(expected)
  expect(signOf(name, pairs(3, pairOf))).toBe('unclear')
})

test('luck that an image shares seldom makes a steady model read as brittle', () => {
  const random = seededRandom(1)
  const trials = Array.from({ length: 400 }, () => {
    const luck = Array.from({ length: 60 }, random)
    const list = pairs(180, (at) => {
      const own = luck[Math.floor(at / 3)]
      return { wasRight: own >= 0.05, isRight: own < 0.05 || own >= 0.1, isSame: own >= 0.1 }
    })
    return signOf('mirror', list).startsWith('brittle')
  })
  expect(trials.filter(Boolean).length / trials.length).toBeLessThan(0.05)
})

import { expect, test } from 'vitest'
import { mixed } from '../../src/core/audit/queue.ts'
import { suspicionsOf } from '../../src/core/audit/suspects.ts'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { scratchEngine } from '../support/engine.ts'
import { hasSharedData } from '../support/shared-data.ts'
import { simulatedAudits } from './simulation.ts'
import { objectAt } from './support.ts'
import { MODELS, swapCheck } from './swaps.ts'

const boxAt = (place) => fromXyxy(objectAt(place))

/** `chosen` has the place of each run's answer. */
function sample(image, expression, place, chosen, truth = boxAt(place)) {
  const answers = chosen.map((at) => ({ boxes: [boxAt(at)], isRight: at === place }))
  return { image, expression, truth: [truth], size: { width: 400, height: 200 }, answers }
}

/** Among samples that set each run's record. By default each run is wrong on a tenth of its own. */
function judged(samples, isWrong = (at, run) => at % 10 === run) {
  const runs = samples[0].answers.map((_, run) => run)
  const others = Array.from({ length: 100 }, (_, at) =>
    sample(
      100 + at,
      'car',
      0,
      runs.map((run) => Number(isWrong(at, run))),
    ),
  )
  return suspicionsOf([...samples, ...others], ['a', 'b', 'c'])
}

test.each([
  [[sample(1, 'car', 0, [1, 1])], 'a, b agree on another object.'],
  [[sample(1, 'car', 0, [1])], 'a chose another object.'],
  [[sample(1, 'car', 0, [1]), sample(1, 'red one', 0, [0])], 'Asked “red one”, runs do find this box.'],
  [[sample(1, 'car on the right', 0, [0])], 'The words say “right”, and the box is on the left.'],
  [
    [sample(1, 'Red car', 0, [0]), sample(1, 'red car.', 1, [1])],
    'The same words are given to another object of this image.',
  ],
  [[sample(1, 'car', 0, [0], fromXyxy([5, 5, 5, 50]))], 'The box has no area.'],
  [[sample(1, 'car', 0, [0], fromXyxy([300, 0, 500, 50]))], '50% of the box lies outside the image.'],
])('each sign raises the score and says why: %#', (samples, reason) => {
  const suspicions = judged(samples)
  expect(suspicions[0].reasons).toContain(reason)
  expect(suspicions.at(-1).reasons).toEqual([])
  expect(suspicions[0].score).toBeGreaterThan(suspicions.at(-1).score)
})

test('a side word of another object is no sign', () => {
  for (const words of ['car to the right of the tree', 'second car from the right'])
    expect(judged([sample(1, words, 0, [0])])[0].reasons).toEqual([])
})

test('a copy of a run adds nothing, and a poor run less than a good one', () => {
  const scoreOf = (chosen, isWrong) => judged([sample(1, 'car', 0, chosen)], isWrong)[0].score
  const alone = scoreOf([1])
  const withPoor = scoreOf([1, 1], (at, run) => (run === 0 ? at % 10 === 0 : at % 2 === 1))
  expect(scoreOf([1, 1], (at) => at % 10 === 0)).toBeCloseTo(alone)
  expect(withPoor).toBeGreaterThan(alone)
  expect(scoreOf([1, 1])).toBeGreaterThan(withPoor)
})

test.skipIf(!hasSharedData)('three real models put 93 of 100 swapped labels among the first 150', async () => {
  const found = await swapCheck(scratchEngine().context, 1)
  expect(found(MODELS)).toBeGreaterThanOrEqual(93)
})

test('the queue takes its two lists in step, and a label of both once', () => {
  const queue = mixed(['a', 'b', 'c'], ['x', 'a', 'y'])
  expect(queue.map(({ item, isRandom }) => (isRandom ? item.toUpperCase() : item)).join('')).toBe('aXbcY')
})

test.each([60, 200])('the estimate is unbiased and its interval holds, after %i verdicts', (verdicts) => {
  const { share, mean, coverage, ofQueue } = simulatedAudits({ labels: 1000, rate: 0.1, verdicts, rounds: 600 })
  expect(Math.abs(mean - share)).toBeLessThan(0.006)
  expect(coverage).toBeGreaterThan(0.92)
  expect(ofQueue).toBeGreaterThan(2 * share)
})

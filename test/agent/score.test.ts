import { expect, test } from 'vitest'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { filterDetections } from '../../src/core/pipeline/stages/filter.ts'
import { emptyTrace } from '../../src/core/pipeline/trace.ts'
import { oracleFor, outcomeOf, scorePrediction, scoreResult } from '../../src/core/scoring/score.ts'

const target = [0, 0, 20, 20]
const other = [50, 0, 100, 100]

/** Boxes come best first; `choice` is a candidate number or an outcome. */
function score(boxes, choice, { rules, benchmarkRule, ...changes } = {}) {
  const found = boxes.map((box, rank) => ({ box: fromXyxy(box), score: 0.9 - rank / 10, concept: 'thing' }))
  const filtered = filterDetections(
    found,
    { width: 100, height: 100 },
    { threshold: 0.05, minArea: 0.025, nmsOverlap: 0.5, primary: 10, ...rules },
  )
  const chosen = typeof choice === 'number' ? [choice] : []
  const selection = { outcome: chosen.length ? 'chosen' : choice, chosen, steps: [] }
  const prediction = chosen.map((number) => filtered.candidates[number].box)
  const trace = { ...emptyTrace('paper', 'q'), concepts: ['thing'], ...filtered, selection, prediction, ...changes }
  return scoreResult({ outcome: outcomeOf(trace), prediction, trace, benchmarkRule }, [fromXyxy(target)])
}

test.each([
  [null, true, score([other, target], 1)],
  ['error', true, score([target], 'rejected', { error: { stage: 'select', message: 'down' } })],
  ['no-concepts', false, score([], undefined, { concepts: [] })],
  ['not-detected', false, score([other, [0, 0, 20, 2]], 0)],
  ['not-detected', false, score([other, target], 0, { rules: { threshold: 0.85 } })],
  ['loose-box', false, score([[0, 0, 20, 40]], 0)],
  ['too-small', false, score([other, [0, 0, 15, 15]], 0)],
  [
    'suppressed',
    false,
    score(
      [
        [0, 0, 20, 45],
        [0, 0, 20, 30],
      ],
      0,
    ),
  ],
  ['unreadable', true, score([target], 'unreadable')],
  ['rejected', true, score([target], 'rejected')],
  ['undescribed', true, score([other, target], 0, { rules: { primary: 1 } })],
  ['wrong-pick', true, score([other, target], 0)],
  // Its centre is inside, whatever its IoU, and also where no box was given.
  ['rejected', true, score([[0, 0, 36, 36]], 'rejected', { benchmarkRule: 'point' })],
  ['loose-box', false, score([[0, 0, 20, 44]], 'rejected', { benchmarkRule: 'point' })],
])('blame %s', (blame, recalled, result) => {
  expect(result).toMatchObject({ blame, recalled, correct: blame === null })
})

test('an overlap of exactly a half is correct only under "at least"', () => {
  const pair = [[fromXyxy([0, 0, 20, 40])], [fromXyxy(target)]]
  expect(scorePrediction('chosen', ...pair)).toEqual({ iou: 0.5, correct: false })
  expect(scorePrediction('chosen', ...pair, { threshold: 0.5, inclusive: true }).correct).toBe(true)
})

test('a result without candidates is a wrong box or unreadable', () => {
  const blameOf = (outcome, prediction) => scoreResult({ outcome, prediction, trace: null }, [fromXyxy(target)]).blame
  expect([blameOf('chosen', [fromXyxy(other)]), blameOf('unreadable', [])]).toEqual(['wrong-box', 'unreadable'])
})

test('sets must match box for box, and only a real "none" fits no target', () => {
  const [a, b] = [target, other].map(fromXyxy)
  const isCorrect = (...args) => scorePrediction(...args).correct
  expect([
    isCorrect('chosen', [b, a], [a, b]),
    isCorrect('chosen', [a], [a, b]),
    isCorrect('chosen', [a, a], [a, b]),
  ]).toEqual([true, false, false])
  expect([isCorrect('rejected', [], []), isCorrect('chosen', [a], []), isCorrect('error', [], [])]).toEqual([
    true,
    false,
    false,
  ])
})

test("the oracle picks by the benchmark's rule", () => {
  const boxes = [other, [0, 0, 36, 36]].map(fromXyxy)
  expect(['iou', 'point'].map((rule) => oracleFor([fromXyxy(target)], rule)(boxes))).toEqual([null, 1])
})

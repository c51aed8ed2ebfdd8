import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fromXywh, fromXyxy } from '../../src/core/geometry/box.ts'
import { filterDetections } from '../../src/core/pipeline/stages/filter.ts'
import { emptyTrace } from '../../src/core/pipeline/trace.ts'
import { outcomeOf } from '../../src/core/scoring/score.ts'
import { formatIou, verdictOf } from '../../src/core/scoring/verdict.ts'

const image = { width: 1000, height: 1000 }
const LEFT = fromXyxy([0, 0, 400, 400])
const RIGHT = fromXyxy([600, 0, 900, 300])
const SMALL = fromXyxy([0, 900, 100, 1000])
const WEAK = fromXyxy([500, 500, 900, 900])
const NEAR_LEFT = fromXyxy([0, 0, 400, 250])
const FOUND = [
  [LEFT, 0.9],
  [RIGHT, 0.8],
  [NEAR_LEFT, 0.5],
  [SMALL, 0.4],
  [WEAK, 0.03],
]

function resultWith({ found = FOUND, chosen = [0], outcome = 'chosen', primary = 10, method = 'paper', ...rest } = {}) {
  const filtered = filterDetections(
    found.map(([box, score]) => ({ box, score, concept: 'cup' })),
    image,
    { threshold: 0.05, minArea: 0.025, nmsOverlap: 0.5, primary },
  )
  const picked = filtered.candidates.filter(({ number }) => outcome === 'chosen' && chosen.includes(number))
  const selection =
    filtered.candidates.length > 0 ? { outcome, chosen: picked.map((one) => one.number), steps: [] } : null
  const prediction = picked.map(({ box }) => box)
  const trace = {
    ...emptyTrace(method, 'cup'),
    image,
    concepts: ['cup'],
    threshold: 0.05,
    ...filtered,
    selection,
    prediction,
    ...rest,
  }
  return { outcome: outcomeOf(trace), prediction, trace }
}

test.each([
  [null, null, {}, [LEFT], 'The selector chose candidate 0, which matches the target.'],
  [null, null, { chosen: [0, 1] }, [RIGHT, LEFT], 'The selector chose candidates 0 and 1, which match the targets.'],
  [null, null, { outcome: 'rejected' }, [], 'The expression means no object, and none was chosen.'],
  [
    'error',
    'describe',
    { error: { stage: 'describe', message: 'Timed out.' } },
    [LEFT],
    'The describe stage failed: Timed out.',
  ],
  ['no-concepts', 'concepts', { found: [], concepts: [] }, [LEFT], 'there were none for the detector'],
  ['not-detected', 'detect', {}, [fromXyxy([200, 700, 400, 900])], 'no box for any concept came near the target'],
  ['not-detected', 'detect', {}, [WEAK], 'a box fitted the target, but scored 0.030, under the threshold of 0.05'],
  ['loose-box', 'detect', {}, [fromXyxy([600, 0, 900, 100])], 'candidate 1, overlaps the target by only IoU 0.33'],
  ['too-small', 'filter', {}, [SMALL], 'was too small, at 1.0% of the image'],
  ['too-small', 'filter', {}, [LEFT, SMALL], 'a box fitted one target, but was too small'],
  ['suppressed', 'filter', {}, [fromXyxy([0, 0, 400, 180])], 'was suppressed by candidate 0'],
  [
    'unreadable',
    'select',
    { outcome: 'unreadable' },
    [RIGHT],
    "candidate 1 is the target, but the selector's reply held no valid answer",
  ],
  ['rejected', 'select', { outcome: 'rejected' }, [RIGHT], 'candidate 1 is the target, but the selector chose none'],
  ['undescribed', 'describe', { primary: 1 }, [RIGHT], 'candidate 1 is the target, but got no description'],
  ['undescribed', 'rank', { primary: 1, method: 'evidence' }, [RIGHT], 'ranked too low to be checked'],
  ['wrong-pick', 'select', {}, [RIGHT], 'candidate 1 is the target, but the selector chose candidate 0'],
  ['wrong-pick', 'select', {}, [RIGHT, LEFT], 'candidates 0 and 1 are the targets, but the selector chose candidate 0'],
  ['wrong-pick', 'select', {}, [], 'The selector chose candidate 0, but the expression means no object.'],
])('%s at %s (%#)', (blame, stage, options, truth, words) => {
  expect(verdictOf(resultWith(options), truth)).toMatchObject({
    score: { blame },
    stage,
    sentence: expect.stringContaining(words),
  })
})

test('points at the dropped box that held the target', () => {
  const result = resultWith()
  for (const box of [SMALL, WEAK]) expect(result.trace.detections[verdictOf(result, [box]).dropped].box).toBe(box)
})

test('speaks of results without a trace, a label or an answer', () => {
  const imported = { outcome: 'chosen', prediction: [LEFT], trace: null }
  expect(verdictOf(imported, [fromXyxy([0, 0, 400, 100])]).sentence).toBe(
    'The model gave a box that overlaps the target by only IoU 0.25.',
  )
  expect(verdictOf(imported, null)).toMatchObject({ score: null, sentence: 'The model gave a box.' })
  expect(verdictOf({ outcome: 'pending', prediction: [], trace: null }, [LEFT]).score).toBeNull()
})

test('a rounded IoU never seems to lie on the threshold', () => {
  expect([0.5, 0.5004, 0.496, 0.72].map(formatIou)).toEqual(['0.50', '0.5004', '0.496', '0.72'])
})

test('every sentence is whole', () => {
  const step = (min, max) => fc.integer({ min, max }).map((value) => value * 100)
  const box = fc.tuple(step(0, 2), step(0, 1), step(1, 4), step(1, 3)).map(fromXywh)
  const options = fc.record({
    found: fc.array(fc.tuple(box, fc.constantFrom(0.03, 0.2, 0.9)), { maxLength: 12 }),
    chosen: fc.constantFrom([0], [0, 1]),
    outcome: fc.constantFrom('chosen', 'rejected', 'unreadable'),
    primary: fc.constantFrom(1, 10),
  })
  const property = fc.property(options, fc.array(box, { maxLength: 2 }), (given, truth) => {
    const { sentence } = verdictOf(resultWith(given), truth)
    expect(sentence).toMatch(/^[A-Z].*\.$/)
    expect(sentence).not.toMatch(/undefined|null|NaN|\?/)
  })
  fc.assert(property, { seed: 3, numRuns: 1000 })
})

import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { comparePairs, sumByImage } from '../../src/core/comparison/pair.ts'
import { isMissed, recallCurves, sweepThresholds } from '../../src/core/diagnosis/sweep.ts'
import { bestIou, fromXywh } from '../../src/core/geometry/box.ts'
import { filterDetections } from '../../src/core/pipeline/stages/filter.ts'
import { pText } from '../../src/core/scoring/figures.ts'
import { scoreGeneralised } from '../../src/core/scoring/generalised.ts'
import { deviationOf, rateOf } from '../../src/core/statistics/statistics.ts'
import { criticalT, twoSidedP } from '../../src/core/statistics/student.ts'
import reference from '../fixtures/analysis/statistics.json' with { type: 'json' }
import { near } from './support.ts'

const runsOf = (...marks) => marks.map((text, at) => ({ name: 'ABC'[at], correct: Uint8Array.from(text, Number) }))
const ownImages = (count) => Array.from({ length: count }, (_, image) => image)
const box = (x, y, width, height) => fromXywh([x, y, width, height])

test("Student's distribution agrees with SciPy", () => {
  for (const { degrees, t, p, critical } of reference.student)
    expect([twoSidedP(t, degrees), criticalT(degrees)]).toEqual(near([p, critical]))
})

test.each(reference.generated)('intervals and p-values agree with statsmodels, case %#', (given) => {
  const runs = runsOf(...given.correct)
  const rates = runs.map(({ correct }) => rateOf(sumByImage(given.images, (row) => correct[row])))
  expect({ runs: rates, pairs: comparePairs(runs, given.images) }).toMatchObject(near(given.expected))
})

test('copies of a sample within one image add no certainty', () => {
  const [a, b] = ['111111111111000000001111', '000000000000111100001111']
  const tenfold = (text) => text.replace(/./g, (mark) => mark.repeat(10))
  const [once] = comparePairs(runsOf(a, b), ownImages(24))
  const images = ownImages(240).map((row) => Math.floor(row / 10))
  expect(comparePairs(runsOf(tenfold(a), tenfold(b)), images)[0].pValue).toBeCloseTo(once.pValue, 12)
})

test('the sentence claims no more than the data hold', () => {
  const first = (...marks) => comparePairs(runsOf(...marks), ownImages(marks[0].length))[0]
  expect(first('1010', '1010')).toMatchObject({ pValue: 1, sentence: 'A and B are right on exactly the same samples.' })
  expect(first('1', '0')).toMatchObject({ difference: 1, interval: null, pValue: null, significant: false })
  // The t-test alone would call these four images significant; the sign test gives 0.125.
  const few = first('1'.repeat(200), '0000'.padEnd(200, '1'))
  expect(few.pValue).toBeLessThan(0.05)
  expect(few).toMatchObject({ significant: false, sentence: expect.stringContaining('only 4 images') })
  expect(first('0'.repeat(12), '1'.repeat(12))).toMatchObject({
    difference: -1,
    pValue: 2 / 2 ** 12,
    significant: true,
    sentence: expect.stringMatching(/^B is 100.0 points ahead of A, which is more than noise/),
  })
  const close = ['1'.repeat(15).padEnd(100, '0'), '0'.repeat(15).padEnd(20, '1').padEnd(100, '0')]
  expect(first(...close).significant).toBe(true)
  expect(first(...close, close[0]).sentence).toContain('among 3 pairs that could be noise')
  expect(pText(0.0499)).toBe('p = 0.049')
})

test('a perfect score still has an interval, and equal repeats no deviation', () => {
  expect(rateOf(sumByImage(ownImages(10), () => 1)).interval).toEqual([expect.closeTo(0.6615, 3), 1])
  expect(deviationOf([0.1, 0.1, 0.1])).toBe(0)
  expect(deviationOf([0.6, 0.7, 0.8])).toBeCloseTo(0.1, 12)
})

test("gRefCOCO's metrics match by generalised IoU, and give no credit for a failure", () => {
  const [left, right] = [box(0, 0, 100, 100), box(200, 0, 100, 100)]
  const results = [
    ['chosen', [right, left], [left, right]],
    ['chosen', [left], [left, right]],
    // IoU 0.506, but generalised IoU 0.459.
    ['chosen', [box(18, 18, 100, 100)], [left]],
    ['chosen', [box(0, 0, 50, 100)], [left]],
    ['rejected', [], [left]],
    ['rejected', [], []],
    ['error', [], []],
    ['chosen', [left], []],
  ].map(([outcome, prediction, truth]) => ({ outcome, prediction, truth }))
  expect(scoreGeneralised(results)).toEqual({
    precision: 3 / 8,
    noTargetAccuracy: 1 / 3,
    targetAccuracy: 4 / 5,
    noTarget: 3,
    multiTarget: 2,
  })
})

test('one sweep equals running the filter at each threshold', () => {
  const image = { width: 10, height: 10 }
  const anyBox = fc
    .tuple(fc.nat(3), fc.nat(3), fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 6 }))
    .map(fromXywh)
  const detection = fc.record({ box: anyBox, score: fc.nat(20).map((n) => n / 20), concept: fc.constant('cup') })
  const rules = fc.record({ nmsOverlap: fc.constantFrom(0.2, 0.5, 1), minArea: fc.constantFrom(0, 0.1) })
  const thresholds = sweepThresholds(0.05, 0.123).filter((_, index) => index % 10 === 0)
  const property = fc.property(fc.array(detection, { maxLength: 25 }), anyBox, rules, (detections, target, rules) => {
    const sample = { id: 1, image, truth: [target], size: 'under-5', detections }
    for (const point of recallCurves([sample], rules, thresholds).candidates) {
      const { candidates } = filterDetections(detections, image, { ...rules, threshold: point.threshold, primary: 10 })
      const recall = Number(
        bestIou(
          candidates.map(({ box }) => box),
          target,
        ) > 0.5,
      )
      expect(point).toMatchObject({ meanBoxes: candidates.length, recall, under5: recall, under20: recall })
      expect(isMissed(sample, 'candidates', rules, point.threshold)).toBe(recall === 0)
    }
  })
  fc.assert(property, { seed: 6, numRuns: 60 })
})

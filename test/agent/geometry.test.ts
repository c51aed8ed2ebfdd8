import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { area, areaFraction, clip, fromXywh, fromXyxy, iou } from '../../src/core/geometry/box.ts'
import { promptCoordinates } from '../../src/core/methods/paper/coordinates.ts'
import { filterDetections } from '../../src/core/pipeline/stages/filter.ts'
import { seededSubset } from '../../src/core/random.ts'

const seed = 7
const image = { width: 640, height: 480 }
const rules = { threshold: 0.05, minArea: 0.025, nmsOverlap: 0.5, primary: 3 }
const anyBox = fc
  .tuple(fc.nat(500), fc.nat(400), fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: 300 }))
  .map(fromXywh)
const anyDetections = fc.array(
  fc.record({ box: anyBox, score: fc.nat(100).map((n) => n / 100), concept: fc.constantFrom('a', 'b') }),
  { maxLength: 30, size: 'max' },
)

test('overlap has its known values, and a degenerate box overlaps nothing', () => {
  expect(iou(fromXyxy([0, 0, 2, 2]), fromXyxy([1, 1, 3, 3]))).toBe(1 / 7)
  expect(iou(fromXyxy([5, 5, 5, 9]), fromXyxy([5, 5, 5, 9]))).toBe(0)
  expect(iou(fromXyxy([9, 9, 0, 0]), fromXyxy([0, 0, 9, 9]))).toBe(0)
})

test('overlap is symmetric and bounded, and clipping never adds area', () => {
  fc.assert(
    fc.property(anyBox, anyBox, (a, b) => {
      expect(iou(a, b)).toBe(iou(b, a))
      expect(iou(a, a)).toBe(1)
      expect(iou(a, b)).toBeLessThanOrEqual(Math.min(area(a), area(b)) / Math.max(area(a), area(b)))
      expect(area(clip(a, image))).toBeLessThanOrEqual(area(a))
    }),
    { seed },
  )
})

test('prompts count from the bottom left', () => {
  expect(promptCoordinates(fromXyxy([0, 0, 320, 240]), image)).toBe('[0.250, 0.750, 0.500, 0.500]')
})

test('a box that is too small suppresses nothing, and suppression crosses concepts', () => {
  const { detections } = filterDetections(
    [
      { box: fromXywh([0, 0, 80, 80]), score: 0.9, concept: 'cup' },
      { box: fromXywh([0, 0, 90, 90]), score: 0.5, concept: 'cup' },
      { box: fromXywh([0, 0, 95, 95]), score: 0.4, concept: 'mug' },
    ],
    image,
    rules,
  )
  expect(detections.map(({ fate, suppressedBy }) => [fate, suppressedBy])).toEqual([
    ['too-small', undefined],
    ['primary', undefined],
    ['suppressed', 1],
  ])
})

test('every box gets a fate that its reason bears out', () => {
  fc.assert(
    fc.property(anyDetections, (found) => {
      const { detections, candidates } = filterDetections(found, image, rules)
      expect(detections).toHaveLength(found.length)
      for (const { fate, box, score, suppressedBy } of detections) {
        expect(fate === 'low-score').toBe(score < rules.threshold)
        if (fate !== 'low-score') expect(fate === 'too-small').toBe(areaFraction(box, image) < rules.minArea)
        if (fate !== 'suppressed') continue
        expect(['primary', 'other']).toContain(detections[suppressedBy].fate)
        expect(detections[suppressedBy].score).toBeGreaterThanOrEqual(score)
        expect(iou(detections[suppressedBy].box, box)).toBeGreaterThan(rules.nmsOverlap)
      }
      candidates.forEach(({ number, box, detection }, index) => {
        expect([number, detections[detection].fate]).toEqual([index, index < rules.primary ? 'primary' : 'other'])
        for (const later of candidates.slice(index + 1)) {
          expect(area(later.box)).toBeLessThanOrEqual(area(box))
          expect(iou(later.box, box)).toBeLessThanOrEqual(rules.nmsOverlap)
        }
      })
    }),
    { seed },
  )
})

test('a seed names the same subset in every release, and subsets nest', () => {
  const items = Array.from({ length: 100 }, (_, index) => index)
  expect(seededSubset(items, 5, 1)).toMatchInlineSnapshot(`
    [
      1,
      17,
      22,
      47,
      63,
    ]
  `)
  expect(seededSubset(items, 20, 1)).toEqual(expect.arrayContaining(seededSubset(items, 5, 1)))
  expect(seededSubset(items, 5, 2)).not.toEqual(seededSubset(items, 5, 1))
})

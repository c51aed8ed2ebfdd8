import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { InputError } from '../../src/core/errors.ts'
import { decodeMask, encodeMask, maskIou, toMask } from '../../src/core/geometry/mask.ts'
import { fixture } from './support.ts'

const { cases, crowd, ...image } = fixture('masks.json')
const size = [image.height, image.width]

test('polygons give the pixels, encoding and overlap of pycocotools', () => {
  const first = toMask(cases[0].polygons, image)
  for (const { polygons, counts, area, iouWithFirst } of cases) {
    const mask = toMask(polygons, image)
    expect(encodeMask(mask)).toEqual({ size, counts })
    expect(toMask({ size, counts }, image).data.reduce((sum, pixel) => sum + pixel)).toBe(area)
    expect(maskIou(mask, first)).toBeCloseTo(iouWithFirst, 12)
  }
})

test('plain run lengths go down the columns, and compress as in pycocotools', () => {
  expect([...decodeMask({ size: [2, 3], counts: [1, 2, 3] }).data]).toEqual([0, 1, 0, 1, 0, 0])
  expect(encodeMask(toMask(crowd, image)).counts).toBe(crowd.compressed)
})

test('any mask survives encoding', () => {
  const masks = fc
    .record({ width: fc.integer({ min: 1, max: 20 }), height: fc.integer({ min: 1, max: 20 }) })
    .chain(({ width, height }) =>
      fc
        .uint8Array({ min: 0, max: 1, minLength: width * height, maxLength: width * height })
        .map((data) => ({ width, height, data })),
    )
  fc.assert(
    fc.property(masks, (mask) => void expect(decodeMask(encodeMask(mask))).toEqual(mask)),
    { seed: 1 },
  )
})

test('a list of masks counts as its union', () => {
  const [a, b, c] = cases.map(({ polygons }) => polygons)
  expect(maskIou([toMask(a, image), toMask(b, image)], toMask(c, image))).toBe(
    maskIou(toMask([...a, ...b], image), toMask(c, image)),
  )
  expect(maskIou([], toMask(a, image))).toBe(0)
})

test.each([
  ['runs that fall short', { size, counts: [5, 5] }],
  ['a negative run', { size: [2, 2], counts: [5, -1] }],
  ['text that is no encoding', { size, counts: 'not a mask' }],
  ['a huge size', { size: [1e6, 1e6], counts: [1e12] }],
  ['half a point', [[1, 1, 9, 1, 9, 9, 1]]],
  ['a wild coordinate', [[0, 0, 1e15, 0, 5, 5]]],
])('%s is refused', (_, segmentation) => {
  expect(() => toMask(segmentation, image)).toThrow(InputError)
})

test('masks of two sizes cannot be compared', () => {
  expect(() => maskIou(toMask([], image), toMask([], { width: 2, height: 2 }))).toThrow(/differ in size/)
})

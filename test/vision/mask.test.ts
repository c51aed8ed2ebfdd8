import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { InputError } from '../../src/core/errors.ts'
import { contoursOf, resampled } from '../../src/core/geometry/contour.ts'
import { decodeMask, encodeMask, encodeRegion, regionOf, toMask } from '../../src/core/geometry/mask.ts'
import { partsOf, pixelsIn } from '../../src/core/geometry/outline.ts'
import { intersection, unionOf, without } from '../../src/core/geometry/region.ts'
import { withoutSpecks } from '../../src/core/geometry/specks.ts'
import { maskIou, rectangle, rle } from '../support/masks.ts'
import { fixture } from './support.ts'

const { cases, crowd, ...image } = fixture('masks.json')
const size = [image.height, image.width]

const sizes = fc.record({ width: fc.integer({ min: 1, max: 12 }), height: fc.integer({ min: 1, max: 12 }) })
const maskOf = ({ width, height }) =>
  fc
    .uint8Array({ min: 0, max: 1, minLength: width * height, maxLength: width * height })
    .map((data) => ({ width, height, data }))
const masks = sizes.chain(maskOf)
const holds = (...property) => fc.assert(fc.property(...property), { seed: 1 })
const regionFrom = (mask) => regionOf(encodeMask(mask), mask)
const pixelsOf = (region) => [...decodeMask(encodeRegion(region)).data]

test('polygons give the pixels, encoding and overlap of pycocotools', () => {
  for (const { polygons, counts, area, iouWithFirst } of cases) {
    const mask = rle(polygons, image)
    expect(mask).toEqual({ size, counts })
    expect(pixelsIn(mask, image)).toBe(area)
    expect(maskIou(mask, rle(cases[0].polygons, image))).toBeCloseTo(iouWithFirst, 12)
  }
})

test('plain run lengths go down the columns, and compress as in pycocotools', () => {
  expect([...decodeMask({ size: [2, 3], counts: [1, 2, 3] }).data]).toEqual([0, 1, 0, 1, 0, 0])
  expect(rle(crowd, image).counts).toBe(crowd.compressed)
})

test('any mask survives encoding', () => {
  holds(masks, (mask) => void expect(decodeMask(encodeMask(mask))).toEqual(mask))
})

test('regions combine as their pixels do', () => {
  const pairs = sizes.chain((size) => fc.tuple(maskOf(size), maskOf(size)))
  holds(pairs, ([first, second]) => {
    const [a, b] = [regionFrom(first), regionFrom(second)]
    const each = (combine) => [...first.data].map((pixel, at) => combine(pixel, second.data[at]))
    expect(pixelsOf(intersection(a, b))).toEqual(each((p, q) => p & q))
    expect(pixelsOf(unionOf([a, b, a], a))).toEqual(each((p, q) => p | q))
    expect(pixelsOf(without(a, b))).toEqual(each((p, q) => p & (1 - q)))
  })
})

test('a mask on another grid has the pixel under the middle of each cell', () => {
  holds(masks, sizes, (mask, { width, height }) => {
    const under = (cell, cells, pixels) => Math.floor(((cell + 0.5) * pixels) / cells)
    const expected = Array.from({ length: width * height }, (_, at) => {
      const [x, y] = [under(at % width, width, mask.width), under(Math.floor(at / width), height, mask.height)]
      return mask.data[y * mask.width + x]
    })
    expect(pixelsOf(resampled(regionFrom(mask), { width, height }))).toEqual(expected)
  })
})

test('the contours wind once around each pixel of the mask, and around no other', () => {
  holds(masks, (mask) => {
    const rings = contoursOf(encodeMask(mask), mask, 100)
    const windingAt = (x, y) => {
      let turns = 0
      for (const ring of rings)
        for (let at = 0; at < ring.length; at += 2) {
          const [x1, y1, x2, y2] = [at - 2, at - 1, at, at + 1].map((index) => ring.at(index))
          if (y1 > y !== y2 > y && x < x1 + ((x2 - x1) * (y - y1)) / (y2 - y1)) turns += Math.sign(y2 - y1)
        }
      return turns
    }
    const wound = [...mask.data].map((_, at) => windingAt((at % mask.width) + 0.5, Math.floor(at / mask.width) + 0.5))
    expect(wound).toEqual([...mask.data])
  })
})

test('specks and small holes go, unless a click is in them', () => {
  const region = (...corners) =>
    regionOf(
      corners.flatMap((each) => rectangle(...each)),
      image,
    )
  const [body, hole, speck] = [region([0, 0, 20, 43]), region([5, 5, 7, 7]), region([30, 0, 32, 2])]
  // Its two arms are each under the limit, and join only on the right.
  const ring = without(region([40, 10, 50, 20]), region([40, 12, 48, 18]))
  const noisy = unionOf([without(body, hole), speck, ring], image)
  expect(withoutSpecks(noisy, 30, [])).toEqual(unionOf([body, ring], image))
  const clicks = [
    { x: 6, y: 6 },
    { x: 31, y: 1 },
  ]
  expect(withoutSpecks(noisy, 30, clicks)).toEqual(noisy)
})

test("several targets' mask has a part for each box, and loses no pixel", () => {
  const whole = [...rectangle(0, 0, 10, 10), ...rectangle(20, 0, 30, 12)]
  const boxes = [0, 20].map((x1) => ({ x1, y1: 0, x2: x1 + 10, y2: 10 }))
  expect(partsOf(whole, boxes, image).map((part) => pixelsIn(part, image))).toEqual([120, 100])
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

import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { BOX_CONVENTIONS, boxFromText, quadsInText } from '../../src/core/geometry/box-text.ts'

test.each([
  'the man number 2[[10, 20, 30, 40]]',
  '<ref>row 1, 2, 3, 4</ref><box>[[10,20,30,40]]</box>',
  '<|box_start|>(10,20),(30,40)<|box_end|>',
  '```json\n[\n\t{"bbox_2d": [\n10,\n20,\n30,\n40\n], "label": "3 o clock"}\n]\n```',
  '{<10><20><30><40>}',
  'man<loc_10><loc_20><loc_30><loc_40>',
  '{"x1": 10, "y1": 20, "x2": 30, "y2": 40}',
  'from (10, 20) to (30, 40).',
  'The box is 10.0, 20, 30, 40.',
])('reads the box in %j', (text) => {
  expect(quadsInText(text)).toEqual([[10, 20, 30, 40]])
})

test.each(['I cannot see it.', '[10, 20, 30]', '[10, 20, 30, 40, 50]', ''])('finds no box in %j', (text) => {
  expect(quadsInText(text)).toEqual([])
})

test('the last of several boxes counts', () => {
  const box = boxFromText('[1, 2, 3, 4]. No: [5, 6, 7, 8]', 'pixels:xyxy', { width: 9, height: 9 })
  expect(box).toEqual({ x1: 5, y1: 6, x2: 7, y2: 8 })
})

test('every convention gives back the box that was written in it', () => {
  const side = fc.integer({ min: 1, max: 300 })
  const size = { width: 800, height: 625 }
  fc.assert(
    fc.property(fc.constantFrom(...BOX_CONVENTIONS), side, side, side, side, (convention, left, top, wide, high) => {
      const [scale, order] = convention.split(':')
      const range = { '0-1': 1, '0-1000': 1000 }[scale]
      const x = (pixels) => (range ? (pixels / size.width) * range : pixels)
      const y = (pixels) => (range ? (pixels / size.height) * range : pixels)
      const numbers = {
        xyxy: [x(left), y(top), x(left + wide), y(top + high)],
        xywh: [x(left), y(top), x(wide), y(high)],
        yxyx: [y(top), x(left), y(top + high), x(left + wide)],
      }[order]
      const box = boxFromText(`Here: ${JSON.stringify(numbers)}`, convention, size)
      expect(Object.values(box)).toEqual([left, top, left + wide, top + high].map((value) => expect.closeTo(value, 6)))
    }),
    { seed: 5 },
  )
})

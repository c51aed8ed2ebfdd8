import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { filterFromText, filterToText, withoutRun } from '../../src/contract/filter.ts'

test('any filter survives the address bar', () => {
  const text = fc.string({ unit: 'grapheme', maxLength: 12 })
  const filters = fc.record(
    {
      run: fc.integer({ min: 1 }),
      split: fc.array(text, { minLength: 1 }),
      tag: fc.array(fc.integer({ min: 1 }), { minLength: 1 }),
      blame: fc.subarray(['wrong-pick', 'error'], { minLength: 1 }),
      words: fc.oneof(text.filter(Boolean), fc.constant('100% a&b=c+d %20 #')),
      iouMax: fc.double({ min: 0, max: 1, noNaN: true }),
      reviewed: fc.boolean(),
    },
    { requiredKeys: [] },
  )
  fc.assert(
    fc.property(filters, (filter) => {
      expect(filterFromText(new URL(`http://localhost/browse?${filterToText(filter)}`).search)).toEqual(filter)
    }),
    { seed: 4 },
  )
})

test('a damaged link keeps what can be read', () => {
  expect(filterFromText('?run=3&dataset=x&blame=typo&blame=error&iouMin=7&iouMax=&reviewed=maybe&extra=1')).toEqual({
    run: 3,
    blame: ['error'],
  })
})

test('leaving a run drops the conditions on its results', () => {
  expect(withoutRun({ dataset: 1, run: 2, blame: ['error'], sort: 'iou-ascending', split: ['val'] })).toEqual({
    dataset: 1,
    split: ['val'],
  })
})

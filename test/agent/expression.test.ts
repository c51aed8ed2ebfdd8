import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseExpression } from '../../src/core/language/expression.ts'
import { respell } from '../../src/core/language/spelling.ts'
import { wordingOf } from '../../src/core/language/wording.ts'
import { contentWords, wordsOf } from '../../src/core/language/words.ts'

test.each([
  ['dog left of the chair', { subject: 'dog', directions: [], relation: { bearing: 'left', landmark: 'chair' } }],
  [
    'right dog in front of a parked van',
    { directions: ['right'], relation: { bearing: 'before', landmark: 'parked van' } },
  ],
  ['lamp on the left of the picture', { subject: 'lamp', directions: ['left'], relation: null }],
  ['Third goat from the right', { subject: 'goat', directions: [], order: { place: 2, from: 'right' } }],
  ['striped sweater', { subject: 'person' }],
  ['baby giraffe', { subject: 'baby giraffe' }],
  ['tall woman holding a little kite', { subject: 'woman', size: 'big' }],
  ['boy with a small ball', { subject: 'boy', size: null }],
  ['half of a boat', { subject: 'boat', partial: true }],
  ['the purple one', { subject: null }],
  ['vase botom rigth', { directions: ['bottom', 'right'] }],
  ['apple at 9 o clock', { directions: ['left'] }],
  ['girl in a tank top with her back to us', { directions: [] }],
  ['horse facing left', { directions: [] }],
  ['furthest to the left', { directions: ['left'] }],
  ['clothes in the closet', { directions: [] }],
])('%s', (query, expected) => {
  expect(parseExpression(query)).toMatchObject(expected)
})

test('content words leave out grammar, place, size and colour', () => {
  expect(contentWords('The big white Chair by the fireplace, on the left')).toEqual(['chair', 'fireplace'])
})

test('wording is told by its words', () => {
  expect(['second red car from left', 'cat under a desk', 'cat'].map(wordingOf)).toEqual([
    ['position', 'colour', 'order'],
    ['relation'],
    [],
  ])
})

test('any text is read, and the subject is a person or made of its words', () => {
  const vocabulary = 'left of the man dog 2nd from behind in front shirt , é with next to 3 o clock'.split(' ')
  const queries = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.array(fc.constantFrom(...vocabulary)).map((words) => words.join(' ')),
  )
  fc.assert(
    fc.property(queries, (query) => {
      expect([...wordsOf(respell(query).text), 'person']).toEqual(
        expect.arrayContaining(parseExpression(query).subject?.split(' ') ?? []),
      )
    }),
    { seed: 7, numRuns: 500 },
  )
})

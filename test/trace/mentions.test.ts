import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { splitMentions } from '../../src/renderer/features/trace/split-mentions.ts'

test.each([
  ['Candidate 0 is left of candidate 3.', [0, 3]],
  ['Candidates 0, 2, and 3 are people; **Candidate #1** is not', [0, 2, 3, 1]],
  ['instance 1 or 2, box (3), #0', [1, 2, 3, 0]],
  ['Answer: 0, 3', [0, 3]],
  ['Candidate 1, 0.25 from the left, at [0.250, 0.750, 0.500, 0.500]', [1]],
  ['2 people hold 3 cups in step 1, and the box 2.5% wide', []],
  ['the shirt with the number 2', []],
  ['Candidate 12 does not exist', []],
])('%s', (text, numbers) => {
  expect(splitMentions(text, 4).flatMap(({ candidate }) => candidate ?? [])).toEqual(numbers)
})

test('the pieces add up to the text', () => {
  const text = fc
    .array(fc.constantFrom('candidate', ' ', '#', '0', '1', '.', ', ', ' and ', '<b>'))
    .map((parts) => parts.join(''))
  fc.assert(
    fc.property(
      text,
      (whole) =>
        splitMentions(whole, 11)
          .map((piece) => piece.text)
          .join('') === whole,
    ),
    { seed: 5 },
  )
})

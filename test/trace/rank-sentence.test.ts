import { expect, test } from 'vitest'
import { rankSentence } from '../../src/core/methods/evidence/rank-sentence.ts'

const candidate = (number, values) => ({
  number,
  concept: 'cup',
  terms: Object.entries(values).map(([name, value]) => ({ name, value, weight: 2 })),
})

test("the winner's lead is put down to the terms that made it, before any check", () => {
  const first = candidate(2, { position: 2, size: 0.1, query: 0 })
  const second = candidate(1, { position: 0, size: 0, query: 1, crop: 9 })
  expect(rankSentence([second, first])).toMatch(
    /^Candidate 2 \(cup\) ranks first, 2.20 points ahead of candidate 1 \(cup\), mainly for its position in the \w+ \(4.00\). Candidate 1 does better on the detector's score for the whole \w+ \(2.00\).$/,
  )
  expect(rankSentence([first])).toContain('the only one')
  expect(rankSentence([first, { ...first, number: 3 }])).toContain('rank level')
  expect(rankSentence([])).toBeNull()
})

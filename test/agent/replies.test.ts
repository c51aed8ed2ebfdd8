import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { splitThinking } from '../../src/core/answers/thinking.ts'
import { fill } from '../../src/core/config/prompts.ts'
import { readConcepts, readSelection, readSteps, readYesOrNo } from '../../src/core/pipeline/replies.ts'

const offered = [0, 1, 2, 3, 10]

test.each([
  ['Reasoning Step 1: candidate 2 is red.\nAnswer: 3', [3]],
  ['**Answer:** 2', [2]],
  ['**Answer: 10**.', [10]],
  ['### Final Answer:\n\n`1`', [1]],
  ['answer: Candidate 2 (the 3 others are too small)', [2]],
  ['Answer: $\\boxed{3}$', [3]],
  ['Answer: <2>', [2]],
  ['{"answer": 1}', [1]],
  ['The answer is 2.', [2]],
  ['Answer: 1\nWait, that is on the right.\nAnswer: 0', [0]],
  ['Answer: 1\nThis answer is the best fit.', [1]],
  ['Answer: 1\nThis answer is not in doubt.', [1]],
  ['Answer: No. 2', [2]],
  ['2', [2]],
  ['Answer: none', 'rejected'],
  ['Answer: 2\nOn reflection:\n**Answer: None of them**', 'rejected'],
  ['Answer: 4', 'unreadable'],
  ['Answer: -1', 'unreadable'],
  ['Answer: 0.5', 'unreadable'],
  ['Answer: 1\nAnswer: 17', 'unreadable'],
  ['Answer: 1 or 2', 'unreadable'],
  ['Answer: 1, 2', 'unreadable'],
  ['Reasoning Step 1: candidate 2 looks right', 'unreadable'],
  ['', 'unreadable'],
])('%j reads as %j', (reply, expected) => {
  const { outcome, chosen } = readSelection(reply, offered, false)
  expect(outcome === 'chosen' ? chosen : outcome).toEqual(expected)
})

test('the generalised form reads a set', () => {
  expect(readSelection('Answer: [0, 3 and 10]', offered, true).chosen).toEqual([0, 3, 10])
  expect(readSelection('Answer: 0, 7', offered, true).outcome).toBe('unreadable')
})

test('steps are read through Markdown, without the answer', () => {
  expect(
    readSteps('Sure.\n- **Reasoning Step 1:** Look left.\nThen up.\n- Reasoning Step 2: It is 3.\n\n**Answer:** 3'),
  ).toEqual(['Look left.\nThen up.', 'It is 3.'])
  expect(readSteps('Answer: 3')).toEqual([])
})

test('a verdict is yes, no or missing', () => {
  expect(['Answer: **Yes**', 'Answer: yes\nAnswer: no.', 'Answer: not sure'].map(readYesOrNo)).toEqual([
    true,
    false,
    null,
  ])
})

test.each([
  ['Nouns: Child, kid, a person, and teddy bear.', ['child', 'kid', 'person', 'teddy bear']],
  ['Here are the nouns:\n1. dog\n2. **dog**\n- t-shirt', ['dog', 't-shirt']],
  ['Which of the chairs, or tables, do you mean?', []],
  ['I am not able to see the image at all.', []],
])('the concepts of %j are %j', (reply, expected) => {
  expect(readConcepts(reply)).toEqual(expected)
})

test.each([
  ['<think>Answer: 1</think>\nAnswer: 2', 'Answer: 2', 'Answer: 1'],
  ['Answer: 1?</think>Answer: 2', 'Answer: 2', 'Answer: 1?'],
  ['<think>Answer: 1', '', 'Answer: 1'],
  ['Answer: 2', 'Answer: 2', ''],
])('thinking is split from %j', (content, text, thinking) => {
  expect(splitThinking(content)).toEqual({ text, thinking })
})

test('the last answer line decides, whatever comes before it', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.constantFrom(...offered), (noise, number) => {
      expect(readSelection(`${noise}\nAnswer: ${number}`, offered, false).chosen).toEqual([number])
      expect(offered).toEqual(expect.arrayContaining(readSelection(noise, offered, true).chosen))
    }),
    { seed: 7 },
  )
})

test('braces and dollars in an expression stay text', () => {
  expect(fill('{query} / {caption}', { query: '{caption} $& {constructor}', caption: 'c' })).toBe(
    '{caption} $& {constructor} / c',
  )
})

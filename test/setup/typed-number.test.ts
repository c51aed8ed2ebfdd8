import { expect, test } from 'vitest'
import { readTypedNumber } from '../../src/core/typed-number.ts'

const [COUNT, AMOUNT] = [{ isWhole: true, min: 1 }, { above: 0 }]

test.each([
  ['1,5', AMOUNT, 1.5],
  ['0,500', AMOUNT, 0.5],
  ['1,500.25', AMOUNT, 1500.25],
  ['.00001', AMOUNT, 0.00001],
  ['1,500', AMOUNT, 'Write 1500 or 1.500'],
  ['0', AMOUNT, 'Enter more than 0'],
  ['1,500', COUNT, 1500],
  [' 10 000 ', COUNT, 10_000],
  ['1e6', COUNT, 1e6],
  ['0', COUNT, 'Enter 1 or more'],
  ['-3', COUNT, 'Enter 1 or more'],
  ['1.5', COUNT, 'Enter a whole number'],
  ['1,5', COUNT, 'Enter a whole number'],
  ['1.000', COUNT, 'Enter a whole number'],
  ['10k', COUNT, 'Enter a number'],
])('%j under %j reads as %j', (text, rules, expected) => {
  expect(readTypedNumber(text, rules)).toBe(expected)
})

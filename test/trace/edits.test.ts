import { expect, test } from 'vitest'
import { parseSettings } from '../../src/core/methods/schema.ts'
import { changesOf, givenBy } from '../../src/renderer/features/trace/what-if/edits.ts'

const settings = parseSettings({ method: 'paper' })
const original = {
  query: 'left cup',
  caption: 'Cups.',
  concepts: 'cup, mug',
  descriptions: { 0: 'Big.', 1: 'Small.' },
  settings,
}
const descriptions = { 0: 'Big.', 1: 'Blue.' }

test('what the user did not edit is left to the stages', () => {
  const draft = { ...original, query: 'right cup', concepts: ' cup ,mug, ' }
  expect(givenBy(original, draft)).toEqual({})
  expect(changesOf(original, draft)).toEqual(['expression'])
})

test('an edited description pins the concepts, so that its number keeps its box', () => {
  const draft = { ...original, query: 'the spoon', descriptions }
  expect(givenBy(original, draft)).toEqual({ concepts: ['cup', 'mug'], descriptions: { 1: 'Blue.' } })
  expect(changesOf(original, draft)).toEqual(['expression', 'description 1'])
})

test('an edited description is dropped when the candidates will change', () => {
  expect(givenBy(original, { ...original, descriptions, concepts: 'spoon' })).toEqual({ concepts: ['spoon'] })
  const redetected = { ...settings, detector: { ...settings.detector, model: 'another' } }
  expect(givenBy(original, { ...original, descriptions, settings: redetected })).toEqual({})
})

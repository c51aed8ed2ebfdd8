import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fromXywh } from '../../src/core/geometry/box.ts'
import { readParaphrase } from '../../src/core/probes/paraphrase.ts'
import { deriveSample, languageOf } from '../../src/core/probes/probes.ts'

const ENGLISH = languageOf(['the man on the left', 'light', 'eight'])
const SAMPLE = {
  id: 'a',
  image: 'a.jpg',
  size: { width: 100, height: 100 },
  truth: [fromXywh([10, 10, 20, 20])],
  segmentation: null,
}

function made(name, expression, { seed = 0, language = ENGLISH, ...rest } = {}) {
  const derived = deriveSample(name, { ...SAMPLE, expression, ...rest }, seed, language)
  return derived.skip ? `skip ${derived.skip}` : derived.expression
}

test.each([
  ['mirror', 'Leftmost man, right of the bright lamp', 'Rightmost man, left of the bright lamp'],
  ['mirror', 'topright donut', 'topleft donut'],
  ['mirror', '2nd from LEFT', '2nd from RIGHT'],
  ['mirror', 'guy on right in front', 'guy on left in front'],
  ['mirror', 'bottom left hand corner', 'bottom right hand corner'],
  ['mirror', 'upright light', 'upright light'],
  ['mirror', 'player number 13', 'skip writing'],
  ['mirror', 'the mug that says hello', 'skip writing'],
  ['mirror', 'cup in his left hand', 'skip own-side'],
  ['mirror', "donut at 3 o'clock", 'skip clock'],
  ['mirror', 'guy right behind the meter', 'skip other-sense'],
  ['mirror', 'rigth bike', 'skip unclear-side'],
  ['mirror', 'man on laft', 'skip unclear-side'],
  ['mirror', 'third boat', 'skip counting'],
  ['mirror', 'der Mann links', 'skip not-english'],
  ['mirror', '左边的人', 'skip not-english'],
  ['pad', 'cake at the edge of the picture', 'skip frame'],
  ['pad', 'center bear', 'skip frame'],
  ['pad', 'left bear', 'left bear'],
  ['shuffle', 'zebra', 'skip one-word'],
  ['shuffle', 'bye bye!', 'skip one-word'],
  ['shuffle', 'left zebra.', 'zebra left'],
  ['typos', 'red car', 'skip short-words'],
  ['noun-only', 'the dog left of the chair', 'dog'],
  ['noun-only', 'the dog', 'skip subject-alone'],
  ['noun-only', 'left one', 'skip no-subject'],
  ['noun-only', "l'homme à gauche", 'skip not-english'],
  ['no-words', '左边的人', 'the object'],
])('%s makes of "%s": %s', (name, expression, expected) => {
  expect(made(name, expression)).toBe(expected)
})

test('a language without telling words is known by its dataset', () => {
  const language = languageOf(['mies vasemmalla', 'punainen auto', 'seepra'])
  expect([made('mirror', 'seepra', { language }), made('mirror', 'zebra')]).toEqual(['skip not-english', 'zebra'])
})

test("a large dataset's subjects tell a compound from a noun with its attribute", () => {
  const language = languageOf(Array(700).fill(['left chair', 'top hot dog', 'my dog']).flat())
  const nouns = ['left wooden chair', 'left hot dog', 'chair closet to us', 'left blorp'].map((text) =>
    made('noun-only', text, { language }),
  )
  expect(nouns).toEqual(['chair', 'hot dog', 'chair', 'skip no-subject'])
})

test('erase takes the mask where there is one, and skips a large target or none', () => {
  const erased = (rest) => deriveSample('erase', { ...SAMPLE, expression: 'cup', ...rest }, 0, ENGLISH)
  const segmentation = [[10, 10, 30, 10, 10, 30]]
  expect(erased({ segmentation })).toMatchObject({
    transform: { outline: segmentation },
    truth: [],
    segmentation: null,
  })
  expect(erased({}).transform.outline).toEqual([[10, 10, 30, 10, 30, 30, 10, 30]])
  expect(erased({ truth: [fromXywh([0, 0, 100, 51])] })).toEqual({ skip: 'large-target' })
  expect(erased({ truth: [] })).toEqual({ skip: 'no-target' })
})

test('rewriting is repeatable, mirrors back, and changes only what it should', () => {
  const phrases = fc.uniqueArray(
    fc.constantFrom('the', 'woman', 'on', 'left', 'rightmost', 'yellow', 'umbrella', 'right'),
    { minLength: 4 },
  )
  const property = fc.property(phrases, fc.nat(), (words, seed) => {
    const text = words.join(' ')
    const mirrored = made('mirror', text)
    if (!mirrored.startsWith('skip')) expect([text, 'skip other-sense']).toContain(made('mirror', mirrored))
    const shuffled = made('shuffle', text, { seed })
    expect(shuffled).not.toBe(text)
    expect(shuffled.split(' ').sort()).toEqual(words.toSorted())
    const slipped = made('typos', text, { seed })
    expect(made('typos', text, { seed })).toBe(slipped)
    const slips = slipped.split(' ').filter((word, at) => word !== words[at])
    expect([1, 2]).toContain(slips.length)
    expect(slips.filter(ENGLISH.isWord)).toEqual([])
  })
  fc.assert(property, { seed: 1 })
})

test.each([
  ['Here is the new phrase:\n\n**the cup on the left**', 'the cup on the left'],
  ['Phrase: "the cup on the left".', 'the cup on the left'],
  ['1. the left mug\n2. the mug at left', ''],
  ["I can't see any picture.", ''],
])('the paraphrase in %j is %j', (reply, expected) => {
  expect(readParaphrase(reply, 'left cup')).toBe(expected)
})

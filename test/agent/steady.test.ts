// What must not turn the evidence method's answer: a slip of the keyboard, a mirror, or a border.
import * as fc from 'fast-check'
import sharp from 'sharp'
import { describe, expect, test } from 'vitest'
import { fromXyxy, shifted, sizeOf, toXyxy } from '../../src/core/geometry/box.ts'
import { toCopy } from '../../src/core/geometry/transform.ts'
import { parseExpression } from '../../src/core/language/expression.ts'
import { respell } from '../../src/core/language/spelling.ts'
import { sumOfTerms } from '../../src/core/pipeline/trace.ts'
import { mirrored } from '../../src/core/probes/mirror.ts'
import { pictureIn } from '../../src/engine/models/vision/pixels/border.ts'
import { decode, pixelsOf, toSharp } from '../../src/engine/models/vision/pixels/decode.ts'
import { COFFEE } from '../support/coffee.ts'
import { groundAmong } from './scene.ts'

const size = { width: 1000, height: 500 }
const [left, right] = [50, 600].map((x) => fromXyxy([x, 100, x + 300, 400]))
const dogs = [left, right].map((box) => ({ concept: 'dog', box }))
const totalsOf = ({ candidates }) => candidates.map(({ terms }) => expect.closeTo(sumOfTerms(terms), 9))
const seeded = { seed: 5, numRuns: 100 }

describe('spelling', () => {
  test.each([
    ['girafe on the rigth', 'giraffe on the right'],
    ['Womn in a yelloww shrit', 'woman in a yellow shirt'],
    ['zibra, bottomleft', 'zebra, bottom left'],
    ['blk cat by the fireplcae', 'black cat by the fireplace'],
    ['elehant lwft', 'elephant left'],
    ['BLUE UMBRELA', 'BLUE umbrella'],
  ])('"%s" is mended', (typed, meant) => {
    expect(respell(typed).text).toBe(meant)
  })

  test.each([
    'the garden hose by the closet',
    'the shirt that says "lfet"',
    'the Fiat next to Mann',
    "the man's r2d2 toy",
    'Frau mit Hut',
    'el perro negro',
    'la niña',
    '左边的狗',
    `the ${'x'.repeat(1900)}`,
  ])('%#: real words, names, quotations and other languages stay', (typed) => {
    expect(respell(typed)).toEqual({ text: typed, mended: [] })
  })

  test('the models get the mended words, and the trace says so', async () => {
    const trace = await groundAmong(dogs, size, 'dogg on the rihgt', {})
    expect(trace).toMatchObject({ query: 'dogg on the rihgt', prediction: [right], concepts: ['dog', 'person'] })
    expect(trace.notes).toEqual([{ stage: 'concepts', text: 'Read “dogg” as “dog”, “rihgt” as “right”.' }])
    expect(trace.calls.map(({ prompt }) => prompt).join()).not.toMatch(/dogg|rihgt/)
  })
})

describe('a mirror', () => {
  test.each([
    ['the red car on the far left side of the picture', 'the red car'],
    ['second zebra from right', 'zebra'],
    ['dog to the left of the chair', 'dog next to the chair'],
    ['girl in a tank top', 'girl in a tank top'],
    ['top right', 'person'],
  ])('of "%s" the models get "%s"', (query, appearance) => {
    expect(parseExpression(query).appearance).toBe(appearance)
  })

  test('an expression and its mirror image read alike', async () => {
    const vocabulary = 'left right leftmost rightmost of the on dog chair second from top far side next to red'.split(
      ' ',
    )
    const opposite = (parsed) =>
      JSON.stringify(parsed).replace(/"(left|right)"/g, (side) => (side === '"left"' ? '"right"' : '"left"'))
    await fc.assert(
      fc.property(fc.array(fc.constantFrom(...vocabulary), { maxLength: 7 }), (words) => {
        const [query, turned] = [words.join(' '), mirrored(words.join(' '))]
        fc.pre(typeof turned === 'string')
        expect(JSON.stringify(parseExpression(turned))).toBe(opposite(parseExpression(query)))
      }),
      { ...seeded, numRuns: 1000 },
    )
  })

  test('a model that leans to one side no longer decides', async () => {
    const leaning = [1, 0].map((looks, at) => ({ ...dogs[at], looks, inMirror: { looks: 4 * at } }))
    const answerWith = async (mirror) =>
      (await groundAmong(leaning, size, 'sleepy dog', { evidence: { mirror } })).prediction
    expect([await answerWith(false), await answerWith(undefined)]).toEqual([[left], [right]])
  })

  test('what the mirror alone shows is found in its own place, and another detector is asked once', async () => {
    const shy = [{ concept: 'dog', box: left, score: 0, inMirror: { score: 0.5 } }]
    expect((await groundAmong(shy, size, 'dog', {})).prediction).toEqual([left])
    expect((await groundAmong(shy, size, 'dog', { detector: { model: 'yolo-world-v2-s' } })).prediction).toEqual([])
  })
})

describe('a border', () => {
  test.each(['dog in the middle', 'small dog', 'dog at the edge', 'dog left of the cat'])(
    'changes no term of "%s"',
    async (query) => {
      const things = [...dogs, { concept: 'cat', box: fromXyxy([420, 0, 560, 120]) }]
      const picture = fromXyxy([90, 20, 1090, 520])
      const moved = things.map((thing) => ({ ...thing, box: shifted(thing.box, picture.x1, picture.y1) }))
      const plain = await groundAmong(things, size, query, {})
      const padded = await groundAmong(moved, { width: 1100, height: 900 }, query, {}, { picture: async () => picture })
      expect(padded.candidates.map(({ terms }) => sumOfTerms(terms))).toEqual(totalsOf(plain))
      expect(padded.prediction).toEqual([shifted(plain.prediction[0], picture.x1, picture.y1)])
    },
  )

  const photograph = async () => pixelsOf(toSharp(await decode(COFFEE)).resize(150, 100))

  test('is found to the pixel, on any sides and in any grey', async () => {
    const photo = await photograph()
    const bar = fc.integer({ min: 0, max: 30 })
    await fc.assert(
      fc.property(bar, bar, bar, bar, fc.constantFrom(0, 128, 255), (left, top, right, bottom, grey) => {
        fc.pre(left + top + right + bottom > 15)
        const ground = { width: 150 + left + right, height: 100 + top + bottom }
        const padded = toCopy({ kind: 'pad', left, top, ...ground }, photo).raster(photo, grey)
        expect(toXyxy(pictureIn(padded))).toEqual([left, top, left + 150, top + 100])
      }),
      seeded,
    )
  })

  test('is found in a JPEG, to within a block', async () => {
    const letterbox = await toSharp(await photograph())
      .extend({ top: 29, bottom: 29, background: '#000' })
      .jpeg()
      .toBuffer()
    const { width, height } = sizeOf(pictureIn(await pixelsOf(sharp(letterbox))))
    expect([width, height >= 100 && height <= 132]).toEqual([150, true])
  })

  test.each([
    ['a blank image', ''],
    ['a round thing on a plain ground', '<circle cx="300" cy="300" r="280"/>'],
    ['two square things', '<path d="M20 20h260v560H20zM340 20h240v560H340z"/>'],
    ['a small square thing', '<rect x="200" y="200" width="200" height="200"/>'],
  ])('%s has none', async (_, shape) => {
    const svg = `<svg width="600" height="600"><rect width="600" height="600" fill="white"/>${shape}</svg>`
    expect(pictureIn(await pixelsOf(sharp(Buffer.from(svg)).removeAlpha()))).toBeUndefined()
  })
})

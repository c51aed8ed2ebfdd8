import { describe, expect, test } from 'vitest'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { parseExpression } from '../../src/core/language/expression.ts'
import { parseSettings } from '../../src/core/methods/schema.ts'
import { configFrom } from '../../src/core/runs/layers.ts'
import { groundAmong, spending } from './scene.ts'

const PLAIN = { evidence: { mirror: false } }

describe('in a row', () => {
  /** Equal boxes, left to right. */
  async function groundInRow(row, query, { score = 0.5, looks = [] } = {}) {
    const things = row.map((concept, at) => ({
      concept,
      score,
      looks: looks[at],
      box: fromXyxy([10 + at * 100, 0, 90 + at * 100, 100]),
    }))
    const trace = await groundAmong(things, { width: row.length * 100, height: 100 }, query, {})
    return { trace, place: Math.floor(trace.prediction[0]?.x1 / 100) }
  }

  test.each([
    ['dog on the right', 3],
    ['leftmost dog', 0],
    ['second dog from the left', 2],
    ['dog left of the chair', 0],
    ['chair right of the dog', 1],
  ])('"%s" is at place %i', async (query, place) => {
    expect((await groundInRow(['dog', 'chair', 'dog', 'dog'], query)).place).toBe(place)
  })

  test('the check decides among equals, and only the best few get it', async () => {
    const { trace, place } = await groundInRow(Array(7).fill('fox'), 'sleepy fox', { looks: [0, 2, 1, 0, 0, 0, 9] })
    expect([place, trace.candidates.filter(({ primary }) => primary).length]).toEqual([1, 6])
    expect(trace.selection.explanation).toMatch(/1 leads .* crop matches/)
  })

  test('a clear lead leaves one finalist', async () => {
    const { trace } = await groundInRow(['person', 'dog'], 'dog')
    expect(trace.candidates.filter(({ primary }) => primary)).toMatchObject([{ concept: 'dog' }])
    expect(trace.calls.filter(({ stage }) => stage === 'check')).toHaveLength(1)
  })

  test('the threshold is lowered once when nothing is left', async () => {
    expect((await groundInRow(['dog'], 'dog', { score: 0.01 })).trace).toMatchObject({
      threshold: 0.005,
      selection: { chosen: [0] },
      notes: [{ stage: 'detect' }],
    })
    const { trace } = await groundInRow(['dog'], 'dog', { score: 0.001 })
    expect(trace).toMatchObject({ selection: null, prediction: [], error: null })
  })
})

test('a finalist is seen with its surroundings and in the whole image, and only the first colour counts', async () => {
  const looks = []
  const match = async (phrases, _boxes, look) => {
    looks.push([phrases.length, look.focused, ...look.windows])
    return { ...spending, logits: phrases.map((phrase) => [phrase === 'gray' ? 0 : -20]) }
  }
  const dog = { concept: 'dog', box: fromXyxy([10, 100, 210, 200]) }
  const trace = await groundAmong([dog], { width: 400, height: 300 }, 'grey dog with a red ball', PLAIN, { match })
  const [close, whole] = [fromXyxy([0, 80, 250, 220]), fromXyxy([0, 0, 400, 300])]
  expect(looks).toEqual([
    [1, true, whole],
    [1, true, close],
    [11, false, close],
  ])
  expect(trace.candidates[0].terms.at(-1)).toMatchObject({ name: 'colour', value: expect.closeTo(0) })
})

test.each([
  ['is close behind', [500, 100, 700, 400], 0, [460, 40, 740, 460]],
  ['is far behind in the whole image', [500, 100, 700, 400], -10, [0, 0, 1000, 600]],
  ['would fill most of the image', [400, 0, 900, 600], 0, [0, 0, 1000, 600]],
  ['is far behind, but tiny', [500, 100, 600, 200], -10, [480, 80, 620, 220]],
])('the crop of a finalist that %s', async (_, edges, logit, crop) => {
  const dogs = [[100, 100, 300, 400], edges].map((box) => ({ concept: 'dog', box: fromXyxy(box) }))
  const isSecond = ({ x1 }) => x1 === edges[0]
  const match = async (_phrases, boxes) => ({ ...spending, logits: [boxes.map((box) => (isSecond(box) ? logit : 0))] })
  const settings = { evidence: { mirror: false, weights: { size: 0 } } }
  const { candidates } = await groundAmong(dogs, { width: 1000, height: 600 }, 'the sleepy old brown dog', settings, {
    match,
  })
  expect(candidates.find(({ box }) => isSecond(box)).view.box).toEqual(fromXyxy(crop))
})

describe('small and absent targets', () => {
  const person = { concept: 'person', box: fromXyxy([0, 0, 400, 600]) }
  const phone = { concept: 'phone', box: fromXyxy([800, 500, 840, 540]) }
  const size = { width: 1000, height: 750 }

  test('the area filter hides what was asked for in a benchmark alone', async () => {
    const found = (settings) => groundAmong([person, phone], size, 'the phone', settings)
    expect(await found({})).toMatchObject({ prediction: [phone.box], confidence: { reading: 'sure' } })
    expect((await found({ filter: { benchmark: true } })).prediction).toEqual([person.box])
  })

  test('a large image is searched in tiles, and only when nothing is found', async () => {
    const found = (query, settings = {}) => groundAmong([person, phone], { width: 2000, height: 1500 }, query, settings)
    expect(await found('the phone')).toMatchObject({ prediction: [phone.box], confidence: { reading: 'sure' } })
    expect((await found('the person')).tiles).toBeUndefined()
    expect((await found('the phone', { filter: { benchmark: true } })).tiles).toBeUndefined()
  })

  test('what is not there reads as not found, and gets no box on an image of your own', async () => {
    const found = (settings) => groundAmong([person], size, 'the giraffe', settings)
    const confidence = { reading: 'not-found' }
    expect(await found({})).toMatchObject({ confidence, prediction: [person.box] })
    expect(await found(configFrom({ isForOwnImage: true }).settings)).toMatchObject({
      confidence,
      prediction: [],
      selection: { outcome: 'rejected' },
    })
    expect(configFrom({ isForOwnImage: true, patches: [{ method: 'paper' }] }).settings).toEqual(
      parseSettings({ method: 'paper' }),
    )
  })

  test.each([
    ['the red lighter', 'lighter'],
    ['lighter on the table', 'lighter'],
    ['the lighter dog', 'dog'],
    ['the lighter one', null],
    ['left orange', 'orange'],
    ['man in orange', 'man'],
    ['the traffic light', 'traffic light'],
    ['the clock on the wall', 'clock'],
    ['cup 11 o clock', 'cup'],
    ['the soda can', 'soda can'],
    ['top left of picture', null],
    ['red white and blue train', 'train'],
    ['the blue hat', 'hat'],
    ['blue hat', 'person'],
    ['a tiny slice of white cake', 'cake'],
  ])('"%s" is about %s', (query, subject) => {
    expect(parseExpression(query).subject).toBe(subject)
  })
})

test('a place in a row is read from few words', () => {
  expect(parseExpression('third stall').order).toEqual({ place: 2, from: 'left' })
  expect(parseExpression('glass between the bottles').directions).toEqual(['middle'])
  expect(parseExpression('the shorter giraffe').size).toBe('small')
})

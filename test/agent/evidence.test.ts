import { describe, expect, test } from 'vitest'
import { patchSettings } from '../../src/core/agent/patch-settings.ts'
import { parseSettings } from '../../src/core/agent/settings.ts'
import { area, fromXyxy, iou, sharedArea, shifted } from '../../src/core/geometry/box.ts'
import { readQuery } from '../../src/core/language/query.ts'
import { ground } from '../../src/core/methods/ground.ts'
import { forOwnPicture } from '../../src/core/methods/own-picture.ts'
import { planOf } from '../../src/core/methods/plan.ts'
import { resolveConfig } from '../../src/core/methods/resolve-config.ts'

const spending = {
  model: 'scripted',
  promptTokens: null,
  completionTokens: null,
  durationMs: 0,
  cached: false,
  notes: [],
}

/** The detector knows each thing by name, unless it is under 0.1% of what it is shown. `looks` is the check's verdict. */
function groundAmong(things, size, query, settings) {
  const seenIn = (within = fromXyxy([0, 0, size.width, size.height])) =>
    things
      .filter(({ box }) => sharedArea(box, within) === area(box) && area(box) > area(within) / 1000)
      .map((thing) => ({ score: 0.5, ...thing, box: shifted(thing.box, -within.x1, -within.y1) }))
  const logitsOf = (phrases, boxes, among, hit, miss) => ({
    ...spending,
    logits: phrases.map((phrase) =>
      boxes.map((box) => {
        const thing = among.find((each) => iou(each.box, box) > 0.9 && phrase.includes(each.concept))
        return thing ? hit(thing) : miss
      }),
    ),
  })
  const models = {
    imageSize: async () => size,
    detect: async (concepts, minScore, within) => ({
      ...spending,
      detections: seenIn(within).filter(({ concept, score }) => concepts.includes(concept) && score >= minScore),
    }),
    scoreBoxes: async (phrases, boxes, _overlap, within) => logitsOf(phrases, boxes, seenIn(within), () => 0, -5),
    match: async (phrases, boxes) => logitsOf(phrases, boxes, things, ({ looks = 0 }) => looks, -14),
    check: async ({ view }) => ({
      ...spending,
      yesLogOdds: things.find(({ box }) => iou(box, view.box) === 1).looks ?? 0,
      phraseLogLikelihood: 0,
    }),
  }
  return ground({ query, models, config: resolveConfig(parseSettings(settings)) })
}

describe.each([1, 2])('edition %i', (edition) => {
  /** Equal boxes, left to right. */
  async function groundInRow(row, query, { score = 0.5, looks = [] } = {}) {
    const things = row.map((concept, at) => ({
      concept,
      score,
      looks: looks[at],
      box: fromXyxy([10 + at * 100, 0, 90 + at * 100, 100]),
    }))
    const trace = await groundAmong(things, { width: row.length * 100, height: 100 }, query, { evidence: { edition } })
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
    const { trace, place } = await groundInRow(Array(5).fill('fox'), 'sleepy fox', { looks: [0, 2, 1, 0, 9] })
    expect([place, trace.candidates.filter(({ primary }) => primary).length]).toEqual([1, edition + 2])
    expect(trace.selection.explanation).toMatch(
      [/1 leads candidate 2 .* yes-or-no/, /1 leads .* crop matches/][edition - 1],
    )
  })

  test('a clear lead leaves one finalist', async () => {
    const { trace } = await groundInRow(['person', 'dog'], 'dog')
    expect(trace.candidates.filter(({ primary }) => primary)).toMatchObject([{ concept: 'dog' }])
    expect(trace.calls.filter(({ stage }) => stage === 'check')).toHaveLength(edition - 1)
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

describe('small and absent targets', () => {
  const person = { concept: 'person', box: fromXyxy([0, 0, 400, 600]) }
  const phone = { concept: 'phone', box: fromXyxy([800, 500, 840, 540]) }
  const size = { width: 1000, height: 750 }

  test('the area filter hides what was asked for in a benchmark alone', async () => {
    const found = (settings) => groundAmong([person, phone], size, 'the phone', settings)
    expect(await found({})).toMatchObject({ prediction: [phone.box], confidence: { reading: 'sure' } })
    expect((await found({ filter: { benchmark: true } })).prediction).toEqual([person.box])
  })

  test('a large picture is searched in tiles, and only when nothing is found', async () => {
    const found = (query, settings = {}) => groundAmong([person, phone], { width: 2000, height: 1500 }, query, settings)
    expect(await found('the phone')).toMatchObject({ prediction: [phone.box], confidence: { reading: 'sure' } })
    expect((await found('the person')).tiles).toBeUndefined()
    expect((await found('the phone', { filter: { benchmark: true } })).tiles).toBeUndefined()
  })

  test('what is not there reads as not found, and gets no box on a picture of your own', async () => {
    const found = (settings) => groundAmong([person], size, 'the giraffe', settings)
    const confidence = { reading: 'not-found' }
    expect(await found({})).toMatchObject({ confidence, prediction: [person.box] })
    expect(await found(forOwnPicture())).toMatchObject({
      confidence,
      prediction: [],
      selection: { outcome: 'rejected' },
    })
    expect(forOwnPicture({ method: 'paper' })).toEqual(parseSettings({ method: 'paper' }))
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
    expect(readQuery(query).subject).toBe(subject)
  })
})

describe('a config keeps the check that it had', () => {
  const checkOf = (settings) => planOf(resolveConfig(settings)).models.at(-1)

  test.each([
    [{}, 'matcher'],
    [{ evidence: { checked: 2 } }, 'matcher'],
    [{ evidence: { weights: { yes: 1 } } }, 'checker'],
    [{ prompts: { checkQuestion: 'Is it {query}?' } }, 'checker'],
  ])('%j', (config, role) => {
    const settings = patchSettings(null, config)
    expect(settings).toEqual(parseSettings(config))
    expect([checkOf(settings), checkOf(patchSettings(settings, { masks: false }, settings))]).toEqual([role, role])
  })

  test('another edition brings its defaults, and keeps what was changed', () => {
    const first = parseSettings({ evidence: { edition: 1, checked: 2, weights: { yes: 9, edge: 5 } } })
    expect(patchSettings(first, { evidence: { edition: 3 } }).evidence).toEqual(
      parseSettings({ evidence: { checked: 2, weights: { edge: 5 } } }).evidence,
    )
    expect(() => patchSettings(first, { evidence: { weights: { crop: 1 } } })).toThrow(/weights.crop: edition 1 has no/)
  })
})

test('edition 2 reads a place in a row from fewer words', () => {
  expect(readQuery('third stall').order).toEqual({ place: 2, from: 'left' })
  expect(readQuery('glass between the bottles').directions).toEqual(['middle'])
  expect([readQuery('the shorter giraffe').size, readQuery('the shorter giraffe', 1).size]).toEqual(['small', null])
})

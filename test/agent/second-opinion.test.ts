import { expect, test } from 'vitest'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { planOf } from '../../src/core/methods/plan.ts'
import { resolveConfig } from '../../src/core/methods/resolve-config.ts'
import { parseSettings } from '../../src/core/methods/schema.ts'
import { confidenceInWords } from '../../src/core/scoring/verdict.ts'
import { groundAmong, spending } from './scene.ts'

const size = { width: 1000, height: 500 }
const [left, right] = [0, 600].map((x) => fromXyxy([x, 100, x + 400, 400]))
const dogs = [left, right].map((box) => ({ concept: 'dog', box }))
const server = { baseUrl: 'http://127.0.0.1:1/v1', model: 'm' }
const agent = { url: 'http://127.0.0.1:1' }
const saying = (text) => async () => ({ ...spending, text, thinking: null })

const askAgent = (query, reply, settings = { confidence: { enabled: true, accuracy: 0.8 } }) =>
  groundAmong(dogs, size, query, { agent, ...settings }, { agent: async () => ({ ...spending, text: '', ...reply }) })

test("the ranking's view moves an agent's confidence, and leaves its answer and its score", async () => {
  const agreed = await askAgent('left dog', { boxes: [left], score: 7 })
  expect(agreed).toMatchObject({ prediction: [left], score: 7, candidates: [], confidence: { reading: 'sure' } })
  // Odds of 4, times the root of 1.02 to 0.02.
  expect(agreed.confidence.value).toBeCloseTo(0.966, 2)
  expect(new Set(agreed.calls.map(({ stage }) => stage))).toEqual(new Set(['agent', 'confidence']))
  expect(await askAgent('left dog', { boxes: [right] })).toMatchObject({
    prediction: [right],
    confidence: { reading: 'unsure', value: expect.closeTo(0.36, 2) },
  })
})

test("where the ranking cannot tell, the confidence is the model's accuracy", async () => {
  const { confidence } = await askAgent(
    'sleepy dog',
    { boxes: [right] },
    { confidence: { enabled: true, accuracy: 0.55 } },
  )
  expect(confidence).toEqual({ reading: 'unsure', value: expect.closeTo(0.55) })
})

test('a box for what is absent reads as not found, outside a benchmark', async () => {
  const readingWith = async (benchmark) =>
    (
      await askAgent(
        'the giraffe',
        { boxes: [left] },
        { confidence: { enabled: true, accuracy: 0.8 }, filter: { benchmark } },
      )
    ).confidence.reading
  expect([await readingWith(false), await readingWith(true)]).toEqual(['not-found', 'sure'])
})

test.each([
  [[], { reading: 'not-found', value: 0 }],
  [null, undefined],
  [[left, right], undefined],
])('the boxes %j need no ranking', async (boxes, confidence) => {
  const trace = await askAgent('dog', { boxes })
  expect([trace.confidence, trace.calls.length]).toEqual([confidence, 1])
})

const accuracy = { confidence: { accuracy: 0.8 } }
const choosing = Object.fromEntries(
  ['captioner', 'reasoner', 'selector'].map((role) => [role, saying('dog\nAnswer: 1')]),
)

test('marks has a confidence by default, which is its score and, with an accuracy, a percentage', async () => {
  const trace = await groundAmong(
    dogs,
    size,
    'sleepy dog',
    { method: 'marks', captioner: server, ...accuracy },
    choosing,
  )
  expect(trace).toMatchObject({ score: expect.closeTo(0.8, 1), confidence: { value: trace.score, reading: 'sure' } })
})

test.each([
  ['a server whose accuracy is not given', { method: 'marks', captioner: server }],
  ['the embedded model', { method: 'marks', ...accuracy }],
  ["the paper's method", { captioner: server, reasoner: server, filter: { benchmark: false }, ...accuracy }],
  ['other weights of the evidence', { evidence: { weights: { position: 1 } } }],
])('no percentage is claimed for %s', async (_name, settings) => {
  const { confidence, score } = await groundAmong(dogs, size, 'left dog', settings, choosing)
  expect([confidence.value, typeof score]).toEqual([null, 'number'])
  expect(confidenceInWords(confidence)).not.toMatch(/%|chance/)
})

test('without a percentage, the reading says whether the ranking favours the answer', async () => {
  const readingOf = async (box) =>
    (await askAgent('left dog', { boxes: [box] }, { confidence: { enabled: true } })).confidence.reading
  expect([await readingOf(left), await readingOf(right)]).toEqual(['sure', 'unsure'])
})

test.each([
  [{ agent }, false],
  [{ method: 'paper' }, false],
  [{ method: 'direct' }, false],
  [{ method: 'marks', detector: { url: agent.url } }, false],
  [{ method: 'marks', confidence: { enabled: false } }, false],
  [{ method: 'paper', filter: { benchmark: false } }, true],
  [{ method: 'direct', confidence: { enabled: true } }, true],
])('%j plans a confidence stage: %s', (settings, isPlanned) => {
  expect(planOf(resolveConfig(parseSettings(settings))).stages.includes('confidence')).toBe(isPlanned)
})

test('a detector that it is not calibrated on is refused', () => {
  const settings = parseSettings({ method: 'marks', detector: { url: agent.url }, confidence: { enabled: true } })
  expect(() => resolveConfig(settings)).toThrow('confidence.enabled needs the detector owlvit-base-patch32')
})

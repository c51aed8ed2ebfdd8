import { expect, test } from 'vitest'
import { ground } from '../../src/core/methods/ground.ts'
import { METHODS } from '../../src/core/methods/index.ts'
import { inOrder, traitsOf } from '../../src/core/methods/traits.ts'
import { differingKeys } from '../../src/core/runs/differences.ts'
import { configFrom } from '../../src/core/runs/layers.ts'

const role = { baseUrl: 'http://127.0.0.1:1/v1', model: 'm', price: { input: 1e6, output: 0 } }
const NEEDED = { agent: { agent: { url: role.baseUrl } } }
const setupOf = (...patches) => configFrom({ base: { captioner: role, reasoner: role }, patches })

/** Grounds on stand-ins, and notes which prompts and models that takes. */
async function observe(config) {
  const [prompts, models] = [new Set(), new Set()]
  const noting = (target, names) => new Proxy(target, { get: (own, key) => names.add(key) && own[key] })
  const spent = { model: 'm', promptTokens: 1, completionTokens: 0, durationMs: 0, cached: false, notes: [] }
  const port = (name, reply) => async () => models.add(name) && { ...spent, ...reply }
  const detections = [0, 300].map((x1) => ({ box: { x1, y1: 0, x2: x1 + 200, y2: 200 }, score: 0.9, concept: 'cup' }))
  const chat = (name) => port(name, { text: name === 'reasoner' ? 'cup' : 'Answer: 1', thinking: null })
  const trace = await ground({
    query: 'the red cup',
    config: { ...config, prompts: noting(config.prompts, prompts) },
    oracle: () => 0,
    models: {
      imageSize: async () => ({ width: 600, height: 400 }),
      picture: async () => undefined,
      mirrored() {
        return this
      },
      detect: port('detector', { detections }),
      scoreBoxes: port('detector', { logits: Array(5).fill([0, 0]) }),
      match: port('matcher', { logits: Array(12).fill([0, 0]) }),
      segment: port('segmenter', { mask: { size: [1, 1], counts: '1' } }),
      agent: port('agent', { boxes: [], text: '' }),
      captioner: chat('captioner'),
      reasoner: chat('reasoner'),
      selector: chat('selector'),
    },
  })
  return { trace, prompts, models }
}

test.each([
  ...METHODS.map(({ name }) => ({ method: name, ...NEEDED[name] })),
  { method: 'marks', select: { evidence: true, generalised: true }, masks: true },
  { method: 'paper', confidence: { enabled: true } },
  { method: 'marks', marks: { lookAgain: true } },
  { oracle: 'query+', describe: { samples: 2, attentive: true }, concepts: { useCaption: false } },
  { select: { form: 'per-candidate', evidence: true, inviteRejection: true } },
])('the plan of %j names every stage, model and prompt that is used', async (patch) => {
  const {
    config,
    record: { plan },
  } = setupOf(patch)
  const { trace, prompts, models } = await observe(config)
  expect(trace.error).toBeNull()
  expect([...models].sort()).toEqual(plan.models.toSorted())
  expect(plan.stages).toEqual(expect.arrayContaining(trace.calls.map(({ stage }) => stage)))
  expect(plan.prompts).toEqual(expect.arrayContaining([...prompts]))
})

test('an unknown method is refused, and none runs in its place', () => {
  expect(() => setupOf({ method: 'papre' })).toThrow('"papre" is none of evidence, paper, marks, direct')
})

test.each(METHODS)('any config can be switched to $name', ({ name }) => {
  const options = { oracle: 'query', describe: { attentive: true }, select: { form: 'per-candidate', evidence: true } }
  const { config } = configFrom({ base: setupOf(options).settings, method: name, patches: [NEEDED[name] ?? {}] })
  expect(config.method).toBe(name)
})

test("the evidence's weights tell configs apart exactly where they are read", () => {
  const other = { evidence: { weights: { size: 9 } } }
  const differing = (patch) => differingKeys(setupOf(patch).record, setupOf(patch, other).record)
  expect(differing({ select: { evidence: true } })).toEqual(['evidence.weights.size'])
  expect(differing({})).toEqual([])
})

test("a plan has the evidence method's revision exactly where it borrows the ranking", () => {
  const methodsIn = (patch) => Object.keys(setupOf(patch).record.plan.revisions)
  expect([{}, { select: { evidence: true } }, { method: 'marks' }].map(methodsIn)).toEqual([
    ['paper'],
    ['paper', 'evidence'],
    ['marks', 'evidence'],
  ])
})

test("a method's own stages keep their places among the shared ones", async () => {
  const stagesOf = (method) => traitsOf({ method }).stages
  expect(inOrder([['rank'], stagesOf('agent'), stagesOf('paper'), ['segment', 'image']]).join(' ')).toBe(
    'image caption concepts detect filter describe rank select agent segment',
  )
  const { trace } = await observe(setupOf().config)
  expect(traitsOf({ ...trace, method: 'gone' }).stages).toEqual(stagesOf('paper'))
})

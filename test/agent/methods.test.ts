import { expect, test } from 'vitest'
import { patchSettings } from '../../src/core/config/patch-settings.ts'
import { costOf, usageOf } from '../../src/core/cost/usage.ts'
import { differingKeys } from '../../src/core/methods/config-differences.ts'
import { ground } from '../../src/core/methods/ground.ts'
import { METHODS, methodOf } from '../../src/core/methods/index.ts'
import { switchTo } from '../../src/core/methods/options.ts'
import { planOf } from '../../src/core/methods/plan.ts'
import { resolveConfig } from '../../src/core/methods/resolve-config.ts'

const role = { baseUrl: 'http://127.0.0.1:1/v1', model: 'm', price: { input: 1e6, output: 0 } }
const NEEDED = { agent: { agent: { url: role.baseUrl } } }
const settingsOf = (...patches) => patchSettings(null, { captioner: role, reasoner: role }, ...patches)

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
      detect: port('detector', { detections }),
      scoreBoxes: port('detector', { logits: Array(5).fill([0, 0]) }),
      match: port('matcher', { logits: Array(12).fill([0, 0]) }),
      check: port('checker', { yesLogOdds: 0, phraseLogLikelihood: 0 }),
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
  { method: 'marks', marks: { edition: 1 }, select: { evidence: true }, evidence: { edition: 1 } },
  { method: 'paper', confidence: { enabled: true } },
  { method: 'marks', marks: { lookAgain: true } },
  { oracle: 'query+', describe: { samples: 2, attentive: true }, concepts: { useCaption: false } },
  { select: { form: 'per-candidate', evidence: true, inviteRejection: true } },
])('the plan of %j names every stage, model and prompt that is used', async (patch) => {
  const config = resolveConfig(settingsOf(patch))
  const plan = planOf(config)
  const { trace, prompts, models } = await observe(config)
  expect(trace.error).toBeNull()
  expect([...models].sort()).toEqual(plan.models.toSorted())
  expect(plan.stages).toEqual(expect.arrayContaining(trace.calls.map(({ stage }) => stage)))
  expect(plan.prompts).toEqual(expect.arrayContaining([...prompts]))
})

test('an unknown method is refused, and none runs in its place', () => {
  expect(() => resolveConfig(settingsOf({ method: 'papre' }))).toThrow(
    '"papre" is none of evidence, paper, marks, direct',
  )
})

test('select.form=marks means the marks method', async () => {
  const [spelled, named] = [settingsOf({ select: { form: 'marks' } }), settingsOf({ method: 'marks' })]
  expect([methodOf(resolveConfig(spelled)).name, differingKeys(spelled, named)]).toEqual(['marks', []])
  const [old, fresh] = [await observe(resolveConfig(spelled)), await observe(resolveConfig(named))]
  expect({ ...old.trace, method: 'marks' }).toEqual(fresh.trace)
  expect(differingKeys(spelled, settingsOf())).toContain('method')
})

test.each(METHODS)('any config can be switched to $name', ({ name }) => {
  const options = { oracle: 'query', describe: { attentive: true }, select: { form: 'per-candidate', evidence: true } }
  expect(methodOf(resolveConfig(settingsOf(options, ...switchTo(name), NEEDED[name] ?? {}))).name).toBe(name)
})

test("the evidence's weights tell configs apart exactly where they are read", () => {
  const other = { evidence: { weights: { size: 9 } } }
  const differing = (patch) => differingKeys(settingsOf(patch), settingsOf(patch, other))
  expect(differing({ select: { evidence: true } })).toEqual(['evidence.weights.size'])
  expect(differing({})).toEqual([])
})

test("the embedded model's checks are not billed at a server's price", async () => {
  const config = resolveConfig(settingsOf({ select: { evidence: true }, evidence: { edition: 1 } }))
  const { calls } = (await observe(config)).trace
  expect(calls.map(({ stage }) => stage).join(' ')).toBe(
    'caption concepts detect describe describe rank check check select',
  )
  expect(costOf(usageOf(calls), config)).toBe(5)
})

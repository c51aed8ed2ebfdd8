import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { notesOn, PAPER_MODELS, variantsOf } from '../../src/core/experiments/presets.ts'
import { resolveConfig } from '../../src/core/methods/resolve-config.ts'
import { parseSettings } from '../../src/core/methods/schema.ts'
import { configFrom } from '../../src/core/runs/layers.ts'
import { saveServer } from '../../src/engine/models/servers/saved-servers.ts'
import { ESTIMATED_TOKENS } from '../../src/engine/models/servers/token-counts.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { roleOf, setupOf } from '../../src/renderer/features/runs/new-run/draft.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { answer, completion, scriptedReply, startModelServer } from '../support/model-server.ts'
import { finishRun } from '../support/seed.ts'

const engine = sharedCupsEngine({ images: 3 })

test('another server brings its own price and concurrency, and the cap fires', async () => {
  const { context, server, api } = await engine()
  const dear = await startModelServer()
  onTestFinished(dear.close)
  const prices = [{ model: 'scripted', input: 100, output: 100 }]
  await saveServer(context, { name: 'dear', baseUrl: dear.baseUrl, key: { source: 'none' }, concurrency: 1, prices })
  const cheap = { price: { input: 1, output: 1 }, concurrency: 16 }
  const patches = [server.config, { captioner: cheap, reasoner: cheap, selector: cheap, limits: { cost: 0.25 } }]
  const from = await finishRun(context, { name: 'cheap', patches })
  const moved = await finishRun(context, { name: 'dear', from, patches: [{ reasoner: { baseUrl: dear.baseUrl } }] })

  const terms = { baseUrl: dear.baseUrl, price: { input: 100, output: 100 }, concurrency: 1 }
  const changes = { reasoner: { baseUrl: dear.baseUrl, model: 'scripted' } }
  const inForm = setupOf(findRun(context.db, from).settings, changes, await api.servers.list()).settings
  for (const settings of [findRun(context.db, moved).settings, inForm])
    expect(resolveConfig(settings)).toMatchObject({ captioner: cheap, reasoner: terms, selector: terms })
  expect(roleOf('selector', findRun(context.db, from).settings, changes)).toEqual(changes.reasoner)
  const run = await api.runs.get({ runId: moved })
  expect(run.pauseProblem).toEqual({ code: 'cap-reached', limit: 'cost' })
  expect(run.spent.cost).toBeCloseTo(dear.calls.length * 0.101)
})

test('pauses and retries change neither what was spent nor what the cache saved', async () => {
  const { context, server, api } = await engine()
  const billsOf = async (runId) => {
    const { spent, saved } = await api.runs.get({ runId })
    return [spent, saved].map(({ calls, promptTokens }) => ({ calls, promptTokens }))
  }
  const expected = await billsOf(await finishRun(context, { name: 'calm', patches: [server.config] }))
  context.db.exec('DELETE FROM calls')
  let refusals = 2
  server.intercept = (call, response) =>
    call.stage === 'select' && refusals-- > 0 ? answer(400, {})(call, response) : undefined
  const runId = await finishRun(context, { name: 'stopped', patches: [server.config, { limits: { tokens: 2000 } }] })
  for (const tokens of [7000, 12_000, 16_000, null, null]) await context.runner.finish(runId, [{ limits: { tokens } }])
  expect(await api.runs.get({ runId })).toMatchObject({ status: 'done', errors: 0 })
  expect(await billsOf(runId)).toEqual(expected)
})

const direct = { method: 'direct', captioner: { price: { input: 1.25, output: 10 } } }

test('thinking that is counted in the total alone is billed as output, and no call goes past the cap', async () => {
  const { context, server, api } = await engine()
  const usage = { prompt_tokens: 900, completion_tokens: 20, total_tokens: 3920 }
  server.intercept = (call) => ({ ...completion(scriptedReply(call)), usage })
  const runId = await finishRun(context, {
    name: 'a',
    patches: [server.config, direct, { limits: { tokens: 10_000 } }],
  })
  expect(await api.runs.get({ runId })).toMatchObject({
    pauseProblem: { code: 'cap-reached' },
    spent: { calls: 3, completionTokens: 9060, cost: expect.closeTo((3 * (900 * 1.25 + 3020 * 10)) / 1e6, 9) },
  })
  expect(server.calls).toHaveLength(3)
})

test('a reply that is of no use is billed, a call with no reply is shown, and a refusal is neither', async () => {
  const { context, server, api } = await engine()
  const faults = [() => completion(''), (_call, response) => !!response.destroy(), answer(500, {})]
  server.intercept = (call, response) => faults.shift()?.(call, response)
  const runId = await finishRun(context, { name: 'a', limit: 1, patches: [server.config, direct] })
  expect(await api.runs.get({ runId })).toMatchObject({ spent: { calls: 2, promptTokens: 2000 }, unanswered: 1 })
})

test('a refused key lets the calls in flight end, and none is bought twice', async () => {
  const { context, server, api } = await engine()
  server.intercept = async (call, response) =>
    server.calls.length > 3 ? answer(401, {})(call, response) : void (await sleep(6000))
  const runId = await finishRun(context, { name: 'a', patches: [server.config, direct] })
  expect(await api.runs.get({ runId })).toMatchObject({ status: 'paused', finished: 3, spent: { calls: 3 } })
  server.intercept = undefined
  server.calls.length = 3
  await context.runner.finish(runId)
  expect([(await api.runs.get({ runId })).spent.calls, server.calls.length]).toEqual([15, 15])
})

test("a price that is saved later gives a run its cost, and a run from it takes today's", async () => {
  const { context, server, api } = await engine()
  const price = (input, id) => {
    const prices = [{ model: 'scripted', input, output: 0 }]
    return saveServer(
      context,
      { name: 's', baseUrl: server.baseUrl, key: { source: 'none' }, concurrency: 4, prices },
      id,
    )
  }
  const costOf = async (runId) => (await api.runs.get({ runId })).spent.cost
  const first = await finishRun(context, { name: 'a', limit: 2, patches: [server.config, { method: 'direct' }] })
  expect(await costOf(first)).toBeNull()
  const id = await price(1)
  const second = await finishRun(context, { name: 'b', from: 'a' })
  expect([await costOf(first), await costOf(second)]).toEqual([0.002, 0.002])
  await price(100, id)
  expect([await costOf(await finishRun(context, { name: 'c', from: 'b' })), await costOf(second)]).toEqual([0.2, 0.002])
})

test("an experiment shows its run's cap, which holds for all its runs together and is raised for all", async () => {
  const { context, server, api } = await engine()
  const captioner = { price: { input: 1000, output: 0 } }
  const patches = [server.config, { method: 'direct', captioner, limits: { cost: 20 } }]
  const request = { preset: 'repeats', from: await finishRun(context, { name: 'a', patches }) }
  expect((await api.analysis.planExperiment(request)).limits).toEqual({ tokens: null, cost: 20 })
  const spentBy = async (asked) => {
    const { runIds } = await api.analysis.startExperiment(asked)
    await Promise.all(runIds.map((id) => context.runner.jobOf(id)?.ended))
    return (await api.runs.list()).filter(({ parentId }) => parentId).reduce((sum, { spent }) => sum + spent.cost, 0)
  }
  expect(await spentBy(request)).toBe(20)
  expect(await spentBy({ ...request, patches: [{ limits: { cost: 25 } }] })).toBe(25)
})

test("the form keeps an agent run's token cap", () => {
  const base = parseSettings({ agent: { url: 'http://127.0.0.1:1' }, limits: { tokens: 500 } })
  expect(setupOf(base, {}, []).settings.limits).toEqual({ tokens: 500, cost: null })
})

test('a cap holds a server that sends no usage, by an estimate that the run owns up to', async () => {
  const { context, server, api } = await engine()
  server.intercept = (call) => (call.model ? { ...completion(scriptedReply(call)), usage: undefined } : undefined)
  const runId = await finishRun(context, { name: 'a', patches: [server.config, { limits: { tokens: 1500 } }] })
  expect(await api.runs.get({ runId })).toMatchObject({
    pauseProblem: { code: 'cap-reached', limit: 'tokens' },
    warnings: [ESTIMATED_TOKENS],
  })
})

test.each([
  ['llama3.2-vision:11b', 'deepseek/deepseek-chat-v3-0324', 'paper-models'],
  [PAPER_MODELS.captioner, 'deepseek-chat', 'deepseek-chat'],
  ['Qwen/Qwen2.5-VL-7B', 'org/small', 'Qwen2.5-VL-7B-small'],
])("the paper's own models with %s and %s make the run %s", (captioner, reasoner, suffix) => {
  const role = (model) => ({ baseUrl: 'http://127.0.0.1:1/v1', model })
  const source = parseSettings({})
  const [variant] = variantsOf('paper-models', source, {
    patches: [{ captioner: role(captioner), reasoner: role(reasoner) }],
  })
  expect(variant.suffix).toBe(suffix)
  const notes = notesOn('paper-models', configFrom({ base: source }).record, variant.config)
  expect(notes).toEqual(suffix === 'paper-models' ? [] : [expect.stringContaining(`the reasoner is ${reasoner}, not`)])
})

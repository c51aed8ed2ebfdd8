import { expect, onTestFinished, test } from 'vitest'
import { parseSettings } from '../../src/core/agent/settings.ts'
import { notesOn, PAPER_MODELS, variantsOf } from '../../src/core/analysis/presets.ts'
import { resolveConfig } from '../../src/core/methods/resolve-config.ts'
import { saveServer } from '../../src/engine/models/servers/saved-servers.ts'
import { ESTIMATED_TOKENS } from '../../src/engine/runs/token-estimates.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { roleOf, settingsOf } from '../../src/renderer/features/runs/new-run/draft.ts'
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
  const inForm = settingsOf(findRun(context.db, from).settings, changes, await api.servers.list())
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
  const notes = notesOn('paper-models', resolveConfig(source), resolveConfig(variant.settings))
  expect(notes).toEqual(suffix === 'paper-models' ? [] : [expect.stringContaining(`the reasoner is ${reasoner}, not`)])
})

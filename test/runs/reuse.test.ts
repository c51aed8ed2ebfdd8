import { expect, onTestFinished, test } from 'vitest'
import { createExperiment, planExperiment } from '../../src/engine/analysis/experiment.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { startAgent } from '../support/agent-server.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { completion, scriptedReply } from '../support/model-server.ts'
import { CUP_EXPRESSIONS, finishRun, LEFT_CUP } from '../support/seed.ts'

const engine = sharedCupsEngine({ images: 4 })
const weak = () => ({ bbox_xyxy: LEFT_CUP })
const perfect = ({ query }) => ({ bbox_xyxy: new Map(CUP_EXPRESSIONS).get(query) })

/** The run "a" has 8 of 20 right, and the agent has become perfect since. */
async function improved(identity) {
  const { context, api } = await engine()
  const server = await startAgent(weak)
  onTestFinished(server.close)
  const patches = [{ agent: { ...server.agent, identity } }]
  await finishRun(context, { name: 'a', patches })
  server.answer = perfect
  const run = async (request) => {
    server.requests.length = 0
    const expected = await api.runs.estimate({ name: '', dataset: 'cups', ...request })
    const { correct, reused } = await api.runs.get({ runId: await finishRun(context, { name: 'b', ...request }) })
    expect([expected.calls, expected.reused]).toEqual([server.requests.length, reused])
    return { correct, asked: server.requests.length, reused }
  }
  return { context, api, patches, run }
}

const ASKED = { correct: 20, asked: 20, reused: [] }
const REUSED = { correct: 8, asked: 0, reused: [{ run: 'a', calls: 20 }] }
const change = [{ agent: { boxes: 'first' } }]

test.each([undefined, 'v1'])('a new run asks again, with the identity %s', async (identity) => {
  const { run, patches } = await improved(identity)
  expect(await run({ patches })).toEqual(ASKED)
})

test.each([
  ['no change', {}, ASKED],
  ['no change but its pace and caps', { patches: [{ agent: { concurrency: 2 }, limits: { tokens: 9 } }] }, ASKED],
  ['a change', { patches: change }, REUSED],
  ['a change, and fresh', { patches: change, fresh: true }, ASKED],
  ['no change, and reuse', { reuse: ['a'] }, REUSED],
])('a run from another with %s', async (_name, request, expected) => {
  expect(await (await improved()).run({ from: 'a', ...request })).toEqual(expected)
})

test("a trial of the changed model asks again, and its full run takes the trial's replies and not the base's", async () => {
  const { run } = await improved()
  expect(await run({ name: 'trial', from: 'a', control: 2 })).toEqual({ correct: 14, asked: 14, reused: [] })
  expect(await run({ from: 'trial', full: true })).toEqual({
    correct: 20,
    asked: 6,
    reused: [{ run: 'trial', calls: 14 }],
  })
})

test('replies pass down a line of runs, and outlive the run that paid', async () => {
  const { context, api, run } = await improved()
  await run({ name: 'between', from: 'a', patches: change })
  await api.runs.delete({ runId: findRun(context.db, 'a').id })
  expect(await run({ from: 'between', patches: [{ agent: { boxes: 'last' } }] })).toEqual({
    ...REUSED,
    reused: [{ run: 'between', calls: 0 }, ...REUSED.reused],
  })
})

test('a detector over HTTP is asked again by a new run', async () => {
  const { context, server } = await engine()
  for (const name of ['a', 'b']) await finishRun(context, { name, limit: 1, patches: [server.config] })
  expect(server.count('detect')).toBe(2)
})

test("an experiment, and a run's repeats, never take a run that was made from an older model", async () => {
  const { context, server, api } = await engine()
  const repeated = async (name) => {
    const from = await finishRun(context, { name, limit: 5, patches: [server.config, { method: 'direct' }] })
    const runs = await createExperiment(context, await planExperiment(context, { preset: 'repeats', from }))
    for (const { id } of runs) await context.runner.finish(id)
    return from
  }
  const old = await repeated('old')
  server.intercept = () => '[0, 0, 1, 1]'
  const repeatsOf = async (runId) =>
    (await api.analysis.report({ runId })).repeats.runs.map(({ name, accuracy }) => `${name} ${accuracy}`)
  expect(await repeatsOf(await repeated('new'))).toEqual(['new 0', 'new-repeat-2 0', 'new-repeat-3 0'])
  expect(await repeatsOf(old)).toEqual(['old 0.4', 'old-repeat-2 0.4', 'old-repeat-3 0.4'])
})

let requestTime = 1
const listing = (entry) => ({ data: [{ id: 'scripted', created: requestTime++, ...entry }] })
/** How each server shows that it serves this version. */
const SERVERS = {
  vLLM: (version) => ({ list: () => listing({ root: `/ckpt/${version()}`, owned_by: 'vllm' }) }),
  Ollama: (version) => ({
    list: ({ stage }) =>
      stage === 'tags'
        ? { models: [{ name: 'scripted:latest', digest: version() }] }
        : listing({ owned_by: 'library' }),
  }),
  'Ollama behind a gateway': (version) => ({
    list: () => listing({ owned_by: 'library', created: version() === 'one' ? 1 : 2 }),
  }),
  OpenAI: (version) => ({
    list: () => listing({ owned_by: 'system' }),
    intercept: (call) => (call.model ? { ...completion(scriptedReply(call)), model: `gpt-${version()}` } : undefined),
  }),
}
const direct = { method: 'direct', captioner: { concurrency: 1 } }

test.each(Object.keys(SERVERS))(
  'other weights in the middle of a run pause it, and enter no result: %s',
  async (name) => {
    const { context, server, api } = await engine()
    let isSwapped = () => server.calls.length > 7
    Object.assign(
      server,
      SERVERS[name](() => (isSwapped() ? 'two' : 'one')),
    )
    const runId = await finishRun(context, { name: 'a', patches: [server.config, direct] })
    const paused = await api.runs.get({ runId })
    expect(paused).toMatchObject({ status: 'paused', pauseProblem: { code: 'weights-changed' }, errors: 0, labels: [] })
    expect([paused.finished <= 7, paused.spent.calls]).toEqual([true, server.calls.length])
    await context.runner.finish(runId)
    expect(await api.runs.get({ runId })).toMatchObject({ status: 'paused', finished: paused.finished })
    isSwapped = () => false
    await context.runner.finish(runId)
    expect(await api.runs.get({ runId })).toMatchObject({ status: 'done', labels: [] })
  },
)

test.each(Object.keys(SERVERS))(
  'other weights than those of the replies to be reused pause a run: %s',
  async (name) => {
    const { context, server, api } = await engine()
    let version = 'one'
    Object.assign(
      server,
      SERVERS[name](() => version),
    )
    await finishRun(context, { name: 'a', limit: 5, patches: [server.config] })
    version = 'two'
    const runId = await finishRun(context, { name: 'b', from: 'a', patches: [{ prompts: { answerOne: 'Answer.' } }] })
    expect(await api.runs.get({ runId })).toMatchObject({ pauseProblem: { code: 'weights-changed' }, finished: 0 })
    const fresh = await finishRun(context, { name: 'c', from: 'b', fresh: true })
    expect(await api.runs.get({ runId: fresh })).toMatchObject({ status: 'done', labels: [] })
    await context.runner.finish(runId, [{ allowMixedWeights: true }])
    expect((await api.analysis.report({ runId })).caveats.map(({ label }) => label)).toContain('mixed weights')
  },
)

test('a server that shows nothing of its weights is looked at once', async () => {
  const { context, server } = await engine()
  await finishRun(context, { name: 'a', patches: [server.config, direct] })
  expect(server.listings.map(({ stage }) => stage)).toEqual(['models', 'tags'])
})

import { expect, onTestFinished, test } from 'vitest'
import { parseSettings } from '../../src/core/methods/schema.ts'
import { mergeWorkspaces } from '../../src/engine/exports/merge-workspaces.ts'
import { groundImage } from '../../src/engine/runs/ground-image.ts'
import { startAgent as startAgentServer } from '../support/agent-server.ts'
import { cupsEngine, scratchEngine } from '../support/engine.ts'
import { finishRun, LEFT_CUP, RIGHT_CUP } from '../support/seed.ts'

const alwaysLeft = () => ({
  bbox_xyxy: LEFT_CUP,
  prompt_tokens: 10,
  steps: [{ name: 'propose', boxes: [LEFT_CUP, RIGHT_CUP] }],
})

async function startAgent(answer = alwaysLeft) {
  const server = await startAgentServer(answer)
  onTestFinished(server.close)
  return server
}

test('an agent is sent no truth, and is asked again by each piece of work', async () => {
  const [{ context, api }, { requests, agent }] = [await cupsEngine({ images: 1 }), await startAgent()]
  const runId = await finishRun(context, { name: 'a', patches: [{ agent }] })
  expect(await api.analysis.report({ runId })).toMatchObject({
    method: 'agent',
    correct: 2,
    lostAt: { propose: 1, answer: 2 },
    miss: { 'other-object': 3 },
    spent: { calls: 5, promptTokens: 50, cost: null },
  })
  expect(requests[0]).toEqual({
    image: expect.stringMatching(/^data:image/),
    query: expect.any(String),
    width: 600,
    height: 400,
  })
  const task = { path: `${context.workspace}/cups/cups-0.png`, query: 'left cup', settings: parseSettings({ agent }) }
  expect((await groundImage(context, task).ended).calls).toMatchObject([{ role: 'agent', cached: false }])
  await finishRun(context, { name: 'b', from: 'a', patches: [{ agent: { identity: 'v2' } }] })
  expect(requests).toHaveLength(11)
})

test('its shards pause at a cap, resume and merge', async () => {
  const { agent } = await startAgent()
  const workspaces = []
  for (const index of [1, 2]) {
    const { context, api } = await cupsEngine({ images: 6 })
    const patches = [{ agent: { ...agent, concurrency: 1 }, limits: { tokens: 10 } }]
    const runId = await finishRun(context, { name: 'a', shard: { index, count: 2 }, patches })
    expect((await api.runs.get({ runId })).pauseProblem).toMatchObject({ code: 'cap-reached' })
    await context.runner.finish(runId, [{ limits: { tokens: null } }])
    workspaces.push(context.workspace)
  }
  const { context, api } = scratchEngine()
  mergeWorkspaces(context.db, context.workspace, workspaces)
  expect(await api.analysis.report({ runId: 1 })).toMatchObject({ finished: 30, correct: 12, lostAt: { propose: 6 } })
})

test.each([
  [{ bbox_xyxy: [0.1, 0.1, 0.5, 0.9] }, 'fractions'],
  [{ box: LEFT_CUP }, 'no bbox_xyxy'],
])('the answer %j is an error, and no miss of the model', async (answer, cause) => {
  const [{ context, api }, { agent }] = [await cupsEngine({ images: 1 }), await startAgent(() => answer)]
  const runId = await finishRun(context, { name: 'a', limit: 1, patches: [{ agent }] })
  expect((await api.traces.get({ sampleId: 1, runId })).result.trace.error.message).toContain(cause)
})

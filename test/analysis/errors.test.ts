import { expect, onTestFinished, test } from 'vitest'
import { startAgent } from '../support/agent-server.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { CUP_EXPRESSIONS, finishRun, LEFT_CUP } from '../support/seed.ts'

const engine = sharedCupsEngine({ images: 12 })

/** A base with 24 of 60 right, and then a perfect agent that fails on one expression. */
async function withErrors(request) {
  const { context, api } = await engine()
  const server = await startAgent(() => ({ bbox_xyxy: LEFT_CUP }))
  onTestFinished(server.close)
  const base = await finishRun(context, { name: 'base', patches: [{ agent: { ...server.agent, retries: 0 } }] })
  const perfect = ({ query }) => ({ bbox_xyxy: new Map(CUP_EXPRESSIONS).get(query) })
  let failures = 0
  server.answer = (task, response) =>
    task.query === 'left cup' && failures++ < 5 ? response.writeHead(500) && {} : perfect(task)
  const runId = await finishRun(context, { name: 'next', from: base, ...request })
  const pairOf = async (filter) => (await api.compare.runs({ runIds: [runId, base], filter })).pairs[0]
  return { pairOf, retry: () => context.runner.finish(runId) }
}

test('errors give no p-value until they are tried again or left out', async () => {
  const { pairOf, retry } = await withErrors()
  expect(await pairOf()).toMatchObject({ errors: 5, pValue: null, interval: null, significant: false, variance: null })
  expect(await pairOf({ withoutErrors: true })).toMatchObject({ shared: 55, errors: 0, onlyB: 0, significant: true })
  await retry()
  expect(await pairOf()).toMatchObject({ shared: 60, difference: 0.6, significant: true })
})

test('a trial with errors projects nothing, and counts none as broken', async () => {
  const { pairOf, retry } = await withErrors({ control: 24 })
  expect(await pairOf()).toMatchObject({
    projected: null,
    trial: { errors: 5, broke: 0 },
    sentence: expect.stringContaining('tried again'),
  })
  expect((await pairOf({ withoutErrors: true })).projected.difference).toBeCloseTo(0.6)
  await retry()
  expect((await pairOf()).projected).toEqual({ difference: 0.6, interval: [0.6, 0.6] })
})

import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import { traceSchema } from '../../src/core/pipeline/trace.ts'
import { loadResult } from '../../src/engine/store/results.ts'
import { cupsEngine } from '../support/engine.ts'
import { completion } from '../support/model-server.ts'
import { finishRun, writeCups } from '../support/seed.ts'

const blames = (db, runId) =>
  db.prepare('SELECT blame FROM results WHERE run_id = ? ORDER BY sample_id').pluck().all(runId)

test('a run goes through the six stages, and keeps all of it in the trace', async () => {
  const { context, server } = await cupsEngine({ images: 1 })
  server.intercept = ({ stage, prompt }) =>
    stage === 'select' && prompt.includes('Query: left')
      ? completion('Reasoning Step 1: Left.\nAnswer: 0', { reasoning_content: 'Hmm.' })
      : undefined
  const runId = await finishRun(context, { name: 'a', patches: [server.config, { filter: { primary: 1 } }] })
  expect(blames(context.db, runId)).toEqual([null, null, 'undescribed', 'rejected', 'not-detected'])

  const trace = traceSchema.parse(loadResult(context.db, runId, 1).trace)
  expect(trace.calls.map(({ stage, role }) => `${stage} ${role}`)).toEqual([
    'caption captioner',
    'concepts reasoner',
    'detect detector',
    'describe captioner',
    'select selector',
  ])
  expect(trace.detections.map(({ fate }) => fate)).toEqual(['primary', 'other', 'suppressed', 'too-small', 'low-score'])
  const [caption, concepts, , describe, select] = trace.calls
  expect(caption.prompt + describe.prompt).not.toContain('left cup')
  expect(concepts.prompt).toContain('Caption: Two cups stand on a table.\nQuery: left cup')
  expect(select.prompt).toContain('Candidate 0: cup at [0.250, 0.500, 0.433, 0.800]. A cup at')
  expect(select.prompt).toContain('Other candidates:\nCandidate 1: cup at [0.767, 0.475, 0.400, 0.650]\n')
  expect(select.prompt).not.toMatch(/0\.9\b|none"/)
  expect(select).toMatchObject({ thinking: 'Hmm.', promptTokens: 1000, completionTokens: 10, model: 'scripted' })
  expect(trace.selection).toEqual({ outcome: 'chosen', chosen: [0], steps: ['Left.'] })

  const sent = server.calls.find(({ stage }) => stage === 'describe').image.split(',')[1]
  const redrawn = await context.images.render(join(context.workspace, 'cups', 'cups-0.png'), trace.candidates[0].view)
  expect(Buffer.from(redrawn).toString('base64')).toBe(sent)
})

test('calls that samples share are made once, and another selector is asked alone', async () => {
  const { context, server, api } = await cupsEngine()
  await finishRun(context, { name: 'a', patches: [server.config] })
  expect(['caption', 'detect', 'describe', 'select'].map(server.count)).toEqual([2, 2, 4, 5])

  server.calls.length = 0
  const runId = await finishRun(context, { name: 'b', from: 'a', patches: [{ selector: { model: 'contrary' } }] })
  expect(server.calls.map(({ stage, model }) => `${stage} ${model}`)).toEqual(Array(5).fill('select contrary'))
  expect(await api.runs.get({ runId })).toMatchObject({
    correct: 2,
    spent: { calls: 5, promptTokens: 5000 },
    saved: { calls: 55 },
  })
})

test('an identity keeps the cache when its server moves', async () => {
  const { context, server } = await cupsEngine({ images: 1 })
  const named = (baseUrl) => ({ selector: { baseUrl, model: 'scripted', identity: 'ours' } })
  await finishRun(context, { name: 'a', patches: [server.config, named(server.baseUrl)] })
  server.calls.length = 0
  const runId = await finishRun(context, {
    name: 'b',
    from: 'a',
    reuse: ['a'],
    patches: [named(`${server.baseUrl}/moved`)],
  })
  expect([server.calls, blames(context.db, runId)[0]]).toEqual([[], null])
})

test('a config replaces a prompt', async () => {
  const { context, server } = await cupsEngine({ images: 1 })
  await finishRun(context, {
    name: 'a',
    limit: 1,
    patches: [server.config, { prompts: { concepts: 'Nouns of {query}?' } }],
  })
  expect(server.calls[1].prompt).toBe('Nouns of left cup?')
})

test('a server that gives no concepts is blamed for it, unless the fallback is on', async () => {
  const { context, server } = await cupsEngine({ images: 1 })
  server.intercept = ({ stage }) => (stage === 'concepts' ? 'Which cup do you mean?' : undefined)
  const strict = await finishRun(context, { name: 'a', limit: 1, patches: [server.config] })
  expect(blames(context.db, strict)).toEqual(['no-concepts'])
  const lenient = await finishRun(context, { name: 'b', from: 'a', patches: [{ concepts: { fallback: true } }] })
  expect(loadResult(context.db, lenient, 1).trace).toMatchObject({
    concepts: ['cup', 'person'],
    notes: [{ stage: 'concepts' }],
  })
})

test('the generalised form predicts a set', async () => {
  const { context, server } = await cupsEngine({ images: 1 })
  server.intercept = ({ stage }) => (stage === 'select' ? 'Answer: 0, 1' : undefined)
  const runId = await finishRun(context, {
    name: 'a',
    limit: 1,
    patches: [server.config, { select: { generalised: true } }],
  })
  expect(loadResult(context.db, runId, 1).prediction).toHaveLength(2)
})

test('the estimate counts what a run then asks, and leaves out what is cached', async () => {
  const { context, server, api } = await cupsEngine()
  const fresh = await api.runs.estimate({ name: 'a', dataset: 'cups', patches: [server.config] })
  expect(fresh).toMatchObject({ samples: 10, cost: null, byRole: { selector: { calls: 10 } } })
  expect(server.calls).toEqual([])
  await finishRun(context, { name: 'a', patches: [server.config] })
  const selector = { model: 'contrary', price: { input: 1e6, output: 0 } }
  const swapped = await api.runs.estimate({ name: 'b', from: 'a', patches: [{ selector }] })
  expect(swapped.byRole).toEqual({ selector: expect.objectContaining({ calls: 5 }) })
  expect(swapped.cost).toBe(swapped.promptTokens)
})

test('a corrupt, missing or resized image fails its own samples, until it is mended', async () => {
  const { context, server, api } = await cupsEngine({ images: 4 })
  const folder = join(context.workspace, 'cups')
  writeFileSync(join(folder, 'cups-0.png'), 'not an image')
  rmSync(join(folder, 'cups-1.png'))
  await sharp(join(folder, 'cups-3.png')).resize(300).toFile(join(folder, 'cups-2.png'))
  const runId = await finishRun(context, { name: 'a', patches: [server.config] })
  expect(await api.runs.get({ runId })).toMatchObject({
    status: 'done',
    pauseReason: null,
    errors: 15,
    scored: 20,
    correct: 2,
  })
  expect(loadResult(context.db, runId, 11).trace.error.message).toMatch(/300 x 200, but its labels are for 600 x 400/)

  await writeCups(folder, { images: 4 })
  await context.runner.finish(runId)
  expect(await api.runs.get({ runId })).toMatchObject({ errors: 0, finished: 20, correct: 8 })
})

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { STABLE_API } from '../../src/contract/stable.ts'
import { createEngine } from '../../src/engine/api/engine.ts'
import { jsonl } from '../datasets/support.ts'
import { startAgent } from '../support/agent-server.ts'
import { scratchEngine } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { LEFT_CUP, writeCups } from '../support/seed.ts'

test('every stable procedure answers as the OpenAPI file says', async () => {
  const engine = createEngine(scratchEngine().context)
  const { paths } = await (await engine(new Request('http://localhost/api/openapi.json'))).json()
  const called = new Set()
  async function call(path, body = {}) {
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
    const response = await engine(new Request(`http://localhost/api/${path}`, request))
    const text = await response.text()
    expect(response.status, text).toBe(200)
    called.add(`/${path}`)
    if (['exports/file', 'probes/image'].includes(path) || !text) return text
    const { schema } = paths[`/${path}`].post.responses[200].content['application/json']
    expect(z.fromJSONSchema(schema).safeParse(JSON.parse(text)).error, path).toBeUndefined()
    return JSON.parse(text)
  }
  const patient = { timeout: 60_000 }
  const ended = ({ jobId }) =>
    expect.poll(async () => (await call('jobs/list')).find(({ id }) => id === jobId).status, patient).toBe('done')

  const folder = scratchFolder()
  await ended(await call('datasets/import', { name: 'cups', paths: [await writeCups(folder)] }))
  const [{ id: datasetId }] = await call('datasets/list')
  const job = await call('datasets/importPredictions', { datasetId, name: 'truth', path: join(folder, 'cups.jsonl') })
  await ended(job)
  await call('jobs/cancel', job)
  const lines = jsonl(['0/0', '0/1'].map((id) => ({ id, bbox_xyxy: LEFT_CUP })))
  const { runId } = await call('datasets/uploadPredictions', { dataset: 'cups', name: 'left', lines })

  const server = await startAgent(() => ({ bbox_xyxy: LEFT_CUP }))
  onTestFinished(server.close)
  const request = { name: 'agent', dataset: 'cups', patches: [{ agent: server.agent }] }
  expect(await call('runs/estimate', request)).toMatchObject({ samples: 10 })
  const agent = await call('runs/start', request)
  await call('runs/pause', agent)
  await call('runs/resume', agent)
  await expect.poll(async () => (await call('runs/get', agent)).status, patient).toBe('done')
  await call('runs/rename', { ...agent, name: 'mine' })
  expect(await call('analysis/report', agent)).toMatchObject({ name: 'mine', correct: 4 })
  expect((await call('compare/runs', { runIds: [1, agent.runId] })).pairs).toMatchObject([
    { onlyA: 6, difference: 0.6 },
  ])

  const [probed] = await call('probes/samples', { run: 'left', probes: ['mirror'] })
  expect(await call('probes/image', { imageId: probed.imageId })).toContain('PNG')
  await call('probes/uploadAnswers', { run: 'left', lines: jsonl([{ id: probed.id, bbox_xyxy: probed.bbox_xyxy }]) })
  expect((await call('probes/report', { runId })).probes).toMatchObject([{ samples: 1, sameAnswer: 1 }])

  const sampleIds = await call('datasets/findSamples', { datasetId, ids: ['0/1'] })
  expect(await call('browse/filterNames')).toContain('verdict')
  expect(await call('browse/ids', { filter: { run: runId, verdict: ['wrong'] } })).toEqual(sampleIds)
  const tag = await call('review/tags/create', { name: 'odd', colour: '#123456', scope: 'result' })
  await call('review/apply', { runId, edits: [{ kind: 'tag', tagId: tag.id, sampleIds, on: true }] })
  expect(await call('review/get', { runId, sampleId: sampleIds[0] })).toMatchObject({ tagIds: [tag.id] })
  for (const path of ['review/tags/list', 'review/reviewers/list']) await call(path)
  expect(await call('exports/file', { format: 'jsonl', filter: { run: runId } })).toContain('"odd"')

  for (const { id } of await call('runs/list')) await call('runs/delete', { runId: id })
  expect(await call('workspace/restore', await call('datasets/delete', { datasetId }))).toMatchObject({ name: 'cups' })
  expect([...called].sort()).toEqual(Object.keys(paths).sort())
})

test('the Python client uses stable procedures alone, and the manual names them all', () => {
  const read = (path) => readFileSync(join(import.meta.dirname, '../..', path), 'utf8')
  const used = [...read('python/groundscope/client.py').matchAll(/(?:call|_post)\("([\w/]+)"/g)].map(([, path]) => path)
  expect(used.length).toBeGreaterThan(5)
  expect(Object.keys(STABLE_API)).toEqual(expect.arrayContaining(used))
  for (const path of Object.keys(STABLE_API)) expect(read('docs/own-model.md')).toContain(`\`${path}\``)
})

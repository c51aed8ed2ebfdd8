import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import { createEngine } from '../../src/engine/api/engine.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { finishRun } from '../support/seed.ts'

const engine = sharedCupsEngine({ images: 1 })

test('a sample comes with its result, its other runs and the other expressions of its image', async () => {
  const { api, context, server } = await engine()
  const runId = await finishRun(context, { name: 'first', patches: [server.config] })
  const oracle = await finishRun(context, { name: 'oracle', from: runId, limit: 3, patches: [{ oracle: 'query' }] })
  const detail = await api.traces.get({ sampleId: 3, runId })
  expect(detail.result.trace.selection.chosen).toEqual([0])
  expect(detail.siblings.map(({ score }) => score.blame)).toEqual([
    null,
    null,
    'wrong-pick',
    'rejected',
    'not-detected',
  ])
  expect(detail.runs.map(({ name, isOracle }) => [name, isOracle])).toEqual([
    ['first', false],
    ['oracle', true],
  ])
  expect(await api.traces.get({ sampleId: 5, runId: oracle })).toMatchObject({ run: { name: 'oracle' }, result: null })
  expect(await api.traces.get({ sampleId: 3 })).toMatchObject({ run: null, image: { isMissing: false } })
  await expect(api.traces.get({ sampleId: 99 })).rejects.toThrow('There is no sample 99')
})

test('a what-if asks only the stages after the edit, and alters no run', async () => {
  const { api, context, server } = await engine()
  const runId = await finishRun(context, { name: 'first', patches: [server.config] })
  const stored = () =>
    ['runs', 'results', 'traces', 'spending'].map((table) => context.db.prepare(`SELECT * FROM ${table}`).all())
  const before = stored()
  const { image, run } = await api.traces.get({ sampleId: 1, runId })
  const asked = async (task) => {
    server.calls.length = 0
    await api.traces.ground({
      image: image.id,
      query: 'left cup',
      settings: run.settings,
      from: { runId, sampleId: 1 },
      ...task,
    })
    return [...new Set(server.calls.map(({ stage }) => stage))]
  }
  // With nothing changed, the models must have.
  expect(await asked({})).toEqual(['caption', 'concepts', 'detect', 'describe', 'select'])
  expect(await asked({ given: { descriptions: { 1: 'A blue cup.' } } })).toEqual(['select'])
  expect(await asked({ settings: { ...run.settings, selector: { model: 'contrary' } } })).toEqual(['select'])
  expect(await asked({ given: { concepts: ['glass'] } })).toEqual(['detect', 'describe', 'select'])
  expect(await asked({ query: 'big cup' })).toEqual(['concepts', 'select'])
  await expect(asked({ settings: { prompts: { select: '{nonsense}' } } })).rejects.toThrow('unknown placeholder')
  expect(stored()).toEqual(before)
})

test('a dropped image is served by its id, and a file that is no image leaves nothing behind', async () => {
  const { api, context } = await engine()
  const get = (path) => createEngine(context)(new Request(`http://localhost${path}`))
  const file = new File([readFileSync(join(context.workspace, 'cups/cups-0.png'))], 'mine.png')
  const { id } = await api.traces.drop({ file })
  expect(await api.traces.imageSize({ image: id })).toMatchObject({ width: 600, height: 400 })
  const view = encodeURIComponent(JSON.stringify({ kind: 'crop', box: { x1: 0, y1: 0, x2: 50, y2: 30 } }))
  const crop = await (await get(`/images/${id}?view=${view}`)).bytes()
  expect(await sharp(crop).metadata()).toMatchObject({ width: 50, height: 30 })

  await expect(api.traces.drop({ file: new File(['words'], 'notes.txt') })).rejects.toThrow(
    'Cannot read the image notes.txt',
  )
  expect(readdirSync(join(context.workspace, 'dropped'))).toEqual([id])
  expect((await get('/images/..%2Fcups%2Fcups-0.png')).status).toBe(404)
  expect((await get('/images/1?view={')).status).toBe(400)
  await expect(api.traces.imageSize({ image: '../cups/cups-0.png' })).rejects.toThrow()
})

test('a grounding is kept with its image, and can be exported or saved as a sample', async () => {
  const { api, context, server } = await engine()
  const file = new File([readFileSync(join(context.workspace, 'cups/cups-0.png'))], 'mine.png')
  const { id: image } = await api.traces.drop({ file })
  const { id } = await api.traces.kept.add({
    image,
    name: '../my cups.png',
    query: 'left cup',
    settings: server.config,
  })
  const box = { x1: 20, y1: 40, x2: 280, y2: 360 }
  expect(await api.traces.kept.list({ limit: 5 })).toMatchObject([{ id, query: 'left cup', prediction: [box] }])

  const [json, png] = await Promise.all(['json', 'png'].map((format) => api.traces.kept.file({ id, format })))
  expect([json.name, JSON.parse(await json.text()).bbox_xyxy]).toEqual(['my-cups-left-cup.json', [20, 40, 280, 360]])
  expect(await sharp(await png.bytes()).metadata()).toMatchObject({ format: 'png' })

  const [saved, again] = await Promise.all([1, 2].map(() => api.traces.kept.saveAsSample({ id })))
  expect(again).toEqual(saved)
  await api.traces.kept.delete({ id })
  await expect(api.traces.kept.get({ id })).rejects.toThrow('has been deleted')
  expect(await api.traces.get(saved)).toMatchObject({
    label: { expression: 'left cup', truth: [box], origin: 'model-proposed' },
    image: { isMissing: false },
  })
})

test('only the latest dropped images are kept, and those that were grounded', async () => {
  const { api, context, server } = await engine()
  const ids = []
  for (let width = 1; width <= 22; width++) {
    const bytes = await sharp({ create: { width, height: 1, channels: 3, background: 'red' } })
      .png()
      .toBuffer()
    ids.push((await api.traces.drop({ file: new File([bytes], 'dot.png') })).id)
    if (width === 1)
      await api.traces.kept.add({ image: ids[0], name: 'dot.png', query: 'cup', settings: server.config })
  }
  expect(readdirSync(join(context.workspace, 'dropped'))).toHaveLength(21)
  expect(await api.traces.imageSize({ image: ids[0] })).toMatchObject({ width: 1, height: 1 })
  expect(await api.traces.imageSize({ image: ids.at(-1) })).toMatchObject({ width: 22, height: 1 })
})

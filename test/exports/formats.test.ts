import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { parse } from 'csv-parse/sync'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import { encodeMask } from '../../src/core/geometry/mask.ts'
import { emptyTrace, traceSchema } from '../../src/core/pipeline/trace.ts'
import { saveOverlay } from '../../src/engine/api/work.ts'
import { importPredictions } from '../../src/engine/datasets/predictions/import-predictions.ts'
import { desk, fixture, quietly } from '../datasets/support.ts'
import { scratchEngine } from '../support/engine.ts'
import { LEFT_CUP, RIGHT_CUP } from '../support/seed.ts'
import { exported, lines, reviewedRuns } from './support.ts'

const reviewedRun = reviewedRuns()

test('JSONL has the result, the work on it and, when asked, the trace', async () => {
  const run = await reviewedRun()
  const rows = lines((await run.export({ format: 'jsonl' })).content)
  expect(rows).toHaveLength(10)
  expect(rows[0]).toMatchObject({
    id: '0/0',
    image: 'cups-0.png',
    bbox_xyxy: LEFT_CUP,
    iou: 1,
    correct: true,
    blame: null,
    tags: [],
  })
  expect(rows[2]).toMatchObject({
    expression: 'the smaller <b>cup</b>',
    truth_xyxy: RIGHT_CUP,
    correct: false,
    blame: 'wrong-pick',
    tags: ['Wrong label', '=Glare'],
    correction: { expression: 'the larger cup', truth_xyxy: LEFT_CUP, correct: true },
  })
  expect(rows[3]).toMatchObject({ bbox_xyxy: null, outcome: 'rejected' })
  expect(rows[0]).not.toHaveProperty('trace')
  const [first] = lines((await run.export({ format: 'jsonl', traces: true })).content)
  expect(traceSchema.parse(first.trace).query).toBe('left cup')
})

test('a filtered view exports its own samples, through the API', async () => {
  const { api, runId } = await reviewedRun()
  const file = await api.exports.file({ format: 'jsonl', filter: { run: runId, split: ['test'], verdict: ['wrong'] } })
  expect(file.name).toBe('first.jsonl')
  expect(lines(await file.text()).map(({ id }) => id)).toEqual(['1/2', '1/3', '1/4'])
})

test('no CSV cell is a formula, while numbers stay numbers', async () => {
  const run = await reviewedRun()
  run.context.db.exec(
    `UPDATE results SET prediction = '[{"x1":-4,"y1":0,"x2":9,"y2":9}]'; UPDATE corrections SET expression = '=1+1'`,
  )
  const { content } = await run.export({ format: 'csv' })
  expect(content.toString('hex', 0, 3)).toBe('efbbbf')
  expect(parse(content, { columns: true, bom: true })[2]).toMatchObject({
    note: `'@SUM(A1); "see", -2\nline two`,
    tags: 'Wrong label; =Glare',
    pred_x1: '-4',
    correct: 'false',
    corrected_expression: "'=1+1",
  })
})

test('any text stays one CSV cell, whichever sign a spreadsheet splits at', async () => {
  const run = await reviewedRun()
  const texts = ['a,b', 'a;b', 'a\tb', 'a\rb', 'a\nb', 'a "b"', '"', ' a ', 'é', 'plain']
  const reword = run.context.db.prepare('REPLACE INTO corrections (expression, sample_id) VALUES (?, ?)')
  const rows = lines((await run.export({ format: 'jsonl' })).content)
  for (const [at, { id }] of rows.entries()) reword.run(texts[at], run.idOf(id))
  const { content } = await run.export({ format: 'csv' })
  const read = parse(content, { columns: true, bom: true, delimiter: [',', ';', '\t'], record_delimiter: ['\n', '\r'] })
  expect(read.map((row) => row.corrected_expression)).toEqual(texts)
})

test("COCO JSON holds a run's predictions, or a dataset's labels under COCO's ids", async () => {
  const run = await reviewedRun()
  const coco = JSON.parse((await run.export({ format: 'coco' })).content)
  expect(coco.images).toEqual([0, 1].map((n) => ({ id: n + 1, file_name: `cups-${n}.png`, width: 600, height: 400 })))
  expect(coco.annotations).toHaveLength(8)
  expect(coco.annotations[0]).toMatchObject({
    image_id: 1,
    category_id: 1,
    bbox: [20, 40, 260, 320],
    area: 83_200,
    score: 1,
  })

  const user = desk()
  const { datasetId } = await user.import(fixture('grefcoco'))
  const labels = JSON.parse(
    (await exported(user.workspace, { format: 'coco', filter: { dataset: datasetId } })).content,
  )
  expect(labels.annotations.map(({ image_id }) => image_id)).toEqual([11, 11, 11, 12])
  expect(labels.annotations[3].segmentation).toEqual({ size: [48, 64], counts: [0, 1536, 1536] })
})

test('the corrected dataset imports again with the fixes as its labels', async () => {
  const run = await reviewedRun()
  const user = desk()
  await user.import(user.write('fixed.jsonl', (await run.export({ format: 'dataset' })).content))
  expect(user.samples().map(({ id }) => id)).not.toContain('0/4')
  expect(user.samples()).toHaveLength(9)
  expect(user.samples()[2]).toMatchObject({ id: '0/2', expression: 'the larger cup', truth: [LEFT_CUP], split: 'val' })
  expect(user.db.prepare("SELECT source_id FROM samples WHERE origin = 'model-proposed'").pluck().all()).toEqual([
    '0/2',
  ])
})

test('samples with no target or several come back from a dataset export unchanged', async () => {
  const user = desk()
  const { datasetId } = await user.import(fixture('grefcoco'))
  const { content } = await exported(user.workspace, { format: 'dataset', filter: { dataset: datasetId } })
  expect(await user.import(user.write('again.jsonl', content))).toMatchObject({ samples: 4, added: 0, updated: 0 })
})

test('exported results are predictions, and are refused as labels', async () => {
  const run = await reviewedRun()
  const user = desk()
  const results = user.write('results.jsonl', (await run.export({ format: 'jsonl' })).content)
  await expect(user.import(results)).rejects.toThrow('whose box is a prediction')
  expect(
    await importPredictions(run.context.db, { dataset: 'cups', name: 'run', path: results }, quietly),
  ).toMatchObject({
    total: 10,
    correct: 4,
  })
})

test('the figure draws the ground-truth box where it is', async () => {
  const run = await reviewedRun()
  const { content, fileName } = await run.export({ format: 'png', sampleId: run.idOf('1/2') })
  expect(fileName).toBe('first-1-2.png')
  const { data, info } = await sharp(content).removeAlpha().raw().toBuffer({ resolveWithObject: true })
  const pixel = (x, y) => [...data.subarray((y * info.width + x) * 3).subarray(0, 3)]
  expect(info.width).toBe(1200)
  expect(pixel(RIGHT_CUP[0] * 2, 400)).toEqual([0x19, 0xe3, 0xa5])
  expect(pixel(LEFT_CUP[0] * 2 + 8, LEFT_CUP[1] * 2)).toEqual([0xff, 0xb0, 0x20])
  await expect(run.export({ format: 'png' })).rejects.toThrow('one sample')
})

test('an oracle run is labelled in every format', async () => {
  const figure = (one) => one.export({ format: 'png', sampleId: one.idOf('0/0') })
  const unlabelled = await figure(await reviewedRun())
  const run = await reviewedRun({ oracle: 'query' })
  const read = async (format) => (await run.export({ format })).content
  expect(lines(await read('jsonl'))[0].oracle).toBe('query')
  expect(lines(await read('dataset'))[0].oracle).toBe('query')
  expect(parse(await read('csv'), { columns: true })[0].oracle).toBe('query')
  expect(JSON.parse(await read('coco')).info.description).toContain('not a result')
  expect(lines(gunzipSync(await read('bundle')))[0].run.settings.oracle).toBe('query')
  const labelled = await figure(run)
  expect(labelled.fileName).toContain('oracle')
  expect((await sharp(labelled.content).metadata()).height).toBeGreaterThan(
    (await sharp(unlabelled.content).metadata()).height,
  )
})

test("a trace's masks go into JSONL, COCO JSON and the figure", async () => {
  const run = await reviewedRun()
  const masks = [encodeMask({ width: 600, height: 400, data: new Uint8Array(600 * 400).fill(1, 0, 600 * 200) })]
  run.context.db.prepare("UPDATE traces SET trace = json_set(trace, '$.masks', json(?))").run(JSON.stringify(masks))
  const request = { sampleId: run.idOf('0/0') }
  expect(JSON.parse((await run.export({ ...request, format: 'jsonl' })).content).masks).toEqual(masks)
  expect(JSON.parse((await run.export({ ...request, format: 'coco' })).content).annotations[0].segmentation).toEqual(
    masks[0],
  )
  const { content } = await run.export({ ...request, format: 'png' })
  const blueAt = async (top) =>
    (await sharp(content).extract({ left: 300, top, width: 1, height: 1 }).raw().toBuffer())[2]
  expect([(await blueAt(300)) < 200, await blueAt(500)]).toEqual([true, 255])
})

test('an overlay is the upright image at its own size, with the predicted box', async () => {
  const user = desk()
  const path = await user.image('turned.jpg', 300, 200, { orientation: 6 })
  const trace = { ...emptyTrace('evidence', 'it'), prediction: [{ x1: 50, y1: 100, x2: 150, y2: 250 }] }
  const out = join(user.folder, 'overlay.png')
  const { context } = scratchEngine(user.workspace)
  await saveOverlay(context, { path, trace, out })
  expect(await sharp(out).metadata()).toMatchObject({ format: 'png', width: 200, height: 300 })
  const pixel = await sharp(out).extract({ left: 52, top: 100, width: 1, height: 1 }).removeAlpha().raw().toBuffer()
  expect([...pixel]).toEqual([0xff, 0xb0, 0x20])
  await expect(saveOverlay(context, { path, trace, out: path })).rejects.toThrow('would replace the image')
})

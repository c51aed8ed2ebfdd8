import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { compareMaskPairs } from '../../src/core/comparison/mask-pair.ts'
import { decodeMask } from '../../src/core/geometry/mask.ts'
import { maskFiguresOf } from '../../src/core/scoring/masks.ts'
import { STANDARD_RULE } from '../../src/core/scoring/score.ts'
import { compareRuns } from '../../src/engine/analysis/compare-runs.ts'
import { scoreRun } from '../../src/engine/analysis/score-run.ts'
import { comparisonTables } from '../../src/engine/analysis/tables/comparison.ts'
import { maskTables } from '../../src/engine/analysis/tables/masks.ts'
import { desk, jsonl } from '../datasets/support.ts'
import { exported } from '../exports/support.ts'
import { startAgent } from '../support/agent-server.ts'
import { cupsEngine } from '../support/engine.ts'
import { rectangle, rle } from '../support/masks.ts'
import { finishRun } from '../support/seed.ts'

// test/vision/reference/mask_scores.py writes these files, and their figures by pycocotools.
const file = (name) => join(import.meta.dirname, '../fixtures/masks', name)
const reference = JSON.parse(readFileSync(file('expected.json'), 'utf8'))
const near = ({ maskIou, cumulativeMaskIou, maskPrecision }) => ({
  maskIou: expect.closeTo(maskIou, 12),
  cumulativeMaskIou: expect.closeTo(cumulativeMaskIou, 12),
  maskPrecision,
})

const IMAGE = { width: 60, height: 40 }
const SQUARE = rectangle(10, 10, 30, 30)
const label = (id, fields) => ({ id, image: 'a.jpg', expression: id, ...IMAGE, segmentation: SQUARE, ...fields })
const maskScores = (db) => db.prepare('SELECT mask_iou FROM results ORDER BY run_id, sample_id').pluck().all()

async function scored(labels, answers, options) {
  const user = desk()
  await user.import(user.write('d.jsonl', jsonl(labels)))
  const { runId } = await user.predict(user.write('p.jsonl', jsonl(answers)), options)
  return { ...scoreRun(user.db, runId), scores: maskScores(user.db) }
}

test('gIoU, cIoU and precision are those of pycocotools: in a report, a comparison, tables and after an export', async () => {
  const user = desk()
  await user.import(file('dataset.jsonl'))
  const reports = []
  for (const name of ['close', 'loose']) {
    const { runId } = await user.predict(file(`${name}.jsonl`), { name })
    reports.push({ name, ...scoreRun(user.db, runId) })
  }
  const { close, loose } = reference
  expect(reports).toMatchObject([near(close), near(loose)])

  const comparison = compareRuns(user.db, ['close', 'loose'])
  expect(comparison.runs).toMatchObject([near(close), near(loose)])
  expect(comparison.maskPairs[0].leads.slice(0, 3)).toMatchObject([
    { measure: 'gIoU', difference: expect.closeTo(close.maskIou - loose.maskIou, 12), significant: true },
    { measure: 'cIoU', difference: expect.closeTo(close.cumulativeMaskIou - loose.cumulativeMaskIou, 12) },
    { measure: 'P@0.5', difference: expect.closeTo(close.maskPrecision[0.5] - loose.maskPrecision[0.5], 12) },
  ])
  const shown = (share) => (100 * share).toFixed(1)
  const sideBySide = comparisonTables(comparison).find(({ title }) => title.startsWith('Masks (%)'))
  expect(sideBySide.rows).toContainEqual(['P@0.8', shown(close.maskPrecision[0.8]), shown(loose.maskPrecision[0.8])])
  const [giou, ciou] = maskTables(reports, { paper: false, intervals: false })
  expect([giou.rows[1], ciou.rows[1]]).toEqual([
    ['close', shown(close.maskIou)],
    ['close', shown(close.cumulativeMaskIou)],
  ])

  for (const [format, ending] of [
    ['jsonl', 'jsonl'],
    ['coco', 'json'],
  ]) {
    const { content } = await exported(user.workspace, { format, filter: { run: 1 } })
    const { runId } = await user.predict(user.write(`again.${ending}`, content), { name: format })
    expect(scoreRun(user.db, runId)).toMatchObject(near(close))
  }
})

test('a mask reads alike however it is written', async () => {
  const { counts, size } = rle(SQUARE, IMAGE)
  const { data } = decodeMask({ counts, size })
  const rows = Array.from({ length: 40 }, (_, y) => [...data.subarray(60 * y, 60 * y + 60)])
  const ways = [
    SQUARE[0],
    { size, counts: `b'${counts}'` },
    [rle(rectangle(10, 10, 20, 30), IMAGE), rle(rectangle(20, 10, 30, 30), IMAGE)],
    `{'size': [${size.join(', ')}], 'counts': b'${counts}'}`,
    rows,
    [rows.map((row) => row.map(Boolean))],
  ]
  const { scores, correct } = await scored(
    ways.map((_, at) => label(`s${at}`)),
    ways.map((segmentation, at) => ({ id: `s${at}`, segmentation })),
  )
  expect([scores, correct]).toEqual([[1, 1, 1, 1, 1, 1], 6])
})

test('beside a box in a convention, polygons may be in its scale or in pixels', async () => {
  const bbox_xyxy = [1 / 6, 0.25, 0.5, 0.75]
  const answers = [rectangle(...bbox_xyxy), SQUARE].map((segmentation, at) => ({
    id: `s${at}`,
    bbox_xyxy,
    segmentation,
  }))
  expect((await scored([label('s0'), label('s1')], answers, { box: '0-1:xyxy' })).scores).toEqual([1, 1])
})

test.each([
  [rle(SQUARE, { width: 120, height: 80 }), /line 1: The mask is 120 x 80 pixels, but a.jpg is 60 x 40/],
  [rle(SQUARE, { width: 40, height: 60 }), /40 x 60 pixels, but a.jpg is 60 x 40.*height, then width/],
  [Array.from({ length: 40 }, () => Array.from({ length: 60 }, (_, x) => x / 60)), /a score for each pixel/],
])('an answer that does not fit its image is refused: %#', async (segmentation, message) => {
  await expect(scored([label('s')], [{ id: 's', segmentation }])).rejects.toThrow(message)
})

test('a true mask of another size is refused, and gives its size to an image that has none', async () => {
  const segmentation = rle(SQUARE, { width: 120, height: 80 })
  await expect(scored([label('s', { segmentation })], [])).rejects.toThrow(/"s": The mask is 120 x 80 .* 60 x 40/)
  const sizeless = label('s', { segmentation, width: null, height: null })
  await expect(scored([sizeless], [{ id: 's', segmentation: rle(SQUARE, IMAGE) }])).rejects.toThrow(
    /60 x 40 .* 120 x 80/,
  )
  await expect(scored([{ ...sizeless, segmentation: SQUARE }], [{ id: 's', segmentation: SQUARE }])).rejects.toThrow(
    'need the size',
  )
})

test('no mask for no target counts as 1, and a mask for it adds to the unions', async () => {
  const absent = { segmentation: null, bbox_xyxy: [] }
  const { scores, cumulativeMaskIou } = await scored(
    [label('a'), label('b', absent), label('c', absent), label('d', absent)],
    [SQUARE, [], SQUARE, null].map((segmentation, at) => ({ id: 'abcd'[at], segmentation })),
  )
  expect([scores, cumulativeMaskIou]).toEqual([[1, 1, 0, 0], 0.5])
})

test("ReasonSeg's ignored pixels count for nothing, and the smaller of two polygons lies on top", async () => {
  const shape = (name, ...corners) => ({
    label: name,
    points: [0, 2, 4, 6].map((at) => rectangle(...corners)[0].slice(at, at + 2)),
  })
  const shapes = [shape('target', 10, 10, 30, 30), shape('ignore', 20, 0, 50, 40), shape('ignore', 10, 10, 15, 15)]
  const user = desk()
  await user.image('val/a.jpg', 60, 40)
  await user.import(user.write('val/a.json', JSON.stringify({ text: ['it'], is_sentence: false, shapes })))
  const { content } = await exported(user.workspace, { format: 'dataset', filter: { dataset: 1 } })
  await user.import(user.write('again.jsonl', content), { name: 'again' })
  const answers = user.write('p.jsonl', jsonl([{ id: user.samples()[0].id, segmentation: rectangle(20, 0, 60, 40) }]))
  for (const dataset of ['d', 'again']) await user.predict(answers, { dataset, name: dataset })
  // It has 200 of the target's 375 pixels, and 400 that are neither target nor ignored.
  expect(maskScores(user.db)).toEqual([200 / 775, 200 / 775])
})

test('a click on OSWorld-G must lie inside a polygon, and not only in the box around it', async () => {
  const row = { image_path: 'a.png', image_size: [60, 40], instruction: 'it', box_type: 'polygon' }
  const rows = ['in', 'out'].map((id) => ({ ...row, id, box_coordinates: [0, 0, 40, 0, 0, 40] }))
  const user = desk()
  await user.import(user.write('d.json', JSON.stringify(rows)))
  const { content } = await exported(user.workspace, { format: 'dataset', filter: { dataset: 1 } })
  await user.import(user.write('again.jsonl', content), { name: 'again', rule: 'point' })
  const clicks = [
    { id: 'in', point: [10, 10] },
    { id: 'out', bbox_xyxy: [28, 28, 32, 32] },
  ]
  for (const dataset of ['d', 'again'])
    await user.predict(user.write('p.jsonl', jsonl(clicks)), { dataset, name: dataset })
  expect(user.db.prepare('SELECT correct FROM results ORDER BY sample_id').pluck().all()).toEqual([1, 0, 1, 0])
})

test("an agent's masks are scored, and its errors and bare answers count as empty ones", async () => {
  const { context, api } = await cupsEngine({ images: 1 })
  const [image, square] = [{ width: 600, height: 400 }, rectangle(0, 0, 100, 100)]
  context.db.prepare('INSERT INTO segmentations SELECT id, ? FROM samples').run(JSON.stringify(square))
  const replies = [
    { bbox_xyxy: null },
    { segmentation: rle(square, { width: 300, height: 200 }) },
    { segmentation: rle(square, image) },
    { segmentation: rectangle(0, 0, 100, 50) },
    { segmentation: null },
  ]
  const expressions = context.db.prepare('SELECT expression FROM samples ORDER BY id').pluck().all()
  const server = await startAgent(({ query }) => replies[expressions.indexOf(query)])
  onTestFinished(server.close)
  const runId = await finishRun(context, { name: 'a', patches: [{ agent: server.agent }] })
  expect(maskScores(context.db)).toEqual([0, 0, 1, 0.5, 0])
  const resultOf = async (sampleId) => (await api.traces.get({ sampleId, runId })).result
  expect((await resultOf(2)).trace.error.message).toContain('300 x 200 pixels, but the image is 600 x 400')
  expect((await resultOf(4)).prediction).toEqual([{ x1: 0, y1: 0, x2: 100, y2: 50 }])
})

test('the intervals of gIoU and cIoU, and of their paired differences, hold the true value about 95 times in 100', () => {
  let state = 1
  const random = () => {
    state = (state * 48_271) % 2_147_483_647
    return state / 2_147_483_647
  }
  // An image's samples share their size and their difficulty, and large ones are easier.
  const draw = (images) => {
    const rows = Array.from({ length: images }, (_, image) => ({ image, ease: random(), lead: random() })).flatMap(
      (shared) => [shared, shared, shared],
    )
    const scoresWith = (gain) =>
      rows.map(({ image, ease, lead }) => ({
        image,
        iou: 0.6 * ease + 0.2 * random() + gain * lead * ease,
        union: Math.round(1000 + 50_000 * ease ** 2 * (1 - gain * lead)),
      }))
    const runs = [0.2, 0].map((gain) => ({ name: `${gain}`, scores: scoresWith(gain), hasErrors: false }))
    const own = maskFiguresOf(runs[0].scores, STANDARD_RULE)
    const [{ leads }] = compareMaskPairs(
      runs,
      rows.map(({ image }) => image),
      STANDARD_RULE,
      false,
    )
    return [
      { difference: own.maskIou, interval: own.maskInterval },
      { difference: own.cumulativeMaskIou, interval: own.cumulativeMaskInterval },
      ...leads.slice(0, 2),
    ]
  }
  const truths = draw(30_000)
  const draws = Array.from({ length: 400 }, () => draw(60))
  for (const [at, { difference }] of truths.entries()) {
    const held = draws.filter((each) => each[at].interval[0] <= difference && difference <= each[at].interval[1])
    expect(held.length / draws.length).toBeCloseTo(0.95, 1)
  }
})

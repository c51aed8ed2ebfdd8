import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { loadResult } from '../../src/engine/store/results.ts'
import { desk, jsonl } from '../datasets/support.ts'
import { hasSharedData, sharedData } from '../support/shared-data.ts'

const resultsOf = (user, runId) =>
  user.db
    .prepare(
      `SELECT source_id AS id, outcome, prediction, correct, blame FROM results JOIN samples ON samples.id = sample_id
       WHERE run_id = ? ORDER BY sample_id`,
    )
    .all(runId)

async function withTwoSamples(size = { width: 200, height: 100 }) {
  const user = desk()
  const rows = ['a', 'b'].map((id) => ({ id, image: 'x.jpg', expression: id, bbox_xyxy: [100, 20, 180, 80], ...size }))
  await user.import(user.write('d.jsonl', jsonl(rows)))
  return { ...user, rows: (lines, options) => user.predict(user.write('p.jsonl', jsonl(lines)), options) }
}

test('text is read only under a declared convention, and kept', async () => {
  const user = await withTwoSamples()
  const rows = [
    { id: 'a', text: 'It is at [200, 500, 800, 900].' },
    { id: 'b', text: 'No idea.' },
  ]
  await expect(user.rows(rows)).rejects.toMatchObject({
    message: expect.stringContaining('The best fit is 0-1000:yxyx'),
    problem: { code: 'convention-needed' },
  })
  const { runId, warnings } = await user.rows(rows, { box: '0-1000:yxyx' })
  expect(warnings).toEqual([])
  expect(resultsOf(user, runId)).toMatchObject([
    { correct: 1, prediction: '[{"x1":100,"y1":20,"x2":180,"y2":80}]' },
    { correct: 0, outcome: 'unreadable', blame: 'unreadable' },
  ])
  expect(loadResult(user.db, runId, user.samples()[1].rowId).trace.calls[0].reply).toBe('No idea.')
  const wrong = await user.rows(rows, { box: 'pixels:xyxy', name: 'wrong' })
  expect(wrong.warnings).toEqual([
    expect.stringContaining('convention is probably wrong'),
    expect.stringContaining('best fit is 0-1000:yxyx'),
  ])
})

test('unmatched rows and unanswered samples are reported', async () => {
  const user = await withTwoSamples()
  const result = await user.rows([
    { id: 'a', bbox_xywh: [100, 20, 80, 60] },
    { id: 'z', bbox_xyxy: null },
  ])
  expect(result).toMatchObject({ total: 1, correct: 1, unmatched: 1 })
  expect(result.unmatchedRows).toEqual([expect.stringContaining('line 2 (id "z")')])
  expect(result.warnings[1]).toContain('no row for 1 sample')
})

test.each([
  [[{ id: 'z', bbox_xyxy: null }], {}, 'ids look like "a"'],
  [[1, 2].map(() => ({ id: 'a', bbox_xyxy: null })), {}, 'line 2 is a second answer'],
  [[{ id: 'a', bbox: [1, 2, 3, 4] }], {}, 'Its rows need an answer'],
  [[{ id: 'b', bbox_xyxy: null }, { id: 'a' }], {}, 'line 2 has neither'],
  [[{ id: 'a', text: '[0, 0, 1, 1]' }], { box: '0-1:xyxy' }, 'needs the size of x.jpg'],
  [[{ id: 'a', bbox_xyxy: null }], { split: 'val' }, 'no split "val"'],
])('refuses %j and stores nothing', async (rows, options, message) => {
  const user = await withTwoSamples({})
  await expect(user.rows(rows, options)).rejects.toThrow(message)
  expect(user.db.prepare('SELECT * FROM runs').all()).toEqual([])
})

describe.skipIf(!hasSharedData)('on RefCOCO testA', () => {
  test("three real models get their publishers' counts", async () => {
    const user = desk()
    await user.import(sharedData('predictions/refcoco_testA_refs.jsonl'))
    const runs = {}
    for (const [name, correct] of Object.entries({ internvl: 1766, llava: 966, qwen25vl: 1783 })) {
      const result = await user.predict(sharedData(`predictions/${name}.jsonl`), { name })
      expect(result).toMatchObject({ total: 1975, correct, unmatched: 0, warnings: [] })
      runs[name] = resultsOf(user, result.runId)
    }
    const cells = Object.groupBy(runs.internvl, ({ correct }, index) => `${correct}${runs.qwen25vl[index].correct}`)
    expect(['11', '10', '01', '00'].map((cell) => cells[cell].length)).toEqual([1663, 103, 120, 89])
    const all = Object.values(runs).flat()
    const degenerate = all.filter(({ prediction }) => JSON.parse(prediction).some((b) => b.x2 <= b.x1 || b.y2 <= b.y1))
    expect(degenerate.map(({ blame }) => blame)).toEqual(Array(7).fill('wrong-box'))
    expect(new Set(all.filter(({ prediction }) => prediction === '[]').map(({ blame }) => blame))).toEqual(
      new Set(['no-answer']),
    )
  })

  /** Both families of the split, which share their boxes. Every third answer is to be the ground-truth box. */
  async function harness() {
    const user = desk()
    await user.import(['refcoco+_testA.json', 'refcoco_testA.json'].map((name) => sharedData('splits', name)))
    const rows = JSON.parse(readFileSync(sharedData('splits/refcoco_testA.json'), 'utf8')).map((row, index) => {
      const [x, y, w, h] = row.bbox
      const pixels = [x, y, x + w, y + h]
      const relative = pixels.map((value, side) => value / (side % 2 ? row.height : row.width))
      return { ...row, pixels, relative, isRight: index % 3 === 0, raw: `${row.sents.toUpperCase()}.` }
    })
    const check = (result, expected = rows) => {
      expect(result).toMatchObject({ total: expected.length, unmatched: 0 })
      expect(resultsOf(user, result.runId).map(({ id, correct }) => `${id} ${correct}`)).toEqual(
        expected.map(({ isRight }, index) => `refcoco/testA/${index} ${Number(isRight)}`),
      )
    }
    return { user, rows, check }
  }

  test('lmms-eval rows find their samples by box and raw text', async () => {
    const { user, rows, check } = await harness()
    const lines = rows.map(({ raw, relative, isRight }, doc_id) => ({
      doc_id,
      filtered_resps: [isRight ? JSON.stringify(relative) : 'Sorry'],
      'refcoco_ACC@0.5': { answer: raw, pred: isRight ? relative : [0, 0, 0, 0], ann_id: '1', bbox: relative },
    }))
    const result = await user.predict(user.write('20250101_samples.jsonl', jsonl(lines)))
    expect(result.format).toBe('lmms-eval')
    check(result)
  })

  test('InternVL rows find theirs by box and order, in the split that the file names', async () => {
    const { user, rows, check } = await harness()
    const outputs = rows.map(({ relative, pixels, isRight, height, width }) => ({
      answer: `[${JSON.stringify(isRight ? relative.map((value) => Math.round(value * 1000)) : [1, 1, 2, 2])}]`,
      gt_bbox: pixels,
      hw: [height, width],
    }))
    check(await user.predict(user.write('refcoco_testA_250101.json', JSON.stringify(outputs))))
    await expect(user.predict(user.write('refcocog_val_250101.json', JSON.stringify(outputs)))).rejects.toThrow(
      'is for refcocog_val',
    )
    // With one of an object's two rows gone, the other could be for either expression.
    const partial = await user.predict(user.write('out.json', JSON.stringify(outputs.slice(1))), {
      name: 'b',
      split: 'refcoco_testA',
    })
    expect(partial).toMatchObject({ total: rows.length - 2, unmatched: 1 })
  })

  test('VLM-R1 rows find theirs by image, box and question', async () => {
    const { user, rows, check } = await harness()
    const results = rows.slice(0, 2000).map(({ img_id, sents, pixels, isRight, height, width }) => ({
      image: `train2014/${img_id.replace(/_\d+$/, '')}.jpg`,
      question: `Please provide the bounding box coordinate of the region this sentence describes: ${sents}.`,
      ground_truth: pixels.map(Math.round),
      model_output: '<answer>{"bbox_2d": [1, 1, 2, 2]}</answer>',
      image_size: [height, width],
      extracted_answer: isRight ? pixels : [0, 0, 0, 0],
    }))
    check(
      await user.predict(user.write('rec_results.json', JSON.stringify({ accuracy: 0, results }, null, 2))),
      rows.slice(0, 2000),
    )
  })
})

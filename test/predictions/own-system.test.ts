import { expect, test } from 'vitest'
import { accuracyByCoverage } from '../../src/core/scoring/confidence.ts'
import { breakDown } from '../../src/engine/analysis/breakdown.ts'
import { compareRuns } from '../../src/engine/analysis/compare-runs.ts'
import { scoreRun } from '../../src/engine/analysis/score-run.ts'
import { filteredSampleIds } from '../../src/engine/browse/sample-index.ts'
import { importRun } from '../../src/engine/exports/bundle/import-bundle.ts'
import { desk, jsonl, quietly } from '../datasets/support.ts'
import { exported, lines } from '../exports/support.ts'
import { cli, startCli } from '../support/cli.ts'

const TARGET = [0, 0, 320, 240]
const OTHER = [400, 300, 600, 460]
const label = (id, bbox_xyxy = TARGET) => ({
  id,
  image: 'a.jpg',
  expression: `=${id}`,
  bbox_xyxy,
  width: 640,
  height: 480,
})
const step = (name, ...boxes) => ({ name, boxes: boxes.map((bbox_xyxy) => ({ bbox_xyxy })) })

const ROWS = [
  { id: 'right', bbox_xyxy: [1, 1, 320, 240], score: 0.9, prompt: 'a', ms: 3, prompt_tokens: 7, completion_tokens: 2 },
  {
    id: 'other-object',
    bbox_xyxy: OTHER,
    score: 0.8,
    prompt: 'b',
    steps: [
      { name: 'plan', text: 'Look for zebras.', crops: [{ bbox_xyxy: [0, 0, 9, 9] }], tool: { name: 'none' } },
      { name: 'propose', boxes: [{ bbox_xyxy: TARGET, score: 0.7, label: 'person' }, { bbox_xyxy: OTHER }] },
      step('rerank', OTHER),
    ],
  },
  { id: 'part', bbox_xyxy: [10, 10, 60, 60], score: 0.5, prompt: 'a', steps: [step('propose', OTHER)] },
  { id: 'too-large', bbox_xyxy: [0, 0, 640, 480], steps: [step('propose', OTHER), step('rerank', TARGET)] },
  { id: 'shifted', bbox_xyxy: [160, 0, 480, 240] },
  { id: 'elsewhere', bbox_xyxy: [500, 0, 640, 100] },
  { id: 'no-box', bbox_xyxy: null },
  { id: 'pair', bbox_xyxy: [TARGET, OTHER] },
  { id: 'nothing', bbox_xyxy: [] },
]
const LABELS = ROWS.map(({ id }, index) => ({
  ...label(id, { pair: [TARGET, OTHER], nothing: [] }[id]),
  light: index < 2 ? 'day' : 'night',
}))

async function imported(rows = ROWS, labels = LABELS) {
  const user = desk()
  await user.import(user.write('d.jsonl', jsonl(labels)))
  const run = await user.predict(user.write('p.jsonl', jsonl(rows)))
  const exportOf = (format, runId = run.runId) => exported(user.workspace, { format, filter: { run: runId } })
  const rowsOf = async (runId) => lines((await exportOf('jsonl', runId)).content)
  const ids = (filter) => filteredSampleIds(user.db, { run: run.runId, ...filter }).map((id) => labels[id - 1].id)
  return { ...user, run, exportOf, rowsOf, ids }
}

test('each wrong answer has its kind of miss, and the step that lost it', async () => {
  const { db, run, rowsOf } = await imported()
  expect((await rowsOf()).map(({ miss, lostAt }) => [miss, lostAt])).toEqual([
    [null, null],
    ['other-object', 'rerank'],
    ['part', 'propose'],
    ...['too-large', 'shifted', 'elsewhere', 'no-box'].map((miss) => [miss, 'answer']),
    [null, null],
    [null, null],
  ])
  const report = scoreRun(db, run.runId)
  expect(report).toMatchObject({
    correct: 3,
    unreadable: 0,
    noAnswers: 1,
    blame: { 'no-answer': 1 },
    miss: { part: 1 },
  })
  expect(Object.entries(report.lostAt)).toEqual([
    ['propose', 1],
    ['rerank', 1],
    ['answer', 4],
  ])
  expect(scoreRun(db, run.runId, { threshold: 0.999, inclusive: false }).miss).toMatchObject({
    part: 2,
    'other-object': 1,
  })
})

test('a miss follows the labels of its image', async () => {
  const user = await imported([ROWS[1]], [label('other-object')])
  expect(user.ids({ miss: ['elsewhere'] })).toEqual(['other-object'])
  await user.import(user.write('more.jsonl', jsonl([label('new', OTHER)])))
  expect(user.ids({ miss: ['other-object'] })).toEqual(['other-object'])
})

test('steps, misses and metadata filter, group and compare', async () => {
  const { db, ids, run, predict, write, workspace } = await imported()
  expect(ids({ lostAt: ['rerank', 'propose'], field: ['light=night'] })).toEqual(['part'])
  expect(ids({ resultField: ['prompt=a', 'prompt=b', 'ms=2..5'] })).toEqual(['right'])
  expect(ids({ traceWords: 'zebra' })).toEqual(['other-object'])
  expect(breakDown(db, run.runId).byField).toMatchObject([
    {
      name: 'light',
      groups: [
        { key: 'night', correct: 2, scored: 7 },
        { key: 'day', correct: 1, scored: 2 },
      ],
    },
    { source: 'resultField', name: 'prompt' },
  ])
  const halves = [ROWS.slice(0, 4), ROWS.slice(4)].map((rows, at) =>
    write(`${at}.jsonl`, jsonl(rows.map(({ id }) => ({ id, bbox_xyxy: TARGET })))),
  )
  expect(await predict(halves, { name: 'two files' })).toMatchObject({ total: 9, correct: 7 })
  expect(compareRuns(db, ['run', 'two files']).runs[0].miss).toMatchObject({ shifted: 1 })
  const { json } = await cli(workspace, 'compare', 'run', 'two files', '--filter', 'field=light=day', '--json')
  expect(json).toMatchObject({ shared: 2, bothCorrect: 1, onlyB: 1, caveats: [{ label: 'filtered' }, {}] })
  expect((await cli(workspace, 'runs')).stdout).toMatch(/two files +d +imported +done +9 of 9 +77.8%/)
  expect((await cli(workspace, 'datasets', '--json')).json).toMatchObject([{ name: 'd', samples: 9 }])
})

test('coverage never splits equal scores, and ends at the accuracy', () => {
  const results = [
    [0.9, 1],
    [0.5, 0],
    [0.5, 1],
    [null, 0],
  ].map(([score, correct]) => ({ score, correct }))
  expect(accuracyByCoverage(results).map(Object.values)).toEqual([
    [0.25, 1, 0.9],
    [0.75, 2 / 3, 0.5],
    [1, 0.5, null],
  ])
})

test.each([
  ['jsonl', 'out.jsonl'],
  ['csv', 'out.csv'],
  ['coco', 'out.coco.json'],
])('the %s export comes back as the same run', async (format, name) => {
  const user = await imported()
  const before = await user.rowsOf()
  expect(before[0]).toMatchObject(ROWS[0])
  expect(before[1]).toMatchObject({ ...ROWS[1], sample_fields: { light: 'day' } })
  const file = user.write(name, (await user.exportOf(format)).content)
  const { runId, warnings } = await user.predict(file, { name: 'again' })
  const kept = ({ run, ms, prompt_tokens, completion_tokens, ...row }) => row
  expect([(await user.rowsOf(runId)).map(kept), warnings]).toEqual([before.map(kept), []])
  if (format === 'jsonl') return
  await user.import(file, { name: 'copy' })
  const labels = (dataset) => user.samples(dataset).map(({ rowId, ...sample }) => sample)
  expect(labels('copy')).toEqual(labels('d'))
})

test('a bundle carries all of it', async () => {
  const [user, colleague] = [await imported(), desk()]
  const { runId } = await importRun(colleague.db, { path: (await user.exportOf('bundle')).path }, quietly)
  const { content } = await exported(colleague.workspace, { format: 'jsonl', filter: { run: runId } })
  expect(lines(content)).toEqual(await user.rowsOf())
})

test('points are right inside the ground-truth box, and go by their own name', async () => {
  const labels = [label('a'), label('b'), label('c', OTHER)]
  const user = await imported(
    [
      { id: 'a', point: [320, 10] },
      { id: 'b', point: [500, 400] },
    ],
    labels,
  )
  expect(await user.rowsOf()).toMatchObject([
    { point: [320, 10], bbox_xyxy: null, iou: null, correct: true },
    { miss: 'other-object' },
  ])
  expect((await cli(user.workspace, 'report', 'run')).stdout).toContain('Point accuracy: 50.0%')
  const molmo = user.write('m.jsonl', jsonl([{ id: 'c', text: '<point x="78.1" y="80.0" alt="it">it</point>' }]))
  expect(await user.predict(molmo, { name: 'molmo', box: 'molmo' })).toMatchObject({ correct: 1, answers: 'points' })
  const mixed = user.write(
    'x.jsonl',
    jsonl([
      { id: 'a', point: [1, 1] },
      { id: 'b', bbox_xyxy: TARGET },
    ]),
  )
  await expect(user.predict(mixed, { name: 'mixed' })).rejects.toThrow('line 2: the rows mix points and boxes')
})

test('NaN is no answer, labels are noticed, several boxes are told of, and a huge row is refused', async () => {
  const user = await imported()
  const nan = user.write(
    'n.jsonl',
    '{"id": "right", "bbox_xyxy": [NaN, NaN, 1, -Infinity], "score": NaN, "why": "NaN", "text": "Sorry."}',
  )
  const { runId } = await user.predict(nan, { name: 'nan' })
  expect(await user.rowsOf(runId)).toMatchObject([{ outcome: 'no-answer', why: 'NaN' }])
  const warningsOf = async (name, rows, rules) =>
    (await user.predict(user.write(`${name}.jsonl`, jsonl(rows)), { name, ...rules })).warnings.join()
  expect(await warningsOf('labels', LABELS)).toContain("the dataset's own labels")
  expect(
    await warningsOf('two', [{ id: 'pair', text: JSON.stringify([TARGET, OTHER]) }], { box: 'pixels:xyxy' }),
  ).toContain('Several boxes')
  const huge = `{"id": "right", "text": "${'a'.repeat(11e6)}"}`
  await expect(user.predict(user.write('h.jsonl', huge))).rejects.toThrow('line 1 is past the limit of 10 MB')
  await expect(user.predict(user.write('h.json', `[{}, ${huge}]`))).rejects.toThrow('row 2 is past the limit')
})

test('Ctrl-C stops an import, and nothing commits later', async () => {
  const user = desk()
  const labels = Array.from({ length: 20_000 }, (_, id) => ({ ...label(id), image: `${id >> 3}.jpg` }))
  await user.import(user.write('d.jsonl', jsonl(labels)))
  const path = user.write('p.jsonl', jsonl(labels.map(({ id }) => ({ ...ROWS[1], id }))))
  const { child, ended } = startCli(user.workspace, ['import', 'predictions', path, '--dataset', 'd', '--name', 'run'])
  child.stderr.on('data', (chunk) => `${chunk}`.includes('Scoring') && !child.killed && child.kill('SIGINT'))
  expect((await ended).status).toBe(1)
  // This waits for any process that still writes.
  user.db.exec('BEGIN IMMEDIATE')
  expect(user.db.prepare('SELECT count(*) FROM runs').pluck().get()).toBe(0)
})

import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { mappingAdvice } from '../../src/cli/mapping-options.ts'
import { readAnswer } from '../../src/core/answers/read-answer.ts'
import { proposeLayout } from '../../src/core/mapping/propose.ts'
import { compareRuns } from '../../src/engine/analysis/compare-runs.ts'
import { chartOf } from '../../src/engine/analysis/figures/named-charts.ts'
import { scoreRun } from '../../src/engine/analysis/score-run.ts'
import { describeFile, withProposal } from '../../src/engine/datasets/describe-file.ts'
import { readFile } from '../../src/engine/datasets/read-file.ts'
import { listDatasets } from '../../src/engine/store/datasets.ts'
import { deleteMapping } from '../../src/engine/store/mappings.ts'
import { desk, fixture, jsonl, quietly, workbook } from './support.ts'

const samplesOf = async (path, choice = {}, warn = quietly) =>
  (await readFile(path, choice, { report: quietly, warn })).samples.map(({ truth, ...sample }) => ({
    ...sample,
    truth: truth?.map(({ x1, y1, x2, y2 }) => [x1, y1, x2, y2].map((edge) => Number(edge.toFixed(3)))),
  }))

const CAT = { image: 'a.png', expression: 'the cat', truth: [[16, 12, 32, 36]] }
const OWN = { image: 'a.png', expression: 'the cat', bbox_xyxy: [16, 12, 32, 36] }

test('our own fields are read in every container, and any others through a mapping', async () => {
  const { write } = desk()
  const files = [
    [fixture('benchmarks', 'own.parquet')],
    [fixture('benchmarks', 'own.pkl')],
    [
      write(
        'columns.json',
        JSON.stringify(Object.fromEntries(Object.entries(OWN).map(([name, cell]) => [name, { 0: cell, 1: cell }]))),
      ),
    ],
    [write('deep.json', JSON.stringify({ about: { v: 1 }, data: { val: [OWN] } }))],
    [
      write(
        'a.xlsx',
        workbook([['My labels'], ['Image', 'Expression', 'x', 'y', 'w', 'h'], ['a.png', 'the cat', 16, 12, 16, 24]]),
      ),
    ],
    [
      write(
        'a.xml',
        '<set><item image="a.png"><expression>the cat</expression><bbox_xyxy>16 12 32 36</bbox_xyxy></item><item image="b.png"><expression>it</expression></item></set>',
      ),
    ],
    [
      write('b.csv', 'Export of May\nFile;Words;L;T;R;B\na.png;the cat;16;12;32,0;36\n'),
      { image: 'File', expression: 'words', bbox_xyxy: 'L,T,R,B' },
    ],
    [write('bare.tsv', '79_1\ta.png\tthe cat\t16,12,32,36\n'), { image: '1', expression: '2', bbox_xyxy: '3' }],
    [
      write(
        'objects.jsonl',
        jsonl([{ file: 'a.png', objects: [{ says: ['the cat'], at: { left: 16, top: 12, width: 16, height: 24 } }] }]),
      ),
      { rows: 'objects', image: '@parent.file', expression: 'says', bbox_xyxy: 'at' },
    ],
    [
      write(
        'keyed.json',
        JSON.stringify({
          'a.png': {
            'v1.5': { q: 'the cat' },
            box: [
              [16, 12],
              [32, 36],
            ],
          },
        }),
      ),
      { rows: '*', image: '@key', expression: 'v1.5.q', bbox_xyxy: 'box' },
    ],
  ]
  for (const [path, map] of files) expect((await samplesOf(path, { map }))[0], path).toMatchObject(CAT)
})

test('a mapping adds to a named one, whose ids stay', async () => {
  const row = { img_filename: 'a.png', instruction: 'x', cn: 'the cat', bbox: [16, 12, 16, 24] }
  const path = desk().write('screenspot_web.json', JSON.stringify([row]))
  expect(await samplesOf(path, { map: { expression: 'cn' } })).toMatchObject([{ ...CAT, id: 'screenspot_web/0' }])
})

test('a convention reads a ground-truth box once its image has a size, and a null may mean no target', async () => {
  const user = desk()
  await user.image('a.png')
  const rows = [[250, 250, 750, 500], null].map((box_2d) => ({ image: 'a.png', expression: 'the cat', box_2d }))
  const [path, choice] = [user.write('g.jsonl', jsonl(rows)), { map: { bbox: 'box_2d' }, box: 'gemini' }]
  expect((await user.import(path, choice)).warnings.join()).toContain('A null box left 1 row unlabelled')
  await user.import(path, { ...choice, nullIsAbsent: true })
  expect(user.samples()).toMatchObject([CAT, { truth: [] }])
})

test('a box under a name that says nothing is not lost silently', async () => {
  const warnings = []
  const path = desk().write('a.jsonl', jsonl([{ image: 'a.png', expression: 'it', label: { at: [1, 2, 3, 4] } }]))
  await samplesOf(path, {}, (warning) => warnings.push(warning))
  expect(warnings).toEqual([expect.stringContaining('"label.at" looks like one')])
})

describe('outlines', () => {
  test("CVAT's mask becomes COCO's, and its groups are one target", async () => {
    const path = desk().write(
      'a.xml',
      `<annotations><version>1.1</version><image name="a.png" width="4" height="3">
       <mask label="cat" rle="1, 3" left="1" top="1" width="2" height="2"/>
       <box label="sofa" group_id="1" xtl="0" ytl="0" xbr="1" ybr="1"/><polygon label="sofa" group_id="1" points="2,2;4,2;4,3"/>
       </image></annotations>`,
    )
    const [sofa, cat] = await samplesOf(path)
    expect(sofa).toMatchObject({
      truth: [[0, 0, 4, 3]],
      segmentation: [
        [0, 0, 1, 0, 1, 1, 0, 1],
        [2, 2, 4, 2, 4, 3],
      ],
    })
    expect(cat).toMatchObject({ truth: [[1, 1, 3, 3]], segmentation: { size: [3, 4], counts: '51112' } })
  })

  test("Label Studio's brush", async () => {
    // Two pixels across: a run of four zeros, and one of four 255s.
    const bits = `${(8).toString(2).padStart(32, '0')}00111${'0010'.repeat(4)}100011${'0'.repeat(8)}100011${'1'.repeat(8)}`
    const rle = bits
      .padEnd(88, '0')
      .match(/.{8}/g)
      .map((byte) => Number.parseInt(byte, 2))
    const result = [{ original_width: 2, original_height: 1, value: { rle, brushlabels: ['cat'] } }]
    const path = desk().write('a.json', JSON.stringify([{ data: { image: 'a.png' }, annotations: [{ result }] }]))
    expect(await samplesOf(path)).toMatchObject([{ expression: 'cat', truth: [[1, 0, 2, 1]] }])
  })

  test('an ODVG row with many boxes is read, or refused in its own terms', async () => {
    const { write } = desk()
    const row = (count) =>
      jsonl([
        { filename: 'a.png', detection: { instances: Array(count).fill({ bbox: [1, 2, 3, 4], category: 'can' }) } },
      ])
    expect((await samplesOf(write('a.jsonl', row(150))))[0].truth).toHaveLength(150)
    await expect(samplesOf(write('b.jsonl', row(2001)))).rejects.toThrow('"can" has 2,001 boxes in a.png')
  })

  test.each([
    [
      '[0.1,0.1,0.2,0.2;0.3,0.3,0.4,0.4] and [0.5,0.5,0.6,0.6]',
      '0-1:xyxy',
      [
        [10, 10, 20, 20],
        [30, 30, 40, 40],
        [50, 50, 60, 60],
      ],
    ],
    ['[10,10;20,20]', 'pixels:xyxy', [[10, 10, 20, 20]]],
    [
      'a<loc_1><loc_1><loc_5><loc_5><loc_6><loc_6><loc_9><loc_9>',
      'pixels:xyxy',
      [
        [1, 1, 5, 5],
        [6, 6, 9, 9],
      ],
    ],
    ['<loc_1><loc_1><loc_9><loc_2><loc_8><loc_7><loc_2><loc_6>', 'pixels:xyxy', [[1, 1, 9, 7]]],
    ['{"polygon": [[1, 5], [4, 1], [9, 7]]}', 'pixels:xyxy', [[1, 1, 9, 7]]],
    [
      '<points coords="1 1 100 200 2 300 400">cups</points>',
      '0-1000:xy',
      [
        [10, 20, 10, 20],
        [30, 40, 30, 40],
      ],
    ],
    ['{"point": [200, 100]}', 'gemini:yx', [[10, 20, 10, 20]]],
  ])('%s as %s', (text, box, expected) => {
    const { boxes } = readAnswer({ text }, { box, boxes: 'all' }, { width: 100, height: 100 })
    expect(boxes.map(({ x1, y1, x2, y2 }) => [x1, y1, x2, y2].map(Math.round))).toEqual(expected)
  })
})

describe('a log of a lab', () => {
  const BOXES = [
    [10, 10, 30, 30],
    [40, 10, 60, 30],
    [10, 20, 50, 45],
  ]
  const entry = (asked, place, answered = place) => ({
    item: { photo: '/lab/a.png', asked, gold: BOXES[place], wh: [64, 48] },
    llm: { turns: [{ said: `It is at ${JSON.stringify(BOXES[answered])}.` }], tier: 'hard' },
  })
  const ENTRIES = [entry('the left cup', 0), entry('a cup', 0), entry('a cup', 1), entry('the big tray', 2, 1)]
  const log = (entries) => JSON.stringify({ settings: { stops: [{ at: 1 }] }, eval: { records: entries } })
  const MAP = { rows: 'eval.records', image: 'item.photo', expression: 'item.asked', text: 'llm.turns.0.said' }
  const CHOICE = { map: { ...MAP, truth_xyxy: 'item.gold' }, box: 'pixels:xyxy' }

  test('is refused with a proposal, which makes a dataset and a run, and is offered again once saved', async () => {
    const user = desk()
    const path = user.write('log.json', log(ENTRIES))
    const refusal = await withProposal(
      user.db,
      { kind: 'predictions' },
      user.predict(path, { dataset: undefined }),
    ).catch((error) => error)
    expect(refusal.message).toContain('the paths item.photo, item.asked, item.gold')
    expect(refusal.problem.proposal).toMatchObject({ ...CHOICE, map: { ...CHOICE.map, width: 'item.wh.0' } })
    expect(mappingAdvice(refusal.problem)).toContain('--map rows=eval.records --map image=item.photo')
    expect(listDatasets(user.db)).toEqual([])

    const options = { ...refusal.problem.proposal, dataset: undefined }
    const first = await user.predict(path, { ...options, saveMapping: 'lab' })
    expect(first).toMatchObject({ dataset: 'run', total: 4, correct: 3 })
    expect(user.db.prepare('SELECT fields FROM results').pluck().get()).toBe('{"llm.tier":"hard"}')
    // A second model's log of the same samples joins the same dataset.
    expect(await user.predict(path, { ...options, name: 'other' })).toMatchObject({ datasetId: first.datasetId })
    await expect(user.predict(user.write('two.json', log(ENTRIES.slice(2))), options)).rejects.toThrow('exists')
    expect(listDatasets(user.db)).toHaveLength(1)
    const savedFor = async (path) => (await describeFile(user.db, { kind: 'predictions', path }, quietly)).saved?.name
    expect([await savedFor(path), await savedFor(user.write('b.json', '[{"a": 1}]'))]).toEqual(['lab', undefined])
    expect(deleteMapping(user.db, 'lab').choice).toMatchObject(CHOICE)
    expect(await savedFor(path)).toBeUndefined()
    const { bars } = chartOf(user.db, { kind: 'funnel', runIds: [first.runId] })
    expect(bars.map(({ label }) => label)).toEqual(['All samples', 'Another object', 'Correct'])
  })

  test('is matched by image and expression, and repeated pairs by ground-truth box or order', async () => {
    const user = desk()
    const labels = ENTRIES.map(({ item }) => ({ image: 'a.png', expression: item.asked, bbox_xyxy: item.gold }))
    await user.import(user.write('d.jsonl', jsonl(labels)))
    let runs = 0
    const predict = (entries, map = MAP) =>
      user.predict(user.write('log.json', log(entries)), { ...CHOICE, map, name: `r${runs++}` })
    expect(await predict(ENTRIES.toReversed(), CHOICE.map)).toMatchObject({ total: 4, correct: 3 })
    expect(await predict(ENTRIES)).toMatchObject({ total: 4, correct: 3 })
    const prompted = ENTRIES.map(({ item, llm }) => ({ llm, item: { ...item, asked: `Find ${item.asked}, in JSON.` } }))
    expect(await predict(prompted)).toMatchObject({ total: 4, correct: 3 })
    // One of a repeated pair could be either.
    expect(await predict([ENTRIES[0], ENTRIES[2], entry('a fork', 0)])).toMatchObject({
      total: 1,
      unmatchedRows: ['row 2 (a.png, "a cup")', 'row 3 (a.png, "a fork")'],
    })
    await expect(predict(ENTRIES, { ...MAP, text: 'llm.turns.0.text' })).rejects.toThrow(
      'row 1 has nothing at "llm.turns.0.text", the path given for text. "llm.turns.0" has said.',
    )
    const { warnings } = await predict(ENTRIES.with(1, { ...ENTRIES[1], llm: null }))
    expect(warnings.join()).toContain('1 row without text. The first: log.json, row 2 has nothing at')
  })

  test.each([
    [
      { img: 'a.jpg', query: 'red bus', gt_xmin: 1, gt_ymin: 2, gt_xmax: 5, gt_ymax: 6, pred: '[1, 2, 5, 7]' },
      { truth_xyxy: 'gt_xmin,gt_ymin,gt_xmax,gt_ymax', bbox_xyxy: 'pred', expression: 'query' },
    ],
    [
      { screenshot: 'a.png', task: 'save it', bbox: [90, 90, 5, 5], click: { x: 4, y: 5 } },
      { truth_xywh: 'bbox', point: 'click.x,click.y', expression: 'task' },
    ],
  ])('a proposal goes by names and values %#', (value, map) => {
    expect(proposeLayout([{ value }], 'predictions').map).toMatchObject(map)
  })
})

describe('rules', () => {
  test("a GUI benchmark counts points and boxes' centres alike, and a run keeps its rule", async () => {
    const user = desk()
    const rows = [0, 1].map((at) => ({
      img_filename: 'a.png',
      instruction: `${at}`,
      bbox: [40, 40, 60, 60],
      img_size: [100, 100],
      id: `${at}`,
    }))
    const labels = user.write('app.json', JSON.stringify(rows))
    await user.import(labels)
    const answers = user.write('p.jsonl', jsonl(['(0,0),(1000,1000)', '(500, 500)'].map((text, id) => ({ id, text }))))
    const { runId, correct } = await user.predict(answers, { box: 'qwen2-vl' })
    expect(correct).toBe(2)
    await user.import(user.write('app.json', readFileSync(labels, 'utf8').replaceAll('60', '61')), {
      rule: 'iou',
      replace: true,
    })
    expect(scoreRun(user.db, runId, { threshold: 0.9, inclusive: false })).toMatchObject({
      benchmarkRule: 'point',
      pointAccuracy: 1,
      blame: {},
    })
  })

  test("under the point rule a step holds the target by a box's centre, also in a result with no box", async () => {
    const user = desk()
    await user.import(user.write('d.jsonl', jsonl([{ ...OWN, id: 1 }])), { rule: 'point' })
    const steps = [
      { name: 'propose', boxes: [[0, 0, 48, 48]] },
      { name: 'check', boxes: [] },
    ]
    const { runId } = await user.predict(user.write('p.jsonl', jsonl([{ id: 1, bbox_xyxy: null, steps }])))
    expect(scoreRun(user.db, runId).lostAt).toEqual({ check: 1 })
  })

  test('Ref-L4 has its own figures', async () => {
    const user = desk()
    const widths = [100, 80, 75, 50]
    await user.import(
      user.write(
        'val.jsonl',
        jsonl(widths.map((id) => ({ id, file_name: 'a.png', caption: 'it', bbox: [0, 0, 100, 10] }))),
      ),
    )
    const csv = `id,x1,y1,x2,y2\n${widths.map((width) => `${width},0,0,${width},10\n`).join('')}`
    const { runId } = await user.predict(user.write('p.csv', csv))
    expect(scoreRun(user.db, runId).thresholdAccuracy).toEqual({
      at50: 0.75,
      at75: 0.5,
      at90: 0.25,
      mean: expect.closeTo((10 + 6 + 5) / 40),
    })
    // A comparison gives them on the shared samples.
    await user.predict(user.write('q.csv', 'id,x1,y1,x2,y2\n80,0,0,100,10\n'), { name: 'other' })
    const { runs } = compareRuns(user.db, ['run', 'other'])
    expect(runs.map(({ thresholdAccuracy }) => thresholdAccuracy.mean)).toEqual([0.6, 1])
  })
})

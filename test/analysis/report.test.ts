import { parse } from 'csv-parse/sync'
import { expect, onTestFinished, test } from 'vitest'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { PAPER_SPLITS } from '../../src/core/scoring/published.ts'
import { breakDown } from '../../src/engine/analysis/breakdown.ts'
import { compareRuns } from '../../src/engine/analysis/compare-runs.ts'
import { coverageOf } from '../../src/engine/analysis/coverage.ts'
import { RecallSweeps } from '../../src/engine/analysis/recall-sweeps.ts'
import { cardOf, listSamples } from '../../src/engine/analysis/sample-lists.ts'
import { scoreRun } from '../../src/engine/analysis/score-run.ts'
import { comparisonTables } from '../../src/engine/analysis/tables/comparison.ts'
import { paperTables } from '../../src/engine/analysis/tables/paper.ts'
import { renderTables } from '../../src/engine/analysis/tables/render.ts'
import { filteredSampleIds } from '../../src/engine/browse/sample-index.ts'
import { summariseRun } from '../../src/engine/runs/summary.ts'
import { changeLabel } from '../../src/engine/store/labels.ts'
import { rescoreSample, saveResult } from '../../src/engine/store/results.ts'
import { findRun, insertRun } from '../../src/engine/store/runs.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { finishRun, LEFT_CUP, RIGHT_CUP } from '../support/seed.ts'
import { labelsOf, sampleId } from './support.ts'

const engine = sharedCupsEngine()
const truthOf = (...corners) => JSON.stringify(corners.map(fromXyxy))

/** The runs "first" and "contrary". What the test then changes in the database is rolled back. */
async function twoRuns() {
  const { context, server } = await engine()
  const first = await finishRun(context, { name: 'first', patches: [server.config] })
  const contrary = await finishRun(context, {
    name: 'contrary',
    from: first,
    patches: [{ selector: { model: 'contrary' } }],
  })
  const { db } = context
  db.exec('BEGIN')
  onTestFinished(() => void db.exec('ROLLBACK'))
  const relabel = (sourceId, ...corners) => {
    db.prepare('UPDATE samples SET truth = ? WHERE id = ?').run(truthOf(...corners), sampleId(db, sourceId))
    rescoreSample(db, sampleId(db, sourceId))
  }
  const reportOf = (id) => ({ ...summariseRun(context, findRun(db, id)), ...scoreRun(db, id) })
  return { context, db, server, first, contrary, relabel, reportOf }
}

test('a report counts each kind of failure, and the baseline', async () => {
  const { db, first } = await twoRuns()
  const report = scoreRun(db, first)
  expect(report.blame).toEqual({ 'not-detected': 2, rejected: 2, 'wrong-pick': 2 })
  expect(report).toMatchObject({
    total: 10,
    scored: 10,
    correct: 4,
    accuracy: 0.4,
    candidateRecall: 0.8,
    largestCandidateAccuracy: 0.4,
    rejections: 2,
    rejectionRate: 0.2,
    unreadable: 0,
    errors: 0,
    meanCandidates: 2,
    corrected: null,
    caveats: [],
    reasoning: { replies: 10, meanSteps: 1.8, withoutSteps: 0 },
    generalised: null,
    maskIou: null,
    repeats: null,
    smallTargets: { under5: { scored: 0 }, under20: { scored: 2, candidateRecall: 0 } },
  })
  db.prepare('UPDATE results SET mask_iou = correct * 0.9 WHERE sample_id <= 3').run()
  expect(scoreRun(db, first)).toMatchObject({ maskIou: expect.closeTo(0.6), masks: 3 })
})

test('another rule moves accuracy, recall and blame together', async () => {
  const { db, first, relabel } = await twoRuns()
  relabel('0/0', [20, 40, 280, 200])
  expect(scoreRun(db, first)).toMatchObject({ correct: 3, candidateRecall: 0.7, blame: { 'loose-box': 1 } })
  const atLeast = scoreRun(db, first, { threshold: 0.5, inclusive: true })
  expect(atLeast).toMatchObject({ correct: 4, candidateRecall: 0.8, largestCandidateAccuracy: 0.4 })
  expect(atLeast.blame['loose-box']).toBeUndefined()
})

test('corrections stand beside the official accuracy', async () => {
  const { db, first } = await twoRuns()
  const truth = JSON.parse(truthOf(LEFT_CUP))
  changeLabel(db, sampleId(db, '0/2'), { truth })
  changeLabel(db, sampleId(db, '0/4'), { truth, excluded: true })
  changeLabel(db, sampleId(db, '1/0'), { expression: 'the left cup' })
  expect(scoreRun(db, first)).toMatchObject({
    correct: 4,
    scored: 10,
    corrected: { correct: 4, scored: 8, relabelled: 1, excluded: 1, reworded: 1, unasked: 1 },
  })
})

test('pending samples are neither right nor wrong, and every caveat is labelled', async () => {
  const { db, first, contrary } = await twoRuns()
  db.prepare(
    "UPDATE results SET outcome = 'pending', iou = NULL, correct = NULL, blame = NULL WHERE run_id = ? AND sample_id > 7",
  ).run(first)
  db.exec(
    `UPDATE datasets SET fingerprint = 'other'; UPDATE runs SET record = json_set(record, '$.config.oracle', 'query')`,
  )
  const report = scoreRun(db, first)
  expect(report).toMatchObject({ total: 10, pending: 3, scored: 7, correct: 4, accuracy: 4 / 7 })
  expect(labelsOf(report)).toEqual(['oracle', 'unfinished', 'dataset changed', 'subset'])
  const comparison = compareRuns(db, [contrary, first])
  expect(comparison).toMatchObject({ shared: 7, pairs: [{ onlyA: 1, onlyB: 4, neither: 2, difference: -3 / 7 }] })
  expect(labelsOf(comparison)).toEqual(['subset'])
  expect(renderTables(comparisonTables(comparison), 'latex')).toContain('first (oracle, unfinished, dataset changed)')
})

test("samples with no target or several bring gRefCOCO's metrics", async () => {
  const { db, first, relabel } = await twoRuns()
  relabel('0/3')
  relabel('0/0', LEFT_CUP, RIGHT_CUP)
  expect(scoreRun(db, first).generalised).toEqual({
    precision: 0.4,
    noTargetAccuracy: 1,
    targetAccuracy: 8 / 9,
    noTarget: 1,
    multiTarget: 1,
  })
})

test('a split is full only at its official counts', () => {
  expect(coverageOf('refcoco_testA', 5657, 750, 5657).complete).toBe(true)
  expect(coverageOf('refcoco_testA', 1975, 750, 1975)).toMatchObject({ complete: false, fullSize: 5657 })
  expect(coverageOf('refcoco_testA', 5657, 700, 5657).complete).toBe(false)
  expect(coverageOf('refcoco_testA', 5657, 750, 6000).complete).toBe(false)
  expect(coverageOf('mine', 9, 3, 10)).toMatchObject({ complete: false, fullSize: 10, official: false })
})

test("the paper's tables mark a subset in every format, and keep names as text", async () => {
  const { db, first, reportOf } = await twoRuns()
  db.exec("UPDATE samples SET split = iif(split = 'val', 'refcoco_testA', 'refcoco+_val')")
  db.prepare('UPDATE runs SET name = ? WHERE id = ?').run('=a_b|50%<i>', first)
  const print = (format) => renderTables(paperTables([reportOf(first)]), format)
  expect(print('text')).toMatch(/GroundingAgent \(published\) +\*73\.3 +\*62\.4 /)
  expect(print('text')).toMatch(/\(subset\) +40\.0 +40\.0 +40\.0\n.*\n +samples +5 of 5,657 +5 of 10,758\n/)
  expect(print('text')).toMatch(/correct at IoU above 0\.5.*Training data is not recorded for the detector/s)
  expect(print('text')).not.toContain('mean of 8')
  expect(print('markdown')).toContain('| =a\\_b\\|50%\\<i\\> (subset) | 40.0 | 40.0 |')
  expect(print('latex')).toContain('=a\\_b\\textbar{}50\\%\\textless{}i\\textgreater{} (subset) & 40.0 & 40.0 &')
  const records = parse(print('csv'))
  expect(records).toContainEqual(['Accuracy (%)', "'=a_b|50%<i> (subset)", 'refcoco_testA', '40.0'])
  expect(records.flat().filter((cell) => /^[=+@]/.test(cell))).toEqual([])

  db.prepare('UPDATE samples SET split = ? ->> ((id - 1) % 8)').run(JSON.stringify(PAPER_SPLITS))
  // Unweighted: two splits are half right and two wholly, of eight.
  expect(parse(print('csv'))).toContainEqual(['Accuracy (%)', "'=a_b|50%<i> (subset)", 'mean of 8', '37.5'])
})

test('a comparison lists its cells and what differs', async () => {
  const { db, first, contrary } = await twoRuns()
  const comparison = compareRuns(db, ['first', 'contrary'])
  expect(comparison.pairs).toMatchObject([
    { shared: 10, bothCorrect: 0, onlyA: 4, onlyB: 2, neither: 4, difference: 0.2 },
  ])
  expect(comparison.configDifferences).toEqual([{ key: 'selector.model', values: ['scripted', 'contrary'] }])
  // Both images give the selector the same five prompts.
  expect(comparison.runs[1]).toMatchObject({ tokensPerSample: 5050, wholeRun: { spent: { calls: 5 } }, caveats: [] })
  expect(parse(renderTables(comparisonTables(comparison), 'csv'))).toContainEqual(
    expect.arrayContaining(['difference', '20']),
  )
  const runIds = [first, contrary]
  expect(listSamples(db, { runIds, list: 'onlyB' })).toEqual([sampleId(db, '0/2'), sampleId(db, '1/2')])
  expect(() => compareRuns(db, [first])).toThrow('2 to 6 runs')

  db.prepare("INSERT INTO spending VALUES (?, 'captioner', 0, 3, 0, 0)").run(contrary)
  expect(labelsOf(compareRuns(db, runIds).runs[1])).toEqual(['not frozen'])
})

test('across datasets, a sample is shared when its id, image and truth agree', async () => {
  const { db, first } = await twoRuns()
  db.exec(`
    INSERT INTO datasets (id, name) VALUES (9, 'copy');
    INSERT INTO images (id, dataset_id, name) SELECT id + 100, 9, name FROM images;
    INSERT INTO samples (id, dataset_id, source_id, image_id, expression, truth)
      SELECT 200 - id, 9, source_id, image_id + 100, expression, truth FROM samples;
    UPDATE samples SET source_id = 'renamed' WHERE dataset_id = 9 AND source_id = '0/0';
    UPDATE samples SET image_id = 102 WHERE dataset_id = 9 AND source_id = '0/1';
    UPDATE samples SET truth = json_set(truth, '$[0].x1', 341) WHERE dataset_id = 9 AND source_id = '0/2';
    UPDATE samples SET truth = json_set(truth, '$[0].x1', 20.00001), expression = 'cup' WHERE dataset_id = 9 AND source_id = '1/0'`)
  const sampleIds = db.prepare('SELECT id FROM samples WHERE dataset_id = 9').pluck().all()
  const other = insertRun(db, { name: 'other', datasetId: 9, record: null, settings: null, sampleIds })
  for (const id of sampleIds)
    saveResult(db, other, id, { outcome: 'chosen', prediction: [fromXyxy(LEFT_CUP)], trace: null })
  const comparison = compareRuns(db, [first, other])
  expect(comparison.pairs).toMatchObject([{ shared: 7, bothCorrect: 1, onlyA: 1, onlyB: 2, neither: 3 }])
  expect(labelsOf(comparison)).toEqual(['subset', 'reworded'])
  expect(cardOf(db, sampleId(db, '0/3'), [first, other]).results).toMatchObject([{ correct: false }, { correct: true }])
})

test("each group of the analysis holds the samples of the grid's filter", async () => {
  const { db, first } = await twoRuns()
  const { groups, byThreshold } = breakDown(db, first)
  expect(groups.category).toMatchObject([
    { key: 'cup', scored: 8, correct: 4 },
    { key: 'saucer', correct: 0 },
  ])
  expect(groups.wording).toMatchObject([{ key: 'position', scored: 6, correct: 4 }])
  for (const [name, members] of Object.entries(groups)) {
    for (const { key, scored, correct } of members) {
      expect(filteredSampleIds(db, { run: first, [name]: [key] })).toHaveLength(scored)
      expect(filteredSampleIds(db, { run: first, [name]: [key], verdict: ['correct'] })).toHaveLength(correct)
    }
  }
  expect(byThreshold).toContainEqual({ threshold: 0.5, accuracy: 0.4 })
})

test("a sweep gives the run's recall under its own config, and asks no model", async () => {
  const { db, first, server } = await twoRuns()
  const calls = server.calls.length
  const sweeps = new RecallSweeps()
  const at = (threshold, rules) =>
    Object.values(sweeps.sweep(db, { runId: first, ...rules }, () => {}).curves)
      .map((curve) => curve.find((point) => point.threshold === threshold))
      .map(({ meanBoxes, recall }) => [meanBoxes, recall])
  expect(at(0.05)).toEqual([
    [4, 0.8],
    [3, 0.8],
    [2, 0.8],
  ])
  expect(at(0.85)).toEqual([
    [1, 0.4],
    [1, 0.4],
    [1, 0.4],
  ])
  expect(at(0.02, { nmsOverlap: 1, minArea: 0.3 })).toEqual([
    [5, 0.8],
    [5, 0.8],
    [3, 0.4],
  ])
  expect(sweeps.missed(db, { runId: first, split: 'val', set: 'raw', threshold: 0.05 }, () => {})).toEqual([
    sampleId(db, '0/4'),
  ])
  expect(server.calls).toHaveLength(calls)
})

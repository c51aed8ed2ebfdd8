import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { filterFromText } from '../../src/contract/filter.ts'
import { storyOf } from '../../src/contract/series-text.ts'
import { seriesCurves } from '../../src/engine/analysis/series/curves.ts'
import { seriesFindings } from '../../src/engine/analysis/series/findings.ts'
import { seriesReplies } from '../../src/engine/analysis/series/replies.ts'
import { seriesReport } from '../../src/engine/analysis/series/report.ts'
import { sampleAcrossSteps } from '../../src/engine/analysis/series/sample-across.ts'
import { SeriesSamples } from '../../src/engine/analysis/series/series-samples.ts'
import { SampleIndex } from '../../src/engine/browse/sample-index.ts'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { restore, trashWithContents } from '../../src/engine/datasets/restore.ts'
import { checkpointsIn } from '../../src/engine/datasets/series/checkpoint-files.ts'
import { importSeries } from '../../src/engine/datasets/series/import-series.ts'
import { findRun, listRuns } from '../../src/engine/store/runs.ts'
import { findSeries, listSeries } from '../../src/engine/store/series.ts'
import { emptyTrash, moveToTrash } from '../../src/engine/store/trash.ts'
import { scratchEngine } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { seedCups } from '../support/seed.ts'
import { hasSharedData, sharedData } from '../support/shared-data.ts'
import { writeCheckpoint, writeCheckpoints } from './support.ts'

const quiet = () => {}

async function cupSeries(images = 2) {
  const { context } = scratchEngine()
  const { db } = context
  await seedCups(context, { images })
  const folder = writeCheckpoints(scratchFolder(), { images })
  const again = (more = {}) => importSeries(db, { name: 'tuned', ...more }, quiet)
  const { seriesId } = await again({ folder, dataset: 'cups' })
  const shared = (more = {}) => new SeriesSamples(db, { seriesId, ...more })
  return {
    db,
    folder,
    again,
    seriesId,
    shared,
    steps: () => findSeries(db, 'tuned').checkpoints.map(({ step }) => step),
  }
}

describe('a folder of checkpoints', () => {
  function folderOf(...files) {
    const folder = scratchFolder()
    for (const file of files) {
      mkdirSync(join(folder, file, '..'), { recursive: true })
      writeFileSync(join(folder, file), '')
    }
    return folder
  }
  const listed = (folder, part) =>
    checkpointsIn(folder, part).checkpoints.map(({ step, files }) => [step, files.length])

  test('has a step in the last number of each subfolder, or of each file', () => {
    const nested = folderOf(
      'q2.5-1000/val.json',
      'q2.5-1000/test.json',
      'q2.5-200/logs/val.jsonl',
      'base/val.json',
      'q2.5-200/config.json',
    )
    expect(listed(nested)).toEqual([
      [0, 1],
      [200, 1],
      [1000, 2],
    ])
    expect(listed(nested, 'test')).toEqual([[1000, 1]])
    expect(listed(folderOf('step_20.jsonl', 'step_3.jsonl', 'notes.txt'))).toEqual([
      [3, 1],
      [20, 1],
    ])
  })

  test('is refused with its cause', () => {
    expect(() => listed(folderOf('best/a.json', 'last/a.json'))).toThrow('"best" and "last" are both step 0')
    expect(() => listed(folderOf('a-1/weights.bin'))).toThrow('holds no predictions')
    expect(() => listed(join(scratchFolder(), 'none'))).toThrow('no such folder')
  })
})

test('a series has its curve, histories, replies and story, and a history is a filter', async () => {
  const { db, seriesId, shared } = await cupSeries()
  const report = seriesReport(shared())
  expect(report.steps.map(({ step, run, correct, unreadable }) => [step, run, correct, unreadable])).toEqual([
    [0, 'tuned-0', 4, 4],
    [100, 'tuned-100', 8, 0],
    [500, 'tuned-500', 4, 0],
    [2000, 'tuned-2000', 6, 0],
  ])
  expect(report.histories).toEqual({ always: 2, never: 2, learned: 2, forgotten: 2, unstable: 2 })
  expect(report.readable).toEqual({
    since: 100,
    histories: { always: 4, never: 2, learned: 0, forgotten: 2, unstable: 2 },
  })
  const story = storyOf(report, seriesReplies(shared())).join('\n')
  expect(story).toContain('The best is step 100, at 80.0%. Its lead of 20.0 points over the last could be chance')
  expect(story).toContain('“The image shows” opens 0 replies at step 0, 0 at step 100 and 10 at step 2,000.')
  expect(
    seriesCurves(shared(), 'category').groups.map(({ label, steps }) => [label, steps.map(({ correct }) => correct)]),
  ).toEqual([
    ['cup', [4, 6, 4, 4]],
    ['saucer', [0, 2, 0, 2]],
  ])

  const index = new SampleIndex(db)
  const passing = (text) => [...index.ids(filterFromText(`run=1&${text}`))]
  expect(passing('history=learned')).toEqual([3, 8])
  expect(passing('history=always&since=100')).toEqual([1, 3, 6, 8])
  const across = sampleAcrossSteps(db, { seriesId, sampleId: 5 })
  expect(across.steps.map(({ answer }) => answer.correct)).toEqual([false, true, false, true])
  expect(across.steps[3].answer.reply).toContain('The image shows')
  // The index has no other way to learn that a step has gone.
  moveToTrash(db, 'run', findRun(db, 'tuned-500'))
  expect(passing('history=learned')).toEqual([3, 5, 8, 10])

  expect(() => shared({ since: 3000 })).toThrow('Its last is 2,000')
  expect(() => shared({ filter: { verdict: ['wrong'] } })).toThrow('by their results')
})

test('with enough images, a best step differs from the last, and what was forgotten is found', async () => {
  const { db, shared } = await cupSeries(30)
  expect(storyOf(seriesReport(shared()))[1]).toContain('over the last is beyond chance')
  const [finding, ...rest] = seriesFindings(shared({ since: 100 })).findings
  expect([finding.kind, finding.samples, finding.mean, rest]).toEqual(['forgotten', 30, 1, []])
  expect(new SampleIndex(db).ids({ ...filterFromText(finding.filter), run: 4 })).toHaveLength(30)
})

test('importing again adds the new checkpoints alone, past one that is half written', async () => {
  const { db, folder, again, shared, steps } = await cupSeries()
  expect((await again()).added).toEqual([])
  writeFileSync(join(writeCheckpoint(folder, 3000, { marks: '+++++' }), 'rows.jsonl'), '{"id": "0/0", "bbox_x')
  await expect(again()).rejects.toThrow('Step 3,000: ')
  writeCheckpoint(folder, 4000, { marks: '+++++', images: 1 })
  expect(await again()).toMatchObject({ added: [{ step: 4000, correct: 5 }], failed: [3000], checkpoints: 5 })
  expect([steps(), listRuns(db).length]).toEqual([[0, 100, 500, 2000, 4000], 5])
  const { samples, notes } = seriesReport(shared())
  expect([samples, notes[0]]).toEqual([5, expect.stringContaining('the 5 that all have scored')])
})

test('a series goes to the trash as one thing, and a step that was imported again keeps its place', async () => {
  const { db, again, folder, steps } = await cupSeries()
  const step = moveToTrash(db, 'run', findRun(db, 'tuned-100'))
  const whole = moveToTrash(db, 'series', findSeries(db, 'tuned'))
  expect([listRuns(db), listSeries(db)]).toEqual([[], []])
  expect(trashWithContents(db)[0]).toMatchObject({ kind: 'series', name: 'tuned', contents: { results: 30 } })
  restore(db, step.trashId)
  expect(steps()).toEqual([0, 100, 500, 2000])
  expect(() => restore(db, whole.trashId)).toThrow('no longer in the trash')

  const earlier = moveToTrash(db, 'run', findRun(db, 'tuned-100'))
  await again()
  expect(restore(db, earlier.trashId).name).toBe('tuned-100-2')
  expect(steps()).toEqual([0, 100, 500, 2000])

  const replaced = moveToTrash(db, 'series', findSeries(db, 'tuned'))
  await again({ folder, dataset: 'cups' })
  expect(restore(db, replaced.trashId).name).toBe('tuned-2')
  moveToTrash(db, 'series', findSeries(db, 'tuned-2'))
  emptyTrash(db)
  expect([db.prepare('SELECT name FROM series').pluck().all(), listRuns(db).length]).toEqual([['tuned'], 5])
})

test.runIf(hasSharedData)("VLM-R1's logs give their publisher's counts", async () => {
  const { db } = scratchEngine().context
  await importDataset(db, { name: 'val', paths: [sharedData('splits', 'refcoco_val.json')] }, quiet)
  const { seriesId } = await importSeries(
    db,
    { name: 'grpo', dataset: 'val', folder: sharedData('checkpoints') },
    quiet,
  )
  const shared = new SeriesSamples(db, { seriesId })
  const report = seriesReport(shared)
  expect(report.steps.map(({ correct }) => correct)).toEqual([653, 1768, 1758, 1805, 1790, 1813, 1818])
  expect(report.readable).toEqual({
    since: 100,
    histories: { always: 1665, never: 120, learned: 59, forgotten: 19, unstable: 137 },
  })
  const story = storyOf(report, seriesReplies(shared)).join('\n')
  expect(story).toContain('1,279 replies at step 0')
  expect(story).toMatch(/“The image shows” .* 10 at step 100 and 1,553 at step 5,000/)
})

test('logs that hold the ground truth make one dataset for the series, and a mapping holds for later checkpoints', async () => {
  const { db } = scratchEngine().context
  const folder = scratchFolder()
  const write = (step, guess) =>
    writeFileSync(
      join(folder, `${step}.jsonl`),
      JSON.stringify({ pic: 'a.jpg', words: 'cup', gt: [0, 0, 90, 90], guess }),
    )
  write(1, [50, 50, 99, 99])
  const map = { image: 'pic', expression: 'words', truth_xyxy: 'gt', bbox_xyxy: 'guess' }
  expect(await importSeries(db, { name: 'own', folder, map }, quiet)).toMatchObject({
    dataset: 'own',
    added: [{ correct: 0 }],
  })
  write(2, [1, 1, 90, 90])
  expect(await importSeries(db, { name: 'own', map: {} }, quiet)).toMatchObject({
    dataset: 'own',
    added: [{ correct: 1 }],
  })
})

import { writeFile } from 'node:fs/promises'
import { expect, test } from 'vitest'
import { retryInWords } from '../../src/cli/follow-run.ts'
import { stagesOf } from '../../src/core/methods/traits.ts'
import { configFrom } from '../../src/core/runs/layers.ts'
import { importRun } from '../../src/engine/exports/bundle/import-bundle.ts'
import { installedPath } from '../../src/engine/installation.ts'
import { createRun } from '../../src/engine/runs/create-run.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { quietly } from '../datasets/support.ts'
import { exported as exportedFrom, lines } from '../exports/support.ts'
import { scratchEngine } from '../support/engine.ts'
import { finishRun } from '../support/seed.ts'
import { asScoredToday, ended, expectRecordsAsToday, exported, releasedBy, rowsOf } from './support.ts'

// That commit made these from the demo images: each method and edition, an agent, an import, a trial, a paused run, a
// review set of two reviewers, and corrections. The run "direct" had a made-up key among its parameters.
const { fixture, openReleased, expected } = releasedBy('117f4b8')
const KEY = 'sk-fixture-secret'
// Two runs' traces named a method that was not theirs.
const RENAMED = {
  imported: (text) =>
    text
      .replace(/"method":"\w+"/g, '"method":"imported"')
      .replace(/"stage":"\w+","role":"\w+"/g, '"stage":"answer","role":"imported"'),
  'marks-by-form': (text) => text.replaceAll('"method":"paper"', '"method":"marks"'),
}
const rowsWith = (name, key) => rowsOf((RENAMED[name] ?? String)(expected.exports[name].replaceAll(KEY, key)))
const withTraces = async ({ workspace }, run) =>
  lines((await exportedFrom(workspace, { format: 'jsonl', traces: true, filter: { run } })).content)

test('its workspace opens whole, with the same figures, traces and tags', async () => {
  const { api, context } = openReleased()
  const runs = await api.runs.list()
  expect(runs.map(({ name }) => name)).toEqual(Object.keys(expected.reports))
  for (const { id, name } of runs) {
    const { caveats, download, ...figures } = asScoredToday(expected.reports[name])
    if (name === 'marks-by-form') Object.assign(figures, { method: 'marks', selector: null })
    expect(await api.analysis.report({ runId: id }), name).toMatchObject({
      ...figures,
      caveats: expect.arrayContaining(caveats),
    })
    expect(await withTraces(context, id), name).toMatchObject(rowsWith(name, '[key]'))
  }
  expect(await exported(api, { format: 'dataset', filter: { dataset: 1 } })).toEqual(rowsOf(expected.labels))
  expect((await api.compare.runs({ runIds: [9, 4] })).pairs[0]).toMatchObject(expected.trial)
  expect(await api.reviewSets.report({ setId: 1 })).toMatchObject(expected.setReport)
})

test('a run of a method that still runs has the record that it would get today', () => {
  expect(expectRecordsAsToday(openReleased().context.db)).toEqual(expect.arrayContaining(['paper', 'agent', 'direct']))
})

test('an edition is a revision, which comparisons list', async () => {
  const { api } = openReleased()
  const { configDifferences } = await api.compare.runs({ runIds: [2, 3] })
  expect(configDifferences).toContainEqual({ key: 'evidence.revision', values: ['2', '1'] })
  expect(await api.runs.get({ runId: 6 })).toMatchObject({
    retiredMethod: 'revision 1 of the marks method',
    record: { config: { prompts: { selectMarks: expect.any(String) } } },
  })
})

test("a stage that today's method lacks is shown where it ran", async () => {
  const { trace } = (await openReleased().api.traces.get({ sampleId: 1, runId: 6 })).result
  expect(stagesOf(trace)).toEqual(['caption', 'concepts', 'detect', 'filter', 'select'])
})

test("no other method finishes a retired one's run, and a run made from it says that it uses today's", async () => {
  const { api, context } = openReleased(`
    UPDATE results SET outcome = 'error' WHERE run_id = 3;
    UPDATE runs SET settings = json_set(settings, '$.evidence.weights.edge', 5, '$.evidence.weights.yes', 9) WHERE id = 3`)
  await ended(api, await api.datasets.linkImages({ datasetId: 1, images: installedPath('resources', 'demo') }))
  await expect(api.runs.resume({ runId: 3 })).rejects.toThrow(/revision 1 of the evidence method.*cannot be resumed/)
  expect(retryInWords([findRun(context.db, 3)])).toBe('"evidence-1" has errors, and can no longer be resumed')
  const runId = await createRun(context, { name: 'new', from: 'evidence-1' })
  const { settings, retiredMethod, warnings, lineage } = await api.runs.get({ runId })
  expect(settings.evidence).toEqual(configFrom({ base: { evidence: { weights: { edge: 5 } } } }).settings.evidence)
  expect([retiredMethod, warnings]).toEqual([
    null,
    [expect.stringMatching(/"evidence-1" was made by revision 1.*today's/)],
  ])
  expect(lineage[0].changed).toContain('evidence.revision')
  const { notes } = await api.analysis.planExperiment({ preset: 'benchmark', from: 'evidence-2' })
  expect(notes[0]).toContain('revision 2 of the evidence method')
})

test('a run of a method, a model and keys that this version lacks is read, compared and passed on', async () => {
  const { api, context } = openReleased()
  context.db.exec(`UPDATE runs SET settings = json_set(settings, '$.method', 'gone', '$.gone', 1, '$.detector.model', 'gone'),
    record = json_set(record, '$.config.method', 'gone', '$.plan.revisions', json('{"gone":4}'), '$.embedded[0].title', 'Gone')
    WHERE name = 'evidence-3'`)
  const { accuracy, blame } = expected.reports['evidence-3']
  const report = await api.analysis.report({ runId: 1 })
  expect(report).toMatchObject({ accuracy, blame, retiredMethod: 'revision 4 of the gone method' })
  expect(report.trainingData[0]).toMatch(/^The detector, Gone,/)
  expect((await api.compare.runs({ runIds: [1, 2] })).configDifferences[0].values).toEqual(['gone', 'evidence'])
  const path = `${context.workspace}/gone.groundscope`
  await writeFile(path, (await api.exports.file({ format: 'bundle', filter: { run: 1 } })).stream())
  const colleague = scratchEngine()
  const { runId } = await importRun(colleague.context.db, { path }, quietly)
  expect(await colleague.api.runs.get({ runId })).toMatchObject({ method: 'gone', accuracy })
})

test('its key is gone from the database, and its refused temperature labels the run', async () => {
  const { api, context } = openReleased()
  const { id, settings } = findRun(context.db, 'direct')
  expect([settings.captioner.parameters, context.db.serialize().includes(KEY)]).toEqual([
    { api_key: '{apiKey}' },
    false,
  ])
  expect((await api.runs.get({ runId: id })).labels).toMatchObject([{ label: 'temperature refused' }])
})

test('its stored replies serve the runs that are made from it with a change, and no other', async () => {
  const { api, context } = openReleased()
  await ended(api, await api.datasets.linkImages({ datasetId: 1, images: installedPath('resources', 'demo') }))
  const runId = await finishRun(context, { name: 'b', from: 'agent', patches: [{ agent: { boxes: 'first' } }] })
  expect(await api.runs.get({ runId })).toMatchObject({
    correct: expected.reports.agent.correct,
    reused: [{ run: 'agent', calls: 8 }],
  })
  expect((await api.runs.estimate({ name: '', from: 'agent' })).calls).toBe(8)
})

test.each(Object.keys(expected.reports).filter((name) => name !== 'paused'))(
  'its bundle of %s opens whole',
  async (name) => {
    const { api, context } = scratchEngine()
    const { runId } = await importRun(context.db, { path: fixture(`${name}.groundscope`) }, quietly)
    // A namesake from another workspace is numbered.
    const rows = JSON.stringify(await withTraces(context, runId)).replaceAll('Default reviewer (2)', 'Default reviewer')
    expect(JSON.parse(rows)).toMatchObject(rowsWith(name, KEY))
    expect(JSON.stringify(findRun(context.db, runId))).not.toContain(KEY)
    expect((await api.analysis.report({ runId })).trainingData).toEqual(expected.reports[name].trainingData)
  },
)

test('a box that was given to an unlabelled expression, as a correction, becomes its label and is scored', () => {
  const scoresIn = ({ context }) =>
    context.db
      .prepare('SELECT truth, iou, correct, miss FROM results JOIN samples ON id = sample_id WHERE id = 1')
      .all()
  const migrated = openReleased(`
    REPLACE INTO corrections (sample_id, truth, origin) SELECT id, truth, 'drawn' FROM samples WHERE id = 1;
    UPDATE samples SET truth = NULL WHERE id = 1;
    UPDATE results SET iou = NULL, correct = NULL, blame = NULL, miss = NULL WHERE sample_id = 1`)
  expect(scoresIn(migrated)).toEqual(scoresIn(openReleased()))
  expect(scoresIn(migrated).some(({ iou }) => iou > 0)).toBe(true)
})

import { expect, test } from 'vitest'
import { importRun } from '../../src/engine/exports/bundle/import-bundle.ts'
import { installedPath } from '../../src/engine/installation.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { quietly } from '../datasets/support.ts'
import { exported as exportedFrom, lines } from '../exports/support.ts'
import { scratchEngine } from '../support/engine.ts'
import { finishRun } from '../support/seed.ts'
import { ended, exported, releasedBy, rowsOf } from './support.ts'

// That commit made these from the demo pictures: each method and edition, an agent, an import, a trial, a paused run, a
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
    const { caveats, ...figures } = expected.reports[name]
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
    const { context } = scratchEngine()
    const { runId } = await importRun(context.db, { path: fixture(`${name}.groundscope`) }, quietly)
    // A namesake from another workspace is numbered.
    const rows = JSON.stringify(await withTraces(context, runId)).replaceAll('Default reviewer (2)', 'Default reviewer')
    expect(JSON.parse(rows)).toMatchObject(rowsWith(name, KEY))
    expect(JSON.stringify(findRun(context.db, runId).settings)).not.toContain(KEY)
  },
)

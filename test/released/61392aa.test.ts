import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import Sqlite from 'better-sqlite3'
import { expect, test, vi } from 'vitest'
import { installedPath } from '../../src/engine/installation.ts'
import { scratchEngine } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { finishRun } from '../support/seed.ts'

// That commit made these from the demo pictures: two runs on real weights, five on the scripted server, imported
// predictions, tags and corrections. `expected` is what it reported of them.
const fixture = (name) => join(import.meta.dirname, '../fixtures/released-61392aa', name)
const expected = JSON.parse(gunzipSync(readFileSync(fixture('expected.json.gz'))))
const rowsOf = (text) => text.trim().split('\n').map(JSON.parse)

function openReleased(changes = '') {
  const workspace = scratchFolder()
  const path = join(workspace, 'groundscope.sqlite')
  writeFileSync(path, gunzipSync(readFileSync(fixture('groundscope.sqlite.gz'))))
  new Sqlite(path).exec(changes).close()
  return scratchEngine(workspace)
}

const exported = async (api, request) => rowsOf(await (await api.exports.file(request)).text())

async function ended(api, { jobId }) {
  const isOver = ({ id, result, error }) => id === jobId && (result || error)
  const job = await vi.waitUntil(async () => (await api.datasets.jobs()).find(isOver), { timeout: 120_000 })
  expect(job.error).toBeNull()
  return job.result
}

test('its workspace opens whole, with the same figures and exports', async () => {
  const { api } = openReleased()
  const runs = await api.runs.list()
  expect(runs.map(({ name }) => name)).toEqual(Object.keys(expected.reports))
  for (const { id, name } of runs) {
    const { warnings, ...figures } = expected.reports[name]
    expect(await api.analysis.report({ runId: id }), name).toMatchObject({
      ...figures,
      warnings: warnings.map(() => expect.any(String)),
    })
    expect(await exported(api, { format: 'jsonl', filter: { run: id } })).toMatchObject(rowsOf(expected.exports[name]))
  }
  expect(await exported(api, { format: 'dataset', filter: { dataset: 1 } })).toEqual(rowsOf(expected.labels))
  const byKey = (all) => ({ ...all, configDifferences: Object.groupBy(all.configDifferences, ({ key }) => key) })
  expect(byKey(await api.compare.runs({ runIds: [1, 2, 3] }))).toMatchObject(byKey(expected.comparison))
  expect([await api.browse.views.list(), await api.servers.list()]).toMatchObject([
    [{ name: 'Failures' }],
    [{ name: 'local' }],
  ])
})

test("its tags and notes are the default reviewer's", async () => {
  const { api } = openReleased()
  const filter = { run: 3, tagged: true }
  const tagged = await api.browse.ids({ filter })
  expect(tagged.length).toBeGreaterThan(0)
  expect(await api.browse.ids({ filter: { ...filter, reviewer: 1 } })).toEqual(tagged)
  expect((await api.review.tags.list()).at(-1).name).toBe('Wrong instance')
})

test('its traces gain the defaults of later fields', async () => {
  const { api } = openReleased("UPDATE traces SET trace = json_remove(trace, '$.notes')")
  const { trace } = (await api.traces.get({ sampleId: 1, runId: 3 })).result
  expect([trace.notes, trace.calls[0].thinking]).toEqual([[], null])
})

test("its embedded checks leave the server's bill, and its pauses get their codes", async () => {
  const { api } = openReleased(`
    UPDATE traces SET trace = json_insert(trace, '$.calls[#]', json('{"stage":"check","cached":false,"promptTokens":500}'))
    WHERE run_id = 7 AND sample_id = 1;
    UPDATE spending SET calls = calls + 1, prompt_tokens = prompt_tokens + 500 WHERE run_id = 7 AND role = 'captioner' AND NOT cached;
    UPDATE runs SET pause_reason = 'The cost cap of 2 is reached. Raise limits.cost to go on.' WHERE id = 3;
    UPDATE runs SET pause_reason = 'http://localhost:1/v1 is unavailable.' WHERE id = 4;`)
  const { cost, byRole } = expected.reports.weighed.spent
  expect((await api.runs.get({ runId: 7 })).spent).toMatchObject({
    cost,
    byRole: { ...byRole, checker: { calls: 1, promptTokens: 500 } },
  })
  expect([await api.runs.get({ runId: 3 }), await api.runs.get({ runId: 4 })]).toMatchObject([
    { pauseReason: 'The cost cap of 2 is reached.', pauseProblem: { code: 'cap-reached', limit: 'cost' } },
    { pauseProblem: { code: 'server-fault', server: 'http://localhost:1/v1' } },
  ])
})

test('its stored calls are found, so that no run is paid for twice', async () => {
  const { api, context } = openReleased()
  await ended(api, await api.datasets.linkImages({ datasetId: 1, images: installedPath('resources', 'demo') }))
  for (const { name, correct, total } of (await api.runs.list()).filter(({ method }) => method)) {
    const runId = await finishRun(context, { name: `${name} again`, from: name, reuse: [name] })
    expect(await api.runs.get({ runId }), name).toMatchObject({
      finished: total,
      correct,
      errors: 0,
      spent: { calls: 0 },
    })
  }
})

test('its bundle opens whole', async () => {
  const { api } = scratchEngine()
  const { runId } = await ended(api, await api.datasets.importRun({ path: fixture('marks.groundscope') }))
  expect(await exported(api, { format: 'jsonl', filter: { run: runId } })).toMatchObject(rowsOf(expected.exports.marks))
  const { result, label } = await api.traces.get({ sampleId: 2, runId })
  expect([result.trace.calls.at(-1).view.kind, label.expression]).toEqual(['numbered', 'the helmet'])
})

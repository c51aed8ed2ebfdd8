import { readFileSync, writeFileSync } from 'node:fs'
import { gunzipSync, gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { installedPath } from '../../src/engine/installation.ts'
import { refreshMisses } from '../../src/engine/store/misses.ts'
import { scratchEngine } from '../support/engine.ts'
import { finishRun } from '../support/seed.ts'
import { asScoredToday, ended, expectRecordsAsToday, exported, releasedBy, rowsOf } from './support.ts'

// That commit made these from the demo images: two runs on real weights, five on the scripted server, imported
// predictions, tags and corrections.
const { fixture, openReleased, expected } = releasedBy('61392aa')

test('its workspace opens whole, with the same figures and exports', async () => {
  const { api } = openReleased()
  const runs = await api.runs.list()
  expect(runs.map(({ name }) => name)).toEqual(Object.keys(expected.reports))
  for (const { id, name } of runs) {
    const { warnings, download, ...figures } = asScoredToday(expected.reports[name])
    if (name === 'marks') Object.assign(figures, { method: 'marks', selector: null })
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

test('its stored calls are found, so that no run of a method that still runs is paid for twice', async () => {
  const { api, context } = openReleased()
  await ended(api, await api.datasets.linkImages({ datasetId: 1, images: installedPath('resources', 'demo') }))
  const current = expectRecordsAsToday(context.db)
  expect(current).toEqual(['oracle', 'direct', 'served', 'demo-paper'])
  for (const { name, correct, total } of (await api.runs.list()).filter((run) => current.includes(run.name))) {
    const runId = await finishRun(context, { name: `${name} again`, from: name, reuse: [name] })
    expect(await api.runs.get({ runId }), name).toMatchObject({
      finished: total,
      correct,
      errors: 0,
      spent: { calls: 0 },
    })
  }
})

test("a server's reply that may be cut is dropped, and the embedded model's stays", () => {
  const cut = (key, ...notes) => `INSERT INTO calls VALUES ('${key}', '${JSON.stringify({ text: 'A', notes })}');`
  const cap = 'The reply reached its cap of 400 tokens.'
  const { context } = openReleased(
    cut('thinking', cap) + cut('prompt', 'A server counted far fewer tokens.') + cut('embedded', 'Ran on cpu.', cap),
  )
  const kept = ['thinking', 'prompt', 'embedded'].filter((key) => context.cache.stored(key))
  expect(kept).toEqual(['embedded'])
})

test('its kinds of miss are those that scoring gives today', () => {
  const { db } = openReleased().context
  const misses = () => db.prepare('SELECT miss FROM results ORDER BY run_id, sample_id').pluck().all()
  const migrated = misses()
  refreshMisses(db, db.prepare('SELECT id FROM images').pluck().all())
  expect(new Set(migrated).size).toBeGreaterThan(3)
  expect(migrated).toEqual(misses())
})

test('its bundle opens whole', async () => {
  const { api } = scratchEngine()
  const { runId } = await ended(api, await api.datasets.importRun({ path: fixture('marks.groundscope') }))
  expect(await exported(api, { format: 'jsonl', filter: { run: runId } })).toMatchObject(rowsOf(expected.exports.marks))
  const { result, label } = await api.traces.get({ sampleId: 2, runId })
  expect([result.trace.calls.at(-1).view.kind, label.expression]).toEqual(['numbered', 'the helmet'])
})

test("its bundle's unsigned tags add to those of the default reviewer", async () => {
  const { api, context } = scratchEngine()
  const [header, ...entries] = rowsOf(String(gunzipSync(readFileSync(fixture('marks.groundscope')))))
  for (const [key, name] of [
    ['a'.repeat(24), 'Dark'],
    ['b'.repeat(24), 'Blurred'],
  ]) {
    const tags = [{ key, name, colour: '#112233', scope: 'sample' }]
    const path = `${context.workspace}/${name}.groundscope`
    const lines = [header, { ...entries[0], tags }].map((line) => `${JSON.stringify(line)}\n`)
    writeFileSync(path, gzipSync(lines.join('')))
    await ended(api, await api.datasets.importRun({ path }))
  }
  const [row] = await exported(api, { format: 'jsonl', filter: { run: 1, reviewer: 1 } })
  expect(row.tags.toSorted()).toEqual(['Blurred', 'Dark'])
})

import {
  closeSync,
  copyFileSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { fillWorkspace } from '../../bench/support/large-workspace.ts'
import { startWork } from '../../src/engine/api/work.ts'
import { applyChange } from '../../src/engine/review/apply-change.ts'
import { CallCache } from '../../src/engine/runs/call-cache.ts'
import { Replies } from '../../src/engine/runs/replies.ts'
import { dropUnusedCalls } from '../../src/engine/store/calls.ts'
import { closeDatabase, databaseFile, openDatabase } from '../../src/engine/store/database.ts'
import { journalFile } from '../../src/engine/store/journal.ts'
import { recoverWorkspace } from '../../src/engine/store/recover.ts'
import { listSnapshots } from '../../src/engine/store/snapshot-files.ts'
import { isSnapshotDue, takeSnapshot } from '../../src/engine/store/snapshots.ts'
import { jsonl } from '../datasets/support.ts'
import { startAgent } from '../support/agent-server.ts'
import { cli } from '../support/cli.ts'
import { cupsEngine, scratchEngine } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { finishRun, writeCups } from '../support/seed.ts'

const WORK =
  'datasets images samples runs results reviews taggings tags reviewers corrections rejected_corrections review_sets review_members views trash'
const dump = (db) =>
  Object.fromEntries(
    WORK.split(' ').map((table) => [table, db.prepare(`SELECT * FROM ${table}`).all().map(JSON.stringify).sort()]),
  )
const tag = (runId, sampleIds, on = true) => ({ runId, edits: [{ kind: 'tag', tagId: 1, sampleIds, on }] })
const box = { x1: 10, y1: 10, x2: 90, y2: 90 }

async function withRun() {
  const engine = scratchEngine()
  const { context, api } = engine
  const file = await writeCups(scratchFolder(), { images: 1 })
  writeFileSync(
    file,
    `${readFileSync(file)}\n${JSON.stringify({ id: 'bare', image: 'cups-0.png', expression: 'a cup' })}`,
  )
  await startWork(context, { kind: 'import', title: '' }, 'importDataset', { paths: [file], name: 'cups' }).ended
  const lines = jsonl(['0/0', '0/1', '0/2', 'bare'].map((id) => ({ id, bbox_xyxy: [10, 10, 90, 90] })))
  const predict = async (name) => (await api.datasets.uploadPredictions({ dataset: 'cups', name, lines })).runId
  return { ...engine, predict, runId: await predict('first') }
}

function scribble(file, from) {
  const handle = openSync(file, 'r+')
  writeSync(handle, Buffer.alloc(60_000, 'garbage'), 0, 60_000, from)
  closeSync(handle)
}

test.each([
  ['lost', (file) => rmSync(file)],
  ['emptied', (file) => writeFileSync(file, '')],
  ['overwritten', (file) => scribble(file, 0)],
  ['damaged in the middle', (file) => scribble(file, 4096 * 3)],
])('every kind of edit comes back after the database is %s', async (_, harm) => {
  const { context, api, runId, predict } = await withRun()
  const second = await predict('second')
  const reviewer = await api.review.reviewers.save({ name: 'Second reviewer' })
  await api.review.tags.create({ name: 'blurred', scope: 'result', colour: '#123456' })
  await api.review.apply(tag(runId, [1, 2]))
  await api.review.apply(tag(runId, [2], false))
  await api.review.apply({ runId, reviewerId: reviewer.id, edits: [{ kind: 'note', sampleId: 3, text: 'it’s "odd"' }] })
  await api.annotate.change({ sampleId: 1, change: { expression: 'a first try' } })
  await api.annotate.change({ sampleId: 1, change: { expression: 'the cup on the left', truth: [box] } })
  await api.annotate.change({ sampleId: 6, change: { truth: [box] } })
  await api.annotate.add({ imageId: 1, expression: 'a corner', truth: [box], origin: 'drawn' })
  await api.reviewSets.draw({ name: 'set', size: 2, seed: 1, filter: { run: runId } })
  await api.runs.rename({ runId, name: 'renamed' })
  await api.runs.delete({ runId: second })
  const before = dump(context.db)
  const { workspace } = context
  await expect(recoverWorkspace(workspace)).rejects.toThrow('Close it first')
  await context.close()

  harm(databaseFile(workspace))
  const left = existsSync(databaseFile(workspace)) ? readFileSync(databaseFile(workspace)) : null
  const recovered = await recoverWorkspace(workspace)
  expect(recovered).toMatchObject({ datasets: ['cups'], runs: ['renamed'], orphaned: 0, isJournalWhole: true })
  if (left) expect(readFileSync(databaseFile(recovered.setAside)).equals(left)).toBe(true)
  await expect(recoverWorkspace(workspace)).rejects.toThrow('nothing to recover')
  expect(dump(scratchEngine(workspace).context.db)).toEqual(before)
})

function filled() {
  const workspace = scratchFolder()
  const db = openDatabase(workspace)
  onTestFinished(() => closeDatabase(db))
  fillWorkspace(db, { samples: 300, runs: 2 })
  return { workspace, db }
}

test('two snapshots are kept, and the older one with the journal stands in for a damaged newer one', async () => {
  const { workspace, db } = filled()
  for (const sampleId of [1, 2, 3]) {
    db.exec('UPDATE datasets SET imports = imports + 1')
    await takeSnapshot(db)
    applyChange(db, { runId: 1, edits: [{ kind: 'note', sampleId, text: 'kept' }] })
    expect(isSnapshotDue(db)).toBe(false)
  }
  expect(listSnapshots(workspace).map(({ number }) => number)).toEqual([3, 2])
  const sql = "SELECT DISTINCT row ->> 'sample_id' FROM journal_entries"
  expect(db.prepare(sql).pluck().all()).toEqual([2, 3])
  const before = { ...dump(db), datasets: expect.anything() }
  closeDatabase(db)
  scribble(listSnapshots(workspace)[0].path, 8192)
  rmSync(databaseFile(workspace))
  await recoverWorkspace(workspace)
  expect(dump(scratchEngine(workspace).context.db)).toEqual(before)
})

test('a damaged journal does not keep a sound workspace shut, and calls for a snapshot', async () => {
  const { workspace, db } = filled()
  await takeSnapshot(db)
  closeDatabase(db)
  scribble(journalFile(workspace), 0)
  expect(isSnapshotDue(scratchEngine(workspace).context.db)).toBe(true)
})

test('commands refuse a lost database and name the way out, and the database alone is a workspace', async () => {
  const { workspace, db } = filled()
  closeDatabase(db)
  expect((await cli(workspace, 'delete', 'run-2')).stdout).toMatch(/to the trash, with 300 results and \d+ tags/)
  const copy = scratchFolder()
  copyFileSync(databaseFile(workspace), databaseFile(copy))
  rmSync(databaseFile(workspace))
  expect(await cli(workspace, 'runs')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('groundscope recover'),
  })
  expect((await cli(workspace, 'recover', '--json')).json.runs).toEqual(['run-1'])
  expect((await cli(workspace, 'restore', 'run-2')).stdout).toBe('Restored "run-2".\n')
  expect((await cli(copy, 'trash', '--json')).json).toMatchObject([{ kind: 'run', name: 'run-2' }])
})

test('without a snapshot, a damaged file is left where it is', async () => {
  const workspace = scratchFolder()
  writeFileSync(databaseFile(workspace), 'not a database, but long enough to have a header'.repeat(10))
  await expect(recoverWorkspace(workspace)).rejects.toThrow('no sound snapshot')
  expect(readdirSync(workspace).sort()).toEqual(['groundscope.sqlite', 'locks'])
})

test('a set, its run and its dataset go to the trash, free their names, and come back whole', async () => {
  const { context, api, runId, predict } = await withRun()
  await api.review.apply(tag(runId, [1, 2]))
  await api.review.apply({ runId, edits: [{ kind: 'note', sampleId: 1, text: 'odd' }] })
  const draw = (run) => api.reviewSets.draw({ name: 'set', size: 2, seed: 1, filter: { run } })
  await draw(runId)
  const before = dump(context.db)
  expect(await api.workspace.deletion({ kind: 'run', id: runId })).toMatchObject({
    obstacle: null,
    contents: { results: 4, tags: 2, notes: 1, sets: 1 },
  })
  expect((await api.workspace.deletion({ kind: 'dataset', id: 1 })).obstacle).toContain('has runs (first)')

  const set = await api.reviewSets.delete({ setId: 1 })
  await api.runs.delete({ runId })
  await api.datasets.delete({ datasetId: 1 })
  expect([await api.runs.list(), await api.datasets.list(), await api.reviewSets.list()]).toEqual([[], [], []])
  await api.workspace.restore(set)
  expect(dump(context.db)).toEqual(before)
  await expect(api.workspace.restore(set)).rejects.toThrow('no longer in the trash')

  const trashed = await api.runs.delete({ runId })
  await draw(await predict('first'))
  expect(await api.workspace.restore(trashed)).toEqual({ kind: 'run', name: 'first-2' })
  expect((await api.reviewSets.list()).map(({ name }) => name)).toEqual(['set', 'set (2)'])
})

test('compact empties the trash, keeps the replies that a run still uses, and shrinks the file', async () => {
  const { context, api } = await cupsEngine({ images: 1 })
  const server = await startAgent(() => ({ bbox_xyxy: [0, 0, 99, 99] }))
  onTestFinished(server.close)
  const settings = { agent: server.agent }
  const calls = () => context.db.prepare('SELECT count(*) FROM calls').pluck().get()
  const [paid, unused] = [
    await finishRun(context, { name: 'a', patches: [settings] }),
    await finishRun(context, { name: 'b', patches: [settings] }),
  ]
  const heir = await finishRun(context, { name: 'c', patches: [settings], reuse: ['a'] })
  expect(calls()).toBe(10)
  for (const runId of [paid, unused]) await api.runs.delete({ runId })
  expect(await api.workspace.compact()).toMatchObject({ emptied: 2, droppedCalls: 5 })
  expect((await api.runs.list()).map(({ id }) => id)).toEqual([heir])

  const { workspace, db } = filled()
  closeDatabase(db)
  const size = () => statSync(databaseFile(workspace)).size
  const large = size()
  const other = scratchEngine(workspace).api
  await other.runs.delete({ runId: 1 })
  await other.workspace.compact()
  expect(size()).toBeLessThan(large * 0.7)
  expect(await other.workspace.trash()).toEqual([])
})

test("an embedded model's call stays while any run has used it", async () => {
  const { db } = filled()
  db.exec("UPDATE runs SET owner = id || ' '")
  const cache = new CallCache(db)
  const ask = (owner, content) => new Replies(cache, [], owner).once({ content, make: async () => ({ content }) })
  await Promise.all([ask('1 ', 'both'), ask('2 ', 'both'), ask('1 ', 'first'), ask(undefined, 'no run')])
  db.exec('DELETE FROM runs WHERE id = 1')
  expect(dropUnusedCalls(db)).toBe(2)
  expect((await ask('2 ', 'both')).reply.cached).toBe(true)
})

import { execFileSync } from 'node:child_process'
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import { expect, test, vi } from 'vitest'
import { databaseFile, openDatabase } from '../../src/engine/store/database.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { startCli } from '../support/cli.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { decidedResults } from '../support/results.ts'
import { scratchFolder } from '../support/scratch.ts'
import { finishRun } from '../support/seed.ts'

const cupsEngine = sharedCupsEngine({ images: 3 })
const PATIENTLY = { timeout: 120_000, interval: 100 }

/** An engine with the results and the calls of an undisturbed run, after which the cache is emptied. */
async function withReference() {
  const engine = await cupsEngine()
  const { context, server } = engine
  const expected = decidedResults(context.db, await finishRun(context, { name: 'reference', patches: [server.config] }))
  const calls = server.calls.splice(0).length
  context.db.exec('DELETE FROM calls')
  const config = join(context.workspace, 'config.json')
  writeFileSync(config, JSON.stringify(server.config))
  const startRun = () =>
    startCli(context.workspace, [
      'run',
      '--dataset',
      'cups',
      '--name',
      'a',
      '--config',
      config,
      '--concurrency',
      '1',
      '--resume',
      '--json',
    ])
  return {
    ...engine,
    expected,
    calls,
    startRun,
    resultsOfA: () => decidedResults(context.db, findRun(context.db, 'a').id),
  }
}

test('after kill -9 at several moments the results are the same, and only calls in flight were paid twice', async () => {
  const { server, api, startRun, expected, calls, resultsOfA } = await withReference()
  const kills = [1, 9, calls - 1]
  for (const moment of kills) {
    const { child, ended } = startRun()
    server.intercept = () => void (server.calls.length === moment && child.kill('SIGKILL'))
    expect((await ended).status).toBeNull()
  }
  server.intercept = undefined
  expect((await startRun().ended).json).toMatchObject({ total: 15, correct: 6 })
  expect(resultsOfA()).toEqual(expected)
  const [{ spent, unanswered }] = await api.runs.list()
  expect(unanswered).toBeGreaterThanOrEqual(kills.length)
  // A call is booked just before it is sent, so one that a kill overtook is counted too.
  expect(spent.calls + unanswered).toBeGreaterThanOrEqual(server.calls.length)
  // One call to the chat server and one to the detector can be in flight.
  expect(server.calls.length).toBeLessThanOrEqual(calls + 2 * kills.length)
})

test('Ctrl-C pauses, lets the call in flight finish, and pays for nothing twice', async () => {
  const { server, context, startRun, expected, calls, resultsOfA } = await withReference()
  const { child, ended } = startRun()
  server.intercept = () => void (server.calls.length === 8 && child.kill('SIGINT'))
  expect(await ended).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('groundscope resume a'),
    json: { status: 'paused' },
  })
  await context.runner.finish(findRun(context.db, 'a').id)
  expect([resultsOfA(), server.calls.length]).toEqual([expected, calls])
})

test('a reply that takes nine seconds outlasts Ctrl-C and is kept, and a second Ctrl-C leaves at once', async () => {
  const { server, startRun } = await withReference()
  const first = startRun()
  server.intercept = async () => void (first.child.kill('SIGINT') && (await sleep(9000)))
  expect((await first.ended).json).toMatchObject({ spent: { calls: 1 }, unanswered: 0 })
  expect(server.calls).toHaveLength(1)

  const second = startRun()
  server.intercept = async () => {
    for (const _ of [1, 2]) await sleep(300).then(() => second.child.kill('SIGINT'))
    return true
  }
  expect((await second.ended).json).toMatchObject({ status: 'paused', spent: { calls: 1 }, unanswered: 1 })
  expect(server.calls[1].body).not.toEqual(server.calls[0].body)
})

test("the app sees the command line's run, cannot drive or delete it, and can pause it", async () => {
  const { server, context, api, startRun } = await withReference()
  server.intercept = ({ stage }) => stage === 'select' || undefined
  const { ended } = startRun()
  await vi.waitUntil(() => server.count('select') > 0, PATIENTLY)
  const runId = findRun(context.db, 'a').id
  expect((await api.runs.get({ runId })).status).toBe('running')
  await expect(api.runs.resume({ runId })).rejects.toThrow(/already running/)
  await expect(api.runs.delete({ runId })).rejects.toThrow(/already running/)
  await api.runs.pause({ runId })
  expect(await api.runs.get({ runId })).toMatchObject({ status: 'running', isPausing: true, inFlight: 1 })
  await api.runs.pause({ runId, now: true })
  expect((await ended).status).toBe(1)
  expect(await api.runs.get({ runId })).toMatchObject({
    status: 'paused',
    pauseReason: 'Paused on request.',
    unanswered: 1,
    errors: 0,
  })
})

test.skipIf(process.platform === 'win32')('a worker that is killed in the middle of a call is restarted', async () => {
  const { server, context, expected } = await withReference()
  const render = context.images.render.bind(context.images)
  const rendering = vi.spyOn(context.images, 'render').mockImplementationOnce((...args) => {
    const worker = execFileSync('pgrep', ['-P', `${process.pid}`, '-f', 'images.worker'], { encoding: 'utf8' })
    process.kill(Number(worker), 'SIGKILL')
    return render(...args)
  })
  const runId = await finishRun(context, { name: 'a', patches: [server.config] })
  expect(decidedResults(context.db, runId)).toEqual(expected)
  expect(rendering.mock.settledResults[0].value.message).toMatch(/worker (died|failed)/)
  rendering.mockRestore()
})

test('a full disk pauses the run, and resume loses nothing', async () => {
  const { server, context, api, expected } = await withReference()
  const { db } = context
  server.intercept = () => {
    if (server.calls.length !== 6) return
    db.exec('VACUUM')
    db.pragma(`max_page_count = ${db.pragma('page_count', { simple: true })}`)
  }
  const runId = await finishRun(context, { name: 'a', patches: [server.config] })
  db.pragma('max_page_count = 1000000')
  expect(await api.runs.get({ runId })).toMatchObject({
    status: 'paused',
    pauseReason: expect.stringMatching(/disk is full/),
    errors: 0,
  })
  await context.runner.finish(runId)
  expect(decidedResults(db, runId)).toEqual(expected)
})

test('a database is backed up before a migration, kept whole by a failed one, and refused when newer', () => {
  const workspace = scratchFolder()
  const first = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')"
  const notesIn = (file) => new Sqlite(file, { readonly: true }).prepare('SELECT * FROM notes').all()
  openDatabase(workspace, [first]).close()
  expect(() => openDatabase(workspace, [first, 'DELETE FROM notes; nonsense'])).toThrow(/syntax error/)
  openDatabase(workspace, [first, 'ALTER TABLE notes ADD author']).close()
  expect(readdirSync(workspace)).toContain('groundscope.sqlite.format-1.backup')
  expect(notesIn(`${databaseFile(workspace)}.format-1.backup`)).toEqual([{ text: 'kept' }])
  expect(() => openDatabase(workspace, [first])).toThrow(/a newer Groundscope wrote it/)
  expect(notesIn(databaseFile(workspace))).toEqual([{ text: 'kept', author: null }])
})

import { execFileSync } from 'node:child_process'
import { chmodSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { compareRuns } from '../../src/engine/analysis/compare-runs.ts'
import { databaseFile } from '../../src/engine/store/database.ts'
import { cli } from '../support/cli.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { answer, startModelServer } from '../support/model-server.ts'
import { decidedResults } from '../support/results.ts'
import { scratchFolder } from '../support/scratch.ts'
import { finishRun } from '../support/seed.ts'

const engine = sharedCupsEngine({ images: 4 })

test.each([
  [504, 1],
  [504, 4],
  [502, 4],
])(
  'a sample that always gets a %i is an error, and the others finish, with %i calls at once',
  async (status, concurrency) => {
    const { context, server, api } = await engine()
    context.db.exec("UPDATE samples SET expression = 'poison' WHERE id = 3")
    onTestFinished(() => context.db.exec("UPDATE samples SET expression = 'the smaller <b>cup</b>' WHERE id = 3"))
    server.intercept = (call, response) =>
      call.prompt.includes('poison') ? answer(status, {})(call, response) : undefined
    const role = { concurrency, retries: 1 }
    const runId = await finishRun(context, { name: 'a', patches: [server.config, { captioner: role, reasoner: role }] })
    const expected = { status: 'done', pauseReason: null, finished: 20, errors: 1 }
    expect(await api.runs.get({ runId })).toMatchObject(expected)
    if (status !== 504) return
    await context.runner.finish(runId)
    expect(await api.runs.get({ runId })).toMatchObject(expected)
  },
)

test('a server that times out on everything pauses the run', async () => {
  const { context, server, api } = await engine()
  server.intercept = (call, response) => (call.model ? answer(504, {})(call, response) : undefined)
  const runId = await finishRun(context, { name: 'a', patches: [server.config, { captioner: { retries: 1 } }] })
  expect(await api.runs.get({ runId })).toMatchObject({
    status: 'paused',
    pauseProblem: { code: 'server-fault' },
    errors: 0,
  })
})

test('an image whose every description times out pauses the run at most once', async () => {
  const { context, server, api } = await engine()
  let isFirstImage = true
  const poisoned = new Set()
  server.intercept = (call, response) => {
    if (call.stage === 'describe' && isFirstImage) isFirstImage = poisoned.add(call.image).size < 2
    return poisoned.has(call.image) ? answer(504, {})(call, response) : undefined
  }
  const one = { concurrency: 1, retries: 0 }
  const runId = await finishRun(context, { name: 'a', limit: 5, patches: [server.config, { captioner: one }] })
  await context.runner.finish(runId)
  expect(await api.runs.get({ runId })).toMatchObject({ pauseReason: null, finished: 5, errors: 5 })
})

test('a run follows its server to a new address, and pays for nothing twice', async () => {
  const { context, server, api } = await engine()
  const whole = await finishRun(context, { name: 'whole', patches: [server.config] })
  const calls = server.calls.splice(0).length
  context.db.exec('DELETE FROM calls')
  const runId = await finishRun(context, { name: 'a', patches: [server.config, { limits: { tokens: 6000 } }] })
  server.close()
  const moved = await startModelServer()
  onTestFinished(moved.close)
  const [from, to] = [server, moved].map(({ baseUrl }) => new URL(baseUrl).origin)

  await expect(api.runs.resume({ runId, patches: [moved.config] })).rejects.toThrow('would alter')
  await expect(api.runs.resume({ runId, moved: [{ from: `${from}/x`, to }] })).rejects.toThrow('calls no server at')
  const resumed = await cli(context.workspace, 'resume', 'a', '--moved', `${from}=${to}`, '--set', 'limits.tokens=null')
  expect(resumed.status).toBe(0)
  expect(moved.calls.length).toBeGreaterThan(0)
  expect(server.calls.length + moved.calls.length).toBe(calls)
  expect(decidedResults(context.db, runId)).toEqual(decidedResults(context.db, whole))
  expect(compareRuns(context.db, [runId, whole]).configDifferences).toEqual([])
})

test("an image that is replaced during a run is noticed, and nothing of it is stored under the old one's hash", async () => {
  const { context, server, api } = await engine()
  const [path, other] = [0, 3].map((index) => join(context.workspace, 'cups', `cups-${index}.png`))
  const original = readFileSync(path)
  onTestFinished(() => writeFileSync(path, original))
  const request = { limit: 5, patches: [server.config] }
  const describedIn = () =>
    server.calls
      .splice(0)
      .filter(({ stage }) => stage === 'describe')
      .map(({ image }) => image)
      .sort()
  await finishRun(context, { name: 'clean', ...request })
  const expected = describedIn()
  context.db.exec('DELETE FROM calls')

  server.intercept = ({ stage }) => void (stage === 'caption' && copyFileSync(other, path))
  const runId = await finishRun(context, { name: 'swapped', ...request })
  expect(await api.runs.get({ runId })).toMatchObject({
    errors: 0,
    warnings: [expect.stringContaining('cups-0.png was replaced')],
  })
  server.intercept = undefined
  expect(describedIn()).not.toEqual(expected)
  writeFileSync(path, original)
  await finishRun(context, { name: 'restored', ...request })
  expect(describedIn()).toEqual(expected)
})

test('a run whose every sample fails is failed, and not done at 0%', async () => {
  const { context, server, api } = await engine()
  server.intercept = answer(400, {})
  const runId = await finishRun(context, { name: 'a', limit: 5, patches: [server.config] })
  expect(await api.runs.get({ runId })).toMatchObject({ failed: true, errors: 5 })
})

test.skipIf(process.platform === 'win32')('a read-only workspace is reported on, and refuses a change', async () => {
  const { context, server } = await engine()
  await finishRun(context, { name: 'a', patches: [server.config] })
  const workspace = scratchFolder()
  await context.db.backup(databaseFile(workspace))
  chmodSync(databaseFile(workspace), 0o444)
  chmodSync(workspace, 0o555)
  // Root may write anywhere, so it asks as nobody.
  const script = `
    const [{ openWorkspace }, { reportOf }] = await Promise.all(process.argv.slice(2).map((file) => import(file)))
    openWorkspace({ workspace: ${JSON.stringify(scratchFolder())} }).db.close()
    if (process.getuid() === 0) process.setuid(65534)
    const context = openWorkspace({ workspace: process.argv[1] })
    const refusal = await context.runner.start(context.db.prepare('SELECT id FROM runs').pluck().get()).catch(String)
    console.log(reportOf(context, 'a').correct, refusal)`
  const files = ['engine/api/open-workspace.ts', 'cli/commands/report.ts'].map((file) =>
    join(import.meta.dirname, '../../src', file),
  )
  const args = ['--experimental-strip-types', '--no-warnings', '--input-type=module', '-e', script, workspace, ...files]
  onTestFinished(() => chmodSync(workspace, 0o755))
  expect(execFileSync(process.execPath, args, { encoding: 'utf8' })).toMatch(/^8 .*is read-only/)
  expect(readdirSync(workspace)).toEqual(['groundscope.sqlite'])
})

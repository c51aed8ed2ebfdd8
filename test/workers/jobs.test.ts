import { once } from 'node:events'
import { expect, test } from 'vitest'
import { InputError } from '../../src/core/errors.ts'
import { Jobs } from '../../src/engine/jobs/jobs.ts'
import { cli } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'

async function untilStopped({ signal, report }) {
  report({ step: 'Working', done: 1, total: 2 })
  await once(signal, 'abort')
  signal.throwIfAborted()
}

test('an import keeps its result until the next one, and its failure until it is dismissed', async () => {
  const jobs = new Jobs()
  const start = (work) => jobs.start({ kind: 'import', title: 'Import' }, work)
  await start(async () => 7).ended
  expect(jobs.list()).toMatchObject([{ status: 'done', result: 7 }])
  const failing = start(() => Promise.reject(new InputError('No rows.')))
  await expect(failing.ended).rejects.toThrow('No rows.')
  await start(async () => 8).ended
  expect(jobs.list()).toMatchObject([{ error: 'No rows.', problem: { code: 'invalid-input' } }, { result: 8 }])
  await jobs.cancel(failing.id)
  expect(jobs.list()).toMatchObject([{ result: 8 }])
})

test('a job ends with its request, and the others go on', async () => {
  const [jobs, request] = [new Jobs(), new AbortController()]
  const given = jobs.start({ kind: 'export', title: 'Given up', signal: request.signal }, untilStopped)
  jobs.start({ kind: 'export', title: 'Wanted' }, untilStopped)
  await Promise.resolve()
  request.abort()
  await expect(given.ended).rejects.toMatchObject({ problem: { code: 'stopped' } })
  expect(jobs.list()).toMatchObject([{ title: 'Wanted', status: 'running', progress: { done: 1, total: 2 } }])
  await jobs.close()
  expect(jobs.list()).toEqual([])
})

test("a command's error has its code, and the terminal's advice", async () => {
  const { json } = await cli(scratchFolder(), 'ground', 'a.jpg', 'cup', '--set', 'selector.model=gpt', '--json')
  expect(json).toEqual({
    error: expect.stringContaining('Set selector.baseUrl'),
    problem: { code: 'model-without-server', role: 'selector' },
  })
})

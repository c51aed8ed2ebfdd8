import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createRouterClient } from '@orpc/server'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { openWorkspace } from '../../src/engine/api/open-workspace.ts'
import { createRouter } from '../../src/engine/api/router.ts'
import { startCli } from '../support/cli.ts'
import { cupsEngine, scratchEngine } from '../support/engine.ts'
import { startModelServer } from '../support/model-server.ts'
import { scratchFolder } from '../support/scratch.ts'
import { finishRun, seedCups } from '../support/seed.ts'

const KEY = 'sk-test-0123456789abcdef'
const typed = { source: 'typed', value: KEY }
const draft = (server, key = { source: 'none' }, rest = {}) => ({
  name: 'local',
  baseUrl: server.baseUrl,
  key,
  concurrency: 2,
  prices: [],
  ...rest,
})
const keysSeenBy = (server) => [
  ...new Set(
    [...server.listings, ...server.calls]
      .filter(({ stage }) => stage !== 'tags')
      .map(({ headers }) => headers.authorization),
  ),
]

async function modelServer() {
  const server = await startModelServer()
  onTestFinished(server.close)
  return server
}

function answer(response, status, body) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
  return true
}

/** Stands in for Electron's safeStorage. */
function keychain() {
  const [secret, iv] = [randomBytes(32), randomBytes(16)]
  const through = (cipher, bytes) => Buffer.concat([cipher.update(bytes), cipher.final()])
  return {
    encrypt: async (key) => through(createCipheriv('aes-256-cbc', secret, iv), Buffer.from(key)),
    decrypt: async (stored) => through(createDecipheriv('aes-256-cbc', secret, iv), stored).toString(),
  }
}

function open(workspace, secrets) {
  const context = openWorkspace({ workspace, secrets })
  onTestFinished(() => context.close())
  return { context, api: createRouterClient(createRouter(context)) }
}

const filesHolding = (workspace, text) =>
  readdirSync(workspace, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text))
    .map(({ name }) => name)

afterEach(() => vi.unstubAllEnvs())

describe('the connection test', () => {
  test('lists the models, chats, sends an image, and remembers what it learnt', async () => {
    const [{ api }, server] = [scratchEngine(), await modelServer()]
    const { id } = await api.servers.save(draft(server))
    expect(await api.servers.test({ id })).toEqual([{ step: 'models', ok: true, detail: 'It lists 2 models.' }])
    expect(server.listings).toHaveLength(1)

    const steps = await api.servers.test({ id, model: 'contrary', image: true })
    expect(steps.map(({ step, ok }) => [step, ok])).toEqual([
      ['models', true],
      ['chat', true],
      ['image', true],
    ])
    expect(server.calls.at(-1)).toMatchObject({ model: 'contrary', image: expect.stringMatching(/^data:image\/jpeg/) })
    expect(await api.servers.list()).toMatchObject([{ models: ['contrary', 'scripted'], testedModel: 'contrary' }])
  })

  test('fails on a server that lists its models but cannot chat', async () => {
    const [{ api }, server] = [scratchEngine(), await modelServer()]
    server.intercept = ({ stage }, response) =>
      stage === 'models' ? undefined : answer(response, 402, { error: { message: 'Pay' } })
    const [listing, chat] = await api.servers.test({ ...(await api.servers.save(draft(server))), model: 'scripted' })
    expect(listing.ok).toBe(true)
    expect(chat).toMatchObject({ ok: false, detail: expect.stringContaining('no credit') })
    expect((await api.servers.list())[0].testedModel).toBeNull()
  })

  test('names a wrong address and a server that is down', async () => {
    const [{ api }, server] = [scratchEngine(), await modelServer()]
    const { id } = await api.servers.save(draft(server))
    server.list = () => ({ error: 'Unexpected endpoint' })
    expect(await api.servers.test({ id })).toMatchObject([
      { ok: false, detail: expect.stringContaining('often in /v1') },
    ])
    server.close()
    expect(await api.servers.test({ id })).toMatchObject([
      { ok: false, detail: expect.stringContaining('cannot be reached') },
    ])
  })
})

describe('a key', () => {
  test.each([
    ['encrypted', keychain()],
    ['memory', undefined],
  ])('kept as "%s" reaches its own server, and no other server, file, reply or export', async (keySource, secrets) => {
    const workspace = scratchFolder()
    const [{ api, context }, own, other] = [open(workspace, secrets), await modelServer(), await modelServer()]
    await seedCups(context, { images: 1 })
    const { id } = await api.servers.save(draft(own, typed, { baseUrl: ` ${own.baseUrl}/ ` }))
    const patch = { ...other.config, selector: { baseUrl: own.baseUrl, model: 'scripted' } }
    const runId = await finishRun(context, { name: 'first', patches: [patch] })

    own.intercept = own.list = ({ headers }, response) =>
      answer(response, 401, { error: { message: `Bad ${headers.authorization}` } })
    const refusedId = await finishRun(context, { name: 'refused', from: runId, patches: [{ repeat: 1 }] })
    const replies = [
      await api.servers.list(),
      await api.servers.test({ id, model: 'scripted' }),
      await api.runs.get({ runId }),
      await api.runs.get({ runId: refusedId }),
      await (await api.exports.file({ format: 'jsonl', traces: true, filter: { run: runId } })).text(),
    ]
    expect(replies[0]).toMatchObject([{ keySource, keyProblem: null }])
    expect(replies[2]).toMatchObject({ status: 'done', errors: 0 })
    expect(replies[3].pauseReason).toContain('refused the key (401: Bad Bearer [key]')
    expect(replies[4]).toContain('Reasoning Step')
    expect(JSON.stringify(replies)).not.toContain(KEY)
    expect(keysSeenBy(own)).toEqual([`Bearer ${KEY}`])
    expect(keysSeenBy(other)).toEqual([undefined])
    expect(filesHolding(workspace, own.baseUrl)).not.toEqual([])
    expect(filesHolding(workspace, KEY)).toEqual([])
  })

  test('outlives the process only when encrypted, and only for the same keychain', async () => {
    const [workspace, secrets, server] = [scratchFolder(), keychain(), await modelServer()]
    const { id } = await open(workspace, secrets).api.servers.save(draft(server, typed))
    const problem = async (withSecrets) => (await open(workspace, withSecrets).api.servers.list())[0].keyProblem
    expect(await open(workspace, secrets).context.keys.keyFor(server)).toBe(KEY)
    expect(await problem(undefined)).toContain('only the desktop app')
    await expect(open(workspace, keychain()).context.keys.keyFor(server)).rejects.toThrow('cannot read the key')

    await open(workspace).api.servers.save({ ...draft(server, typed), id })
    expect(await problem(secrets)).toContain('held only in the memory')
  })

  test.each([keychain(), undefined])('stays through an edit, but does not follow a new address', async (secrets) => {
    const [{ api, context }, first, second] = [open(scratchFolder(), secrets), await modelServer(), await modelServer()]
    const { id } = await api.servers.save(draft(first, typed))
    await api.servers.save({ ...draft(first, { source: 'typed' }, { name: 'renamed' }), id })
    expect(await context.keys.keyFor(first)).toBe(KEY)
    expect(await context.keys.keyFor({ baseUrl: `${first.baseUrl}/other` })).toBeUndefined()

    await expect(api.servers.save({ ...draft(second, { source: 'typed' }), id })).rejects.toThrow('Enter the key')
    expect(await context.keys.keyFor(first)).toBe(KEY)
    await api.servers.save({ ...draft(second), id })
    await api.servers.test({ id, model: 'scripted' })
    expect(keysSeenBy(second)).toEqual([undefined])
    expect(await context.keys.keyFor(first)).toBeUndefined()
  })

  test('does not follow a redirect to another server', async () => {
    const [{ api }, own, other] = [scratchEngine(), await modelServer(), await modelServer()]
    own.list = (_call, response) => !!response.writeHead(307, { location: `${other.baseUrl}/models` }).end()
    await api.servers.test(await api.servers.save(draft(own, typed)))
    expect(keysSeenBy(other)).toEqual([undefined])
  })

  test('from the environment serves the command line too, and its absence stops a run before it starts', async () => {
    const { api, context, server } = await cupsEngine({ images: 1 })
    await api.servers.save(draft(server, { source: 'environment', variable: 'CUPS_KEY' }))
    const request = { name: 'first', dataset: 'cups', patches: [server.config] }
    await expect(api.runs.start(request)).rejects.toThrow('CUPS_KEY, which is not set')
    expect(await api.runs.list()).toEqual([])

    const { json, stdout, stderr } = await startCli(context.workspace, ['doctor', '--servers', '--json'], {
      CUPS_KEY: KEY,
    }).ended
    expect(stdout + stderr).not.toContain(KEY)
    expect(json.checks.at(-1)).toMatchObject({ name: 'Server local', status: 'ok' })
    expect(keysSeenBy(server)).toEqual([`Bearer ${KEY}`])

    vi.stubEnv('CUPS_KEY', KEY)
    vi.stubEnv('OTHER_KEY', 'named-by-the-config')
    expect(await context.keys.keyFor({ ...server, apiKeyEnv: 'OTHER_KEY' })).toBe('named-by-the-config')
  })
})

test('wrong drafts are refused and change nothing', async () => {
  const [{ api }, server] = [scratchEngine(), await modelServer()]
  const { id } = await api.servers.save(draft(server))
  const before = await api.servers.list()
  const price = { model: 'scripted', input: 1, output: 2 }
  const refusal = (part) =>
    api.servers.save(draft(server, undefined, part)).then(
      () => 'saved',
      (error) => JSON.stringify([error.message, error.data]),
    )
  expect(await refusal({ baseUrl: `${server.baseUrl}/2` })).toContain('is already saved')
  expect(await refusal({ name: 'twin', baseUrl: `${server.baseUrl.toUpperCase().replace('V1', 'v1')}/` })).toContain(
    'That address is already saved',
  )
  expect(await refusal({ id, baseUrl: `${server.baseUrl}/chat/completions` })).toContain('without /chat/completions')
  expect(await refusal({ id, baseUrl: `${server.baseUrl}?key=1` })).toContain('no password or query')
  expect(await refusal({ id, prices: [price, price] })).toContain('two prices')
  expect(await refusal({ id: id + 1 })).toContain('no longer saved')
  for (const key of [
    { source: 'environment', variable: KEY },
    { source: 'typed', value: `${KEY}\nmore` },
  ]) {
    expect(await refusal({ id, key })).toMatch(/not the key itself|one word/)
    expect(await refusal({ id, key })).not.toContain(KEY)
  }
  expect(await api.servers.list()).toEqual(before)
  await api.servers.delete({ id })
  expect(await api.servers.list()).toEqual([])
})

import { mkdirSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { saveServer } from '../../src/engine/models/servers/saved-servers.ts'
import { catalogue, entryOf } from '../../src/engine/models/weights/catalogue.ts'
import { startCli } from '../support/cli.ts'
import { scratchEngine } from '../support/engine.ts'
import { startModelServer } from '../support/model-server.ts'
import { scratchFolder } from '../support/scratch.ts'
import { PIECE, startStallingHub } from './stalling-hub.ts'

const id = 'owlvit-base-patch32'
const PATIENT = { timeout: 30_000 }
const sizeOf = (model) => entryOf(model).files.reduce((sum, { bytes }) => sum + bytes, 0)
const saveLocalServer = (context, { baseUrl }) =>
  saveServer(context, { name: 'local', baseUrl, key: { source: 'none' }, concurrency: 1, prices: [] })

async function withoutWeights() {
  const [hub, folder] = [await startStallingHub(), scratchFolder()]
  onTestFinished(hub.close)
  vi.stubEnv('HF_ENDPOINT', hub.url)
  vi.stubEnv('GROUNDSCOPE_MODELS', folder)
  const { api, context } = scratchEngine()
  return {
    hub,
    folder,
    api,
    context,
    state: async () => (await api.models.list()).find((model) => model.id === id),
    run: (...args) => startCli(context.workspace, [...args, '--json']).ended,
  }
}

afterEach(() => vi.unstubAllEnvs())

test('a download shows its progress, can be cancelled, and continues where it stopped', async () => {
  const { api, hub, state } = await withoutWeights()
  const needed = await api.models.toDownload({ settings: {} })
  expect(needed).toBe(sizeOf(id) + sizeOf('siglip2-base-patch16-224'))
  const ofBoth = await api.models.toDownload({ settings: [{}, { method: 'paper' }] })
  expect(ofBoth).toBe(needed + sizeOf('smolvlm-256m-instruct'))

  await api.models.download({ id })
  await expect.poll(state, PATIENT).toMatchObject({ downloading: true, bytesPresent: PIECE, ready: false })
  await api.jobs.cancel({ jobId: (await api.jobs.list())[0].id })
  expect(await state()).toMatchObject({ downloading: false, error: null, bytesPresent: PIECE })
  expect(await api.models.toDownload({ settings: {} })).toBe(needed - PIECE)

  hub.status = 403
  await api.models.download({ id })
  await expect.poll(state, PATIENT).toMatchObject({ downloading: false, error: expect.stringContaining('403') })
  expect(hub.requests.map(({ range }) => range)).toEqual([undefined, `bytes=${PIECE}-`])
  await expect(api.models.download({ id: 'other' })).rejects.toThrow('Unknown model "other"')
})

test('the user chooses the folder, unless the environment does', async () => {
  const { api, context, folder } = await withoutWeights()
  const chosen = scratchFolder()
  expect(await api.models.folder()).toEqual({ path: folder, source: 'environment' })
  await expect(api.models.chooseFolder({ path: chosen })).rejects.toThrow('GROUNDSCOPE_MODELS')

  vi.stubEnv('GROUNDSCOPE_MODELS', '')
  await expect(api.models.chooseFolder({ path: join(chosen, 'absent') })).rejects.toThrow('There is no folder')
  await api.models.chooseFolder({ path: chosen })
  expect(await api.models.folder()).toEqual({ path: chosen, source: 'chosen' })
  expect(context.weights.folderOf(id)).toBe(join(chosen, id))
  await api.models.chooseFolder({ path: null })
  expect((await api.models.folder()).source).toBe('default')
})

test('a demo whose download fails pauses with the reason, and a second try makes no further runs', async () => {
  const { api, hub } = await withoutWeights()
  hub.status = 403
  const [demo, twin] = await Promise.all([api.system.startDemo(), api.system.startDemo()])
  expect(twin).toEqual(demo)
  await expect.poll(() => api.system.demo(), PATIENT).toBeNull()
  expect((await api.runs.get({ runId: demo.runIds[0] })).pauseReason).toContain('403')
  expect(hub.requests).toHaveLength(1)

  hub.status = undefined
  expect(await api.system.startDemo()).toEqual(demo)
  await expect
    .poll(() => api.runs.list(), PATIENT)
    .toMatchObject([{ status: 'paused' }, { status: 'running', progress: { download: id } }])
})

describe('the command line', () => {
  test('models lists the catalogue, and refuses an unknown model before it downloads any', async () => {
    const { run, hub, folder } = await withoutWeights()
    const { json } = await run('models', 'list')
    expect(json.folder).toBe(folder)
    expect(json.models).toMatchObject(catalogue.map(({ id, licence, proof }) => ({ id, licence, proof, ready: false })))
    expect((await run('models', 'download', id, 'other')).status).toBe(2)
    expect(hub.requests).toEqual([])

    hub.status = 404
    expect(await run('models', 'download')).toMatchObject({ status: 1, stderr: expect.stringContaining('404') })
    expect(hub.requests).toMatchObject([{ url: expect.stringContaining(id) }])
  })

  test('doctor passes without weights, downloads nothing, and contacts a server only when asked', async () => {
    const [{ run, hub, context }, server] = [await withoutWeights(), await startModelServer()]
    onTestFinished(server.close)
    await saveLocalServer(context, server)
    const { status, json } = await run('doctor', '--device', 'cpu')
    expect({ status, ...json }).toMatchObject({ status: 0, ok: true, provider: 'cpu' })
    expect(json.checks.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['Node', 'SQLite', 'Vision worker', 'Server local']),
    )
    expect([...hub.requests, ...server.calls]).toEqual([])
  })

  test('doctor fails on weights with the wrong hash, a missing device and a dead server', async () => {
    const [{ run, context, folder }, server] = [await withoutWeights(), await startModelServer()]
    await saveLocalServer(context, server)
    server.close()
    const smallest = catalogue.toSorted((a, b) => sizeOf(a.id) - sizeOf(b.id))[0]
    mkdirSync(join(folder, smallest.id))
    for (const { name, bytes } of smallest.files) {
      writeFileSync(join(folder, smallest.id, name), '')
      truncateSync(join(folder, smallest.id, name), bytes)
    }
    const device = process.platform === 'win32' ? 'coreml' : 'directml'
    const { status, json } = await run('doctor', '--servers', '--device', device)
    expect({ status, ...json }).toMatchObject({ status: 1, ok: false, provider: null })
    expect(json.checks.filter((check) => check.status === 'failed').map(({ name }) => name)).toEqual([
      'Vision worker',
      `Weights ${smallest.id}`,
      'Server local',
    ])
  })
})

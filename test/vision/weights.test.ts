import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { InputError } from '../../src/core/errors.ts'
import { catalogue, identityOf } from '../../src/engine/models/weights/catalogue.ts'
import { Weights } from '../../src/engine/models/weights/weights.ts'
import { scratchFolder } from '../support/scratch.ts'

const content = randomBytes(300_000)
const file = { name: 'w.bin', bytes: content.length, sha256: createHash('sha256').update(content).digest('hex') }
afterEach(() => vi.unstubAllEnvs())

function sendRange(request, response) {
  const start = Number(request.headers.range?.match(/\d+/) ?? 0)
  response.writeHead(start >= content.length ? 416 : start ? 206 : 200).end(content.subarray(start))
}

async function listen(respond) {
  const requests = []
  const server = createServer((request, response) => {
    requests.push({ url: request.url, range: request.headers.range, token: request.headers.authorization })
    respond(request, response, requests.length)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}`, requests }
}

async function setUp(respond = sendRange, files = [file]) {
  const { url, requests } = await listen(respond)
  vi.stubEnv('HF_ENDPOINT', `${url}/`)
  vi.stubEnv('HF_TOKEN', 'secret')
  const folder = scratchFolder()
  mkdirSync(join(folder, 'toy'))
  const open = () => new Weights(() => folder, [{ id: 'toy', source: 'maker/toy', revision: 'abc', files }])
  return { requests, open, path: join(folder, 'toy', 'w.bin') }
}

test('a model is downloaded once, with progress, however many ask at the same time', async () => {
  const { requests, open, path } = await setUp()
  expect(open().status('toy')).toEqual({ ready: false, bytes: file.bytes, bytesPresent: 0 })
  const progress = []
  await Promise.all([open().ensure('toy', (step) => progress.push(step)), open().ensure('toy')])
  await open().ensure('toy')
  expect(requests).toEqual([{ url: '/maker/toy/resolve/abc/w.bin', token: 'Bearer secret' }])
  expect(progress.at(-1)).toMatchObject({ download: 'toy', done: file.bytes, total: file.bytes })
  expect(readFileSync(path).equals(content)).toBe(true)
  expect(open().status('toy').ready).toBe(true)
})

test.each([
  ['resumes', 1000, sendRange],
  ['was already whole', content.length, sendRange],
  ['restarts on a server without ranges', 1000, (_, response) => response.end(content)],
])('a stopped download %s', async (_, present, respond) => {
  const { requests, open, path } = await setUp(respond)
  writeFileSync(`${path}.part`, content.subarray(0, present))
  expect(open().status('toy')).toMatchObject({ ready: false, bytesPresent: present })
  await open().ensure('toy')
  expect(requests.map(({ range }) => range)).toEqual([`bytes=${present}-`])
  expect(readFileSync(path).equals(content)).toBe(true)
})

test('a dropped connection and a busy server are tried again', async () => {
  const { open, path } = await setUp((request, response, count) => {
    if (count === 1) response.write(content.subarray(0, 5000), () => response.destroy())
    else if (count === 2) response.writeHead(503).end()
    else sendRange(request, response)
  })
  await open().ensure('toy')
  expect(readFileSync(path).equals(content)).toBe(true)
})

test('cancelling frees the download for the next caller', async () => {
  const { open } = await setUp((request, response, count) =>
    count === 1 ? response.write(content.subarray(0, 5000)) : sendRange(request, response),
  )
  const stop = new AbortController()
  await expect(open().ensure('toy', () => stop.abort(), stop.signal)).rejects.toThrow(/abort/)
  await open().ensure('toy')
  expect(open().status('toy').ready).toBe(true)
})

test('a refusal says where to put the file by hand', async () => {
  const { requests, open, path } = await setUp((_, response) => response.writeHead(403).end())
  await expect(open().ensure('toy')).rejects.toThrow(
    `answered 403. Try again, or get the file another way and save it as ${path}`,
  )
  expect(requests).toHaveLength(1)
})

test('a download with the wrong hash is discarded', async () => {
  const { open, path } = await setUp((_, response) => response.end('<html>Sign in to this network</html>'))
  await expect(open().ensure('toy')).rejects.toThrow(/hash/)
  expect([path, `${path}.part`].filter(existsSync)).toEqual([])
})

test("a user's file is hashed when it is new or changed, and never deleted", async () => {
  const { requests, open, path } = await setUp()
  const put = (bytes, time) => [writeFileSync(path, bytes), utimesSync(path, time, time)]
  put(content, 1000)
  await open().ensure('toy')
  // Only a check that is skipped could miss this.
  put(Buffer.alloc(file.bytes), 1000)
  await open().ensure('toy')
  put(Buffer.alloc(file.bytes), 2000)
  await expect(open().ensure('toy')).rejects.toThrow(InputError)
  expect(existsSync(path)).toBe(true)
  expect(requests).toEqual([])
})

test('the token reaches neither the target of a redirect nor another publisher', async () => {
  const other = await listen(sendRange)
  const redirect = (_, response) => response.writeHead(302, { location: `${other.url}/cdn` }).end()
  const { open } = await setUp(redirect, [file, { ...file, name: 'x.bin', from: `${other.url}/release` }])
  await open().ensure('toy')
  expect(other.requests).toEqual([{ url: '/cdn' }, { url: '/release' }])
})

test("with the user's own export, only the other files are fetched", async () => {
  const { requests, open } = await setUp(sendRange, [file, { ...file, name: 'vocab.json' }])
  await open().ensure({ id: 'toy', path: 'own.onnx' })
  expect(requests.map(({ url }) => url)).toEqual(['/maker/toy/resolve/abc/vocab.json'])
  expect([open().status({ id: 'toy', path: 'own.onnx' }).ready, open().status('toy').ready]).toEqual([true, false])
})

test('every model and every option that changes its output has its own identity', () => {
  const id = 'smolvlm-256m-instruct'
  const variants = [...catalogue.map((entry) => entry.id), { id, precision: 'int8' }]
  expect(new Set(variants.map(identityOf)).size).toBe(variants.length)
  expect(identityOf({ id, precision: 'fp32' })).toBe(identityOf(id))
  expect(() => identityOf('gpt')).toThrow(/Unknown model "gpt".*owlvit-base-patch32/)
})

import { request } from 'undici'
import { expect, onTestFinished, test } from 'vitest'
import { createEngine } from '../../src/engine/api/engine.ts'
import { serveOnLoopback } from '../../src/engine/api/http/serve-on-loopback.ts'
import { sharedCupsEngine } from '../support/engine.ts'

const cupsEngine = sharedCupsEngine({ images: 1 })

async function serve() {
  const served = await serveOnLoopback(createEngine((await cupsEngine()).context), 0)
  onTestFinished(served.stop)
  const url = new URL(served.url)
  const get = async (path, headers = {}) => {
    const response = await request(url.origin, { path, headers })
    await response.body.dump()
    return response
  }
  const entry = await get(`/${url.search}`)
  return { url, get, entry, cookie: entry.headers['set-cookie'].split(';')[0] }
}

test('the token buys a cookie and leaves the address', async () => {
  const { url, entry, get, cookie } = await serve()
  expect([url.hostname, entry.statusCode, entry.headers.location]).toEqual(['127.0.0.1', 302, `${url.origin}/`])
  expect(entry.headers['set-cookie']).toMatch(/HttpOnly/)
  const image = await get('/images/1', { cookie })
  expect([image.statusCode, image.headers['content-type']]).toEqual([200, 'image/jpeg'])
  expect(image.headers['content-security-policy']).toMatch(/default-src 'none'; script-src 'self';/)
  expect((await get('/images/1', { authorization: `Bearer ${url.searchParams.get('token')}` })).statusCode).toBe(200)
})

test('nothing is served without the token, or to another host or origin', async () => {
  const { get, cookie } = await serve()
  for (const path of ['/', '/?token=guess', '/images/1', '/rpc/runs/list'])
    expect((await get(path)).statusCode).toBe(401)
  for (const foreign of [
    { host: 'rebound.example' },
    { origin: 'http://localhost:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'same-site' },
  ]) {
    expect((await get('/images/1', { cookie, ...foreign })).statusCode).toBe(403)
  }
})

test('files are not served by path', async () => {
  const { get, cookie } = await serve()
  for (const path of [
    '/images/cups-0.png',
    '/images/2',
    '/images/..%2F..%2Fpackage.json',
    '/assets/..%2F..%2F..%2Fpackage.json',
  ]) {
    expect((await get(path, { cookie })).statusCode).toBe(404)
  }
})

test('a port in use is a clear error', async () => {
  const { url } = await serve()
  await expect(serveOnLoopback(() => new Response(), Number(url.port))).rejects.toThrow(/Choose another with --port/)
})

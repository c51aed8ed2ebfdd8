import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer, request } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { connect } from 'node:net'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { startCli } from '../support/cli.ts'
import { cupsEngine } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { finishRun } from '../support/seed.ts'

afterEach(() => vi.unstubAllEnvs())

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `127.0.0.1:${server.address().port}`
}

/** Forwards and tunnels to loopback ports, for the password "secret". */
async function startProxy() {
  const seen = []
  const isAllowed = ({ headers }) => headers['proxy-authorization'] === `Basic ${btoa('me:secret')}`
  const proxy = createServer((incoming, response) => {
    if (!isAllowed(incoming)) return void response.writeHead(407).end()
    const { port, pathname: path } = new URL(incoming.url)
    const { method, headers } = incoming
    seen.push(path)
    const onward = request({ host: '127.0.0.1', port, path, method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    )
    incoming.pipe(onward)
  }).on('connect', (incoming, socket) => {
    if (!isAllowed(incoming)) return void socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
    seen.push(`CONNECT ${incoming.url}`)
    const onward = connect(Number(incoming.url.split(':')[1]), '127.0.0.1')
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    for (const end of [socket, onward]) end.on('error', () => {})
    socket.pipe(onward).pipe(socket)
  })
  return { host: await listen(proxy), seen }
}

/** Only the proxy knows the name `models.test`, and takes it for loopback. */
async function runWith(env, host = 'models.test') {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  const { context, server, api } = await cupsEngine({ images: 1 })
  const patches = [
    JSON.parse(JSON.stringify(server.config).replaceAll('127.0.0.1', host)),
    { captioner: { retries: 0 } },
  ]
  return { server, run: await api.runs.get({ runId: await finishRun(context, { name: 'a', limit: 1, patches }) }) }
}

test('chat and detection go through HTTP_PROXY, written with no scheme', async () => {
  const { host, seen } = await startProxy()
  const { run, server } = await runWith({ HTTP_PROXY: `me:secret@${host}`, NO_PROXY: 'localhost' })
  expect([run.correct, seen.length]).toEqual([1, server.calls.length + server.listings.length])
  expect(seen).toEqual(expect.arrayContaining(['/v1/chat/completions', '/detect']))
})

test.each(['127.0.0.1', 'localhost', '127.1'])('a server at %s never passes a proxy', async (loopback) => {
  const { host, seen } = await startProxy()
  const { run } = await runWith({ HTTP_PROXY: `me:secret@${host}`, NO_PROXY: '' }, loopback)
  expect([run.correct, seen]).toEqual([1, []])
})

test("a proxy's refusal pauses the run and names the proxy, but not its password", async () => {
  const { run } = await runWith({ HTTP_PROXY: `http://me:guess@${(await startProxy()).host}`, NO_PROXY: '' })
  expect(run.pauseReason).toMatch(/the proxy answered 407\)\. HTTP_PROXY is set.*models.test in NO_PROXY/)
  expect(run.pauseReason).not.toContain('guess')
})

test('a download over TLS is tunnelled through HTTPS_PROXY', async () => {
  const folder = scratchFolder()
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')]
  const selfSigned = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=hub -addext subjectAltName=DNS:hub.test'
  execFileSync('openssl', [...selfSigned.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' })
  const tls = { key: readFileSync(key), cert: readFileSync(cert) }
  const served = await listen(createSecureServer(tls, (_request, response) => response.end('not the weights')))
  const hub = served.replace('127.0.0.1', 'hub.test')
  const { host, seen } = await startProxy()
  const download = (proxy) =>
    startCli(folder, ['models', 'download', 'sam-vit-base'], {
      HTTPS_PROXY: proxy,
      NO_PROXY: '',
      HF_ENDPOINT: `https://${hub}`,
      NODE_EXTRA_CA_CERTS: cert,
      GROUNDSCOPE_MODELS: folder,
    }).ended
  expect((await download(`http://me:secret@${host}`)).stderr).toContain("did not have the catalogue's hash")
  expect(seen).toEqual([`CONNECT ${hub}`])
  expect((await download(`ftp://me:secret@${host}`)).stderr).toMatch(/HTTPS_PROXY is not a proxy's address, such as/)
})

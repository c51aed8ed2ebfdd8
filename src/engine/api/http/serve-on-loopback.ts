import { hash, randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { serve } from '@hono/node-server'
import { Hono } from 'hono'
import { getCookie, setCookie } from 'hono/cookie'
import { InputError, messageOf } from '../../../core/errors.ts'

export type FetchHandler = (request: Request) => Response | Promise<Response>

export interface Served {
  /** With the token. */
  url: string
  stop(): void
}

/** Any port, since an SSH tunnel may arrive under another. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/

export async function serveOnLoopback(engine: FetchHandler, port: number): Promise<Served> {
  const token = randomBytes(24).toString('base64url')
  const isToken = (given = ''): boolean =>
    timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', token, 'buffer'))

  const guard = new Hono().all('*', (call) => {
    const { host = '', origin, authorization } = call.req.header()
    const foreign =
      call.req.header('sec-fetch-site') === 'same-site' || (origin !== undefined && origin !== `http://${host}`)
    if (!LOOPBACK_HOST.test(host) || foreign)
      return call.text('Groundscope answers only its own pages, on localhost.', 403)

    const url = new URL(call.req.url)
    // Cookies ignore ports, so each server needs a name of its own.
    const cookie = `groundscope-${url.port}`
    if (call.req.method === 'GET' && isToken(call.req.query('token'))) {
      setCookie(call, cookie, token, { httpOnly: true, sameSite: 'Lax' })
      url.searchParams.delete('token')
      return call.redirect(url.href)
    }
    const allowed = isToken(getCookie(call, cookie)) || isToken(authorization?.replace(/^Bearer /, ''))
    return allowed
      ? engine(call.req.raw)
      : call.text('Open the address that "groundscope serve" printed, token included.', 401)
  })

  // An address may hold a long list of ids.
  const serverOptions = { maxHeaderSize: 2 ** 21 }
  const server = serve({
    fetch: guard.fetch,
    hostname: '127.0.0.1',
    port,
    overrideGlobalObjects: false,
    serverOptions,
  }) as Server
  await once(server, 'listening').catch((error) => {
    throw new InputError(`Cannot serve on port ${port} (${messageOf(error)}). Choose another with --port.`)
  })
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    stop: () => server.close().closeAllConnections(),
  }
}

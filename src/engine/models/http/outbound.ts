import { Agent, type Dispatcher, EnvHttpProxyAgent, Pool } from 'undici'
import { InputError } from '../../../core/errors.ts'

/** People write a proxy as curl takes it, with no scheme. */
function proxyIn(variable: 'HTTP_PROXY' | 'HTTPS_PROXY'): string {
  const value = (process.env[variable.toLowerCase()] || process.env[variable] || '').trim()
  const address = value && !value.includes('://') ? `http://${value}` : value
  // The value is not quoted, as it may hold a password.
  if (address && !(URL.canParse(address) && /^(https?|socks5?):/i.test(address)))
    throw new InputError(`${variable} is not a proxy's address, such as http://proxy.example.org:3128.`)
  return address
}

/** A URL has one spelling for each of these, so "127.1" is among them. */
const THIS_MACHINE = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::(1|ffff:7f[\da-f]{2}:[\da-f]+)?\])$/

function isLoopback(url: string | URL): boolean {
  return THIS_MACHINE.test(new URL(url).hostname)
}

/** For every request that leaves the engine. It honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY, but never for loopback. */
export function outboundAgent(timeouts: Pick<Pool.Options, 'headersTimeout' | 'bodyTimeout'> = {}): Dispatcher {
  const direct = (origin: string | URL, options: object): Pool => new Pool(origin, { ...options, ...timeouts })
  const proxied = {
    httpProxy: proxyIn('HTTP_PROXY'),
    httpsProxy: proxyIn('HTTPS_PROXY'),
    // Most proxies allow a tunnel to port 443 alone.
    proxyTunnel: false,
    factory: direct,
  }
  return new Agent({
    factory: (origin, options) => (isLoopback(origin) ? direct(origin, options) : new EnvHttpProxyAgent(proxied)),
  })
}

/** Added to a failure to connect, which may be the proxy's and not the server's. */
export function proxyHint(url: string): string {
  const names = url.startsWith('https:') ? ['HTTPS_PROXY', 'HTTP_PROXY'] : ['HTTP_PROXY']
  const variable = names.find((name) => process.env[name] || process.env[name.toLowerCase()])
  if (!variable || isLoopback(url)) return ''
  return ` ${variable} is set: check that proxy, or list ${new URL(url).hostname} in NO_PROXY.`
}

/** `fetch` hides what went wrong behind "fetch failed". */
export function rootCauseOf(error: unknown): Error & { code?: unknown } {
  let root = error instanceof Error ? error : new Error(String(error))
  while (root.cause instanceof Error) root = root.cause
  return root
}

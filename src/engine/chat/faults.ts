/** A failed exchange with a server, and what to do about it. */
export class ServerFault extends Error {
  override name = 'ServerFault'
  /**
   * `flaky` is tried again, then fails its sample. `down` and `limited` are tried again, then pause the run.
   * `account` pauses the run at once. `request` fails its sample at once.
   */
  readonly kind: 'flaky' | 'down' | 'limited' | 'account' | 'request'
  readonly retryAfterMs: number | undefined

  constructor(kind: ServerFault['kind'], message: string, retryAfterMs?: number) {
    super(message)
    this.kind = kind
    this.retryAfterMs = retryAfterMs
  }
}

function retryAfter(headers: Pick<Headers, 'get'> | undefined): number | undefined {
  const [milliseconds, seconds] = [headers?.get('retry-after-ms'), headers?.get('retry-after')]
  const waits = [
    Number(milliseconds ?? Number.NaN),
    Number(seconds ?? Number.NaN) * 1000,
    Date.parse(seconds ?? '') - Date.now(),
  ]
  const wait = waits.find(Number.isFinite)
  return wait === undefined ? undefined : Math.max(0, wait)
}

export function faultOfStatus(status: number, detail: string, headers?: Pick<Headers, 'get'>): ServerFault {
  const wait = retryAfter(headers)
  const fault = (kind: ServerFault['kind'], what: string): ServerFault =>
    new ServerFault(kind, `${what} (${status}: ${detail.slice(0, 400)})`, wait)
  if (status === 403 && /moderation|flagged/i.test(detail)) return fault('request', 'refused this input')
  if (status === 401 || status === 403) return fault('account', 'refused the key')
  if (/insufficient_quota/.test(detail) || (status === 402 && wait === undefined))
    return fault('account', 'has no credit left for this key')
  if (status === 404) return fault('account', 'does not know this model or address')
  if (status === 429 || status === 402) return fault('limited', 'is limiting the rate of calls')
  if ([502, 503, 504].includes(status)) return fault('down', 'is unavailable')
  return status >= 500 || status === 408 || status === 409
    ? fault('flaky', 'failed')
    : fault('request', 'refused the request')
}

const UNREACHABLE = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|CONNECT_TIMEOUT|CERT|SSL|bad port/

export function faultOfConnection(error: unknown): ServerFault {
  let root = error as Error & { code?: string }
  while (root.cause instanceof Error) root = root.cause
  const cause = root.code ?? root.message
  return UNREACHABLE.test(cause)
    ? new ServerFault('down', `cannot be reached (${cause})`)
    : new ServerFault('flaky', `broke off its reply (${root.message})`)
}

import type { TokenCounts } from '../../../core/pipeline/ports.ts'
import { rootCauseOf } from '../http/outbound.ts'
import { readErrorBody } from './error-body.ts'

/** A failed exchange with a server, and what to do about it. */
export class ServerFault extends Error {
  override name = 'ServerFault'
  /**
   * `flaky` is tried again, then fails its sample. `down` and `limited` are tried again, then pause the run.
   * `unavailable` and `timed out` come from a server that is down, or that one request is too much for.
   * `account` pauses the run at once. `request` fails its sample at once.
   */
  readonly kind: 'flaky' | 'down' | 'unavailable' | 'timed out' | 'limited' | 'account' | 'request'
  readonly retryAfterMs: number | undefined
  /** The tokens of a reply that is of no use, or `unknown` for a call that was sent and got none. A refusal is free. */
  billed?: TokenCounts | 'unknown'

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

export interface FailedReply {
  /** Absent for an error inside a 200. */
  status?: number
  body: unknown
  headers?: Pick<Headers, 'get'> | undefined
}

/** Gemini and Anthropic answer these with a 400, as if one request were at fault. */
const BAD_KEY = /API key (not valid|expired)|pass a valid API key/i
const NO_CREDIT = /insufficient_quota|credit balance is too low|reached your specified .*usage limits/i
const NOT_OFFERED = /location is not supported|not available in your (country|region)/i

/** A 403 is for the key, or else for one request, as when a guardrail blocks it. */
const BLOCKED_INPUT = /moderation|flagged|guardrail|request blocked|content.?(policy|filter)/i
const BLOCKED_ACCOUNT = /key|permission|auth|access|forbidden|denied|limit|credit|region|country|no body|^\W*$/i

/** Servers quote a key that they refuse, and such messages are stored and shown. */
function withoutKey(text: string, key: string | undefined): string {
  return key ? text.replaceAll(key, '[key]') : text
}

export function faultOfReply(reply: FailedReply, key?: string): ServerFault {
  const body = readErrorBody(reply.body)
  const status = reply.status ?? body.status ?? 500
  const detail = withoutKey(body.text, key)
  const wait = retryAfter(reply.headers) ?? body.retryAfterMs
  const fault = (kind: ServerFault['kind'], what: string): ServerFault =>
    new ServerFault(kind, `${what} (${status}: ${detail.slice(0, 600)})`, wait)
  if (status === 403 && (BLOCKED_INPUT.test(detail) || !BLOCKED_ACCOUNT.test(detail)))
    return fault('request', 'refused this input')
  if (status === 401 || status === 403 || BAD_KEY.test(detail)) return fault('account', 'refused the key')
  if (NO_CREDIT.test(detail) || (status === 402 && wait === undefined))
    return fault('account', 'has no credit left for this key')
  if (NOT_OFFERED.test(detail)) return fault('account', 'does not serve this country')
  if (status === 404) return fault('account', 'does not know this model or address')
  // Gemini asks for a wait of seconds even then.
  if (body.quotas.some((quota) => quota.includes('PerDay')))
    return fault('account', "has used up this key's quota for the day")
  if (status === 429 || status === 402) return fault('limited', 'is limiting the rate of calls')
  if ([502, 503, 504, 529].includes(status))
    return fault(status === 504 ? 'timed out' : 'unavailable', 'is unavailable')
  return status >= 500 || status === 408 || status === 409
    ? fault('flaky', 'failed')
    : fault('request', 'refused the request')
}

const UNREACHABLE = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|CONNECT_TIMEOUT|CERT|SSL|bad port/

export function faultOfConnection(error: unknown, key?: string): ServerFault {
  const root = rootCauseOf(error)
  if (root instanceof ServerFault) return root
  const message = withoutKey(root.message, key)
  const proxyStatus = /^Proxy.*\((\d+)\)/.exec(message)?.[1]
  if (proxyStatus) return new ServerFault('down', `cannot be reached (the proxy answered ${proxyStatus})`)
  const cause = String(root.code ?? message)
  return UNREACHABLE.test(cause)
    ? new ServerFault('down', `cannot be reached (${cause})`)
    : unanswered(`broke off its reply (${message})`)
}

export function unanswered(message: string): ServerFault {
  return Object.assign(new ServerFault('flaky', message), { billed: 'unknown' as const })
}

import { z } from 'zod'

/** What a server says of a failure, whichever vendor's form it has. */
export interface ErrorBody {
  /** The message, then the error's code and the parameter that it blames. */
  text: string
  /** A status that the body gives, as inside a 200. */
  status: number | undefined
  retryAfterMs: number | undefined
  /** Google names each quota that is used up. */
  quotas: string[]
}

const optionalText = z.string().optional().catch(undefined)

const errorSchema = z.object({
  message: z.string(),
  code: z.unknown().optional(),
  param: optionalText,
  metadata: z.object({ raw: z.unknown().optional(), provider_name: optionalText }).optional().catch(undefined),
  details: z
    .array(z.object({ retryDelay: optionalText, violations: z.array(z.object({ quotaId: optionalText })).optional() }))
    .catch([]),
})

/** Gemini wraps its body in a list. Most put the error under `error`, and older vLLMs at the top. */
function unwrap(body: unknown): unknown {
  if (Array.isArray(body)) return unwrap(body[0])
  return body && typeof body === 'object' && 'error' in body ? unwrap(body.error) : body
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 }

/** Such as "37s", "120ms", "1m12.5s" or "20 seconds". */
function millisecondsOf(duration: string | undefined): number | undefined {
  const parts = [...(duration ?? '').matchAll(/(\d+(?:\.\d+)?) ?(ms|s|m|h)/g)]
  if (parts.length === 0) return undefined
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0)
}

function jsonOrText(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value
  } catch {
    return value
  }
}

export function readErrorBody(body: unknown): ErrorBody {
  const error = unwrap(body)
  const { message, code, param, details, metadata } = errorSchema.safeParse(error).data ?? {
    message: typeof error === 'string' ? error : (JSON.stringify(error) ?? ''),
    details: [],
  }
  const status = z.coerce.number().min(400).max(599).safeParse(code).data
  // OpenRouter's own message says no more than that its provider failed.
  if (metadata?.raw) {
    const cause = readErrorBody(jsonOrText(metadata.raw))
    const text = [message, metadata.provider_name, cause.text].filter(Boolean).join(': ')
    return { ...cause, text, status: status ?? cause.status }
  }
  const delay =
    details.find(({ retryDelay }) => retryDelay)?.retryDelay ??
    /(?:try again|retry) (?:in|after) ((?:[\d.]+ ?(?:ms|s|m|h)){1,3})/i.exec(message)?.[1]
  return {
    text: [message.replace(/\s+/g, ' ').trim(), typeof code === 'string' && code, param].filter(Boolean).join('; '),
    status,
    retryAfterMs: millisecondsOf(delay),
    quotas: details.flatMap(({ violations = [] }) => violations.flatMap(({ quotaId }) => quotaId ?? [])),
  }
}

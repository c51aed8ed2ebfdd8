import type { ChatCompletionCreateParamsNonStreaming } from 'openai/resources/chat/completions'
import type { RoleConfig } from '../../../core/config/config.ts'
import { withKey } from '../../../core/config/secrets.ts'
import type { ChatRequest } from '../../../core/pipeline/ports.ts'

export type ServerRole = RoleConfig & { baseUrl: string }

/** Parameters that a call can do without, or say another way, when a model refuses them. */
const NEGOTIABLE = ['max_tokens', 'max_completion_tokens', 'temperature', 'seed'] as const
export type Negotiable = (typeof NEGOTIABLE)[number]

export type Body = ChatCompletionCreateParamsNonStreaming

/** One user message and no system message, which some servers refuse beside an image. */
export function requestBody(
  role: ServerRole,
  request: ChatRequest,
  imageUrls: readonly string[],
  refused: ReadonlySet<Negotiable>,
  key: string | undefined,
): Body {
  const { prompt, maxTokens, temperature, repeat } = request
  const caps: Negotiable[] = ['max_tokens', 'max_completion_tokens']
  if (new URL(role.baseUrl).hostname === 'api.openai.com') caps.reverse()
  const cap = caps.find((name) => !refused.has(name))
  const optional = Object.entries({ temperature, seed: repeat, ...(cap && { [cap]: maxTokens }) })
  const images = imageUrls.map((url) => ({ type: 'image_url', image_url: { url } }) as const)
  const content = images.length > 0 ? [...images, { type: 'text', text: prompt } as const] : prompt
  return {
    ...Object.fromEntries(optional.filter(([name]) => !refused.has(name as Negotiable))),
    ...withKey(role.parameters, key),
    model: role.model,
    messages: [{ role: 'user', content }],
    stream: false,
  }
}

/** What a refused request says about the parameters that Groundscope chose. */
export type Objection =
  | { to: 'parameter'; name: Negotiable }
  /** `most` is the model's own limit, where the message states it. */
  | { to: 'large cap'; most: number | undefined }
  /** Thinking used up the cap. */
  | { to: 'small cap' }

/** A server that refuses this cap too is objecting to the prompt. */
export const LOWEST_CAP = 128

const EXHAUSTED = /could not finish the message|output limit was reached/i
const UNSUPPORTED =
  /unsupported|not support|n't support|unknown (name|field|param)|unrecogni[sz]ed|unexpected (keyword|field|param)|extra (inputs|fields)|deprecated|only (the default|1\b)|only be set to 1/i
/** Servers word it in many ways. A refusal is free, so any that speaks of length is worth a try with a lower cap. */
const OF_LENGTH = /token|context|length|too long/i
const STATED_LIMIT = /at most (\d+)|\[\d+, ?(\d+)\]|> (\d+), which is the maximum|less than or equal to `?(\d+)/i

const ONE_IMAGE =
  /\b(?:at most|up to|only|more than|maximum of) (?:supports? )?(?:1|one|a single) image|(?:multiple|too many) images|single image/i

/** Some servers say so with a 500. */
export function refusesSecondImage(message: string): boolean {
  return ONE_IMAGE.test(message)
}

/** Undefined when the request is at fault in a way that only the user can mend, as with a temperature out of range. */
export function objectionIn(message: string, body: Body, role: ServerRole): Objection | undefined {
  if (EXHAUSTED.test(message)) return { to: 'small cap' }
  const ours = NEGOTIABLE.filter((name) => name in body && role.parameters?.[name] === undefined)
  const named = ours.find((name) => new RegExp(`\\b${name}\\b`).test(message))
  const cap = body.max_tokens ?? body.max_completion_tokens
  const quotesCap = new RegExp(`\\b${cap}\\b`).test(message.replace(/(?<=\d),(?=\d{3})/g, ''))
  if (named && UNSUPPORTED.test(message) && !(quotesCap && named.startsWith('max_')))
    return { to: 'parameter', name: named }
  if (!ours.some((name) => name.startsWith('max_')) || !OF_LENGTH.test(message)) return undefined
  const most = STATED_LIMIT.exec(message)?.slice(1).find(Boolean)
  return { to: 'large cap', most: most && Number(most) >= LOWEST_CAP ? Number(most) : undefined }
}

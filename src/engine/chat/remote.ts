import type { ChatCompletionCreateParamsNonStreaming } from 'openai/resources/chat/completions'
import { fetch } from 'undici'
import { z } from 'zod'
import type { RoleConfig } from '../../core/agent/config.ts'
import type { ChatReply, ChatRequest, Detection } from '../../core/agent/ports.ts'
import { fromXyxy } from '../../core/geometry/box.ts'
import type { Keys } from '../servers/keys.ts'
import { type Completion, readCompletion } from './completion.ts'
import { faultOfStatus, ServerFault } from './faults.ts'
import { Line, type Patience, type Stop } from './line.ts'
import { faultOfClient, openAiClient, patientAgent } from './openai-client.ts'

export type ServerRole = RoleConfig & { baseUrl: string }

export const CUT_PROMPT =
  "A server counted far fewer prompt tokens than were sent, so it has probably cut the prompt. Raise its context length (Ollama's num_ctx)."

/** English takes about four characters to a token; a cut prompt loses half or more. */
const SUSPECT_CHARACTERS_PER_TOKEN = 6.5
const SHORTEST_CUT_PROMPT = 2000
const RETRY_CAP_FACTOR = 4

/** Parameters that a call can do without, or say another way, when a model refuses them. */
const NEGOTIABLE = ['max_tokens', 'max_completion_tokens', 'temperature', 'seed'] as const
type Negotiable = (typeof NEGOTIABLE)[number]

const detectionsSchema = z.object({
  detections: z.array(
    z.object({
      bbox_xyxy: z.tuple([z.number(), z.number(), z.number(), z.number()]),
      score: z.number().min(0).max(1),
      concept: z.string(),
    }),
  ),
})

/** The models behind HTTP: OpenAI-compatible chat servers, and a detector. */
export class RemoteModels {
  readonly #keys: Keys
  readonly #agent = patientAgent()
  readonly #clients = new Map<string, ReturnType<typeof openAiClient>>()
  readonly #lines = new Map<string, Line>()
  /** By server and model. */
  readonly #refused = new Map<string, Set<Negotiable>>()

  constructor(keys: Keys) {
    this.#keys = keys
  }

  /** `onWasted` hears of a reply that was paid for and thrown away. */
  async chat(
    role: ServerRole,
    request: ChatRequest,
    imageUrl: string | undefined,
    stop: Stop,
    onWasted: (reply: Completion) => void,
  ): Promise<Omit<ChatReply, 'cached'>> {
    const key = this.#keys.keyFor(role)
    for (const cap of [request.maxTokens, request.maxTokens * RETRY_CAP_FACTOR]) {
      const reply = await this.#line(role.baseUrl).send(role, stop, (signal) =>
        this.#complete(role, key, { ...request, maxTokens: cap }, imageUrl, signal),
      )
      const { truncated, model, ...rest } = reply
      if (truncated && !(request.keepTruncated && reply.text)) {
        onWasted(reply)
        continue
      }
      if (truncated) rest.notes.push(`The reply reached its cap of ${cap} tokens.`)
      if (cap > request.maxTokens)
        rest.notes.push(`A first reply was cut off at ${request.maxTokens} tokens, so the cap was raised.`)
      const { length } = request.prompt
      if (
        reply.promptTokens &&
        length > SHORTEST_CUT_PROMPT &&
        length / reply.promptTokens > SUSPECT_CHARACTERS_PER_TOKEN
      )
        rest.notes.push(CUT_PROMPT)
      return { ...rest, model: model ?? role.model }
    }
    throw new Error(`The reply of ${role.model} was cut off by its token limit, twice. Raise this role's maxTokens.`)
  }

  detect(
    url: string,
    imageUrl: string,
    concepts: string[],
    patience: Patience,
    stop: Stop,
  ): Promise<{ detections: Detection[]; durationMs: number }> {
    return this.#line(url).send(patience, stop, async (signal) => {
      const started = performance.now()
      const body = JSON.stringify({ image: imageUrl, concepts })
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body,
        signal,
        dispatcher: this.#agent,
      })
      if (!response.ok) throw faultOfStatus(response.status, await response.text(), response.headers)
      const parsed = detectionsSchema.safeParse(await response.json())
      if (!parsed.success)
        throw new ServerFault(
          'request',
          `did not answer as a detector must (${z.prettifyError(parsed.error).slice(0, 200)})`,
        )
      const detections = parsed.data.detections.map(({ bbox_xyxy, score, concept }) => ({
        box: fromXyxy(bbox_xyxy),
        score,
        concept,
      }))
      return { detections, durationMs: performance.now() - started }
    })
  }

  close(): void {
    void this.#agent.destroy()
  }

  #line(address: string): Line {
    const line = this.#lines.get(address) ?? new Line(address)
    this.#lines.set(address, line)
    return line
  }

  async #complete(
    role: ServerRole,
    key: string | undefined,
    request: ChatRequest,
    imageUrl: string | undefined,
    signal: AbortSignal,
  ): Promise<Completion & { durationMs: number; notes: string[] }> {
    const account = `${role.baseUrl} ${key ?? ''}`
    const client = this.#clients.get(account) ?? openAiClient(role.baseUrl, key, this.#agent)
    this.#clients.set(account, client)
    const name = `${role.baseUrl} ${role.model}`
    const refused = this.#refused.get(name) ?? new Set()
    this.#refused.set(name, refused)
    for (;;) {
      const body = requestBody(role, request, imageUrl, refused)
      const notes = [...refused].map((parameter) => `The model refuses ${parameter}, so it was left out.`)
      const started = performance.now()
      try {
        const completion = readCompletion(await client.chat.completions.create(body, { signal }))
        return { ...completion, notes, durationMs: performance.now() - started }
      } catch (error) {
        const fault = faultOfClient(error, key)
        const culprit = NEGOTIABLE.find((parameter) => parameter in body && fault.message.includes(parameter))
        if (fault.kind !== 'request' || !culprit || role.parameters?.[culprit] !== undefined) throw fault
        refused.add(culprit)
      }
    }
  }
}

/** One user message and no system message, which some servers refuse beside an image. */
function requestBody(
  role: ServerRole,
  request: ChatRequest,
  imageUrl: string | undefined,
  refused: Set<Negotiable>,
): ChatCompletionCreateParamsNonStreaming {
  const { prompt, maxTokens, temperature, repeat } = request
  const caps: Negotiable[] = ['max_tokens', 'max_completion_tokens']
  if (new URL(role.baseUrl).hostname === 'api.openai.com') caps.reverse()
  const cap = caps.find((name) => !refused.has(name))
  const optional = Object.entries({ temperature, seed: repeat, ...(cap && { [cap]: maxTokens }) })
  const content = imageUrl
    ? [{ type: 'image_url', image_url: { url: imageUrl } } as const, { type: 'text', text: prompt } as const]
    : prompt
  return {
    ...Object.fromEntries(optional.filter(([name]) => !refused.has(name as Negotiable))),
    ...role.parameters,
    model: role.model,
    messages: [{ role: 'user', content }],
    stream: false,
  }
}

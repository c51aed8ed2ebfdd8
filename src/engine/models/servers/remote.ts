import type OpenAI from 'openai'
import type { Dispatcher } from 'undici'
import type { ChatReply, ChatRequest } from '../../../core/agent/ports.ts'
import type { Database } from '../../store/database.ts'
import { readPreference, writePreference } from '../../store/preferences.ts'
import { write } from '../../store/write.ts'
import { outboundAgent } from '../http/outbound.ts'
import { type Completion, readCompletion } from './completion.ts'
import { type AgentRequest, askAgent } from './http-agent.ts'
import { askDetector, type DetectorReply, type DetectorRequest } from './http-detector.ts'
import type { Keys } from './keys.ts'
import { fetchModelList } from './model-list.ts'
import { bearer, faultOfClient, openAiClient } from './openai-client.ts'
import { type Negotiable, objectionIn, refusesSecondImage, requestBody, type ServerRole } from './parameters.ts'
import { type CallLimits, ServerQueue, type Stop } from './server-queue.ts'
import type { Habits } from './whole-reply.ts'
import { type CappedReply, wholeReply } from './whole-reply.ts'

export const CUT_PROMPT =
  "A server counted far fewer prompt tokens than were sent, so it has probably cut the prompt. Raise its context length (Ollama's num_ctx)."

/** English takes about four characters to a token; a cut prompt loses half or more. */
const SUSPECT_CHARACTERS_PER_TOKEN = 6.5
const SHORTEST_CUT_PROMPT = 2000
/** A server that refuses this cap too is objecting to the prompt. */
const LOWEST_CAP = 128

const NOTHING_SAID: Completion = {
  text: '',
  thinking: null,
  truncated: true,
  model: undefined,
  promptTokens: null,
  completionTokens: null,
}

/** What a model has refused while this process runs. A refusal is free, so none is stored. */
interface Refusals {
  parameters: Set<Negotiable>
  highestCap: number
  secondImage?: boolean
}

/** The models behind HTTP: OpenAI-compatible chat servers, a detector and a user's agent. */
export class RemoteModels {
  readonly #db: Database
  readonly #keys: Keys
  readonly #clients = new Map<string, OpenAI>()
  readonly #queues = new Map<string, ServerQueue>()
  /** By server and model. */
  readonly #refusals = new Map<string, Refusals>()
  readonly #unsavedHabits = new Map<string, Habits>()
  #startedAgent: Dispatcher | undefined

  constructor(db: Database, keys: Keys) {
    this.#db = db
    this.#keys = keys
  }

  /** `onWasted` hears of a reply that was paid for and thrown away. */
  async chat(
    role: ServerRole,
    request: ChatRequest,
    imageUrls: readonly string[],
    stop: Stop,
    onWasted: (reply: Completion) => void,
  ): Promise<Omit<ChatReply, 'cached'>> {
    const key = await this.#keys.keyFor(role)
    const client = this.#client(role.baseUrl, key)
    const habitsKey = `habits ${role.identity ?? role.baseUrl} ${role.model}` as const
    const reply = await wholeReply({
      request,
      isCapChosen: [role.maxTokens, role.parameters?.max_tokens, role.parameters?.max_completion_tokens].some(Boolean),
      habits: () => this.#unsavedHabits.get(habitsKey) ?? JSON.parse(readPreference(this.#db, habitsKey) ?? '{}'),
      learn: (habits) => {
        this.#unsavedHabits.set(habitsKey, habits)
        // If this is lost, the next process learns it again.
        write(this.#db, () => writePreference(this.#db, habitsKey, JSON.stringify(habits))).then(
          () => this.#unsavedHabits.get(habitsKey) === habits && this.#unsavedHabits.delete(habitsKey),
          () => {},
        )
      },
      ask: (maxTokens, prompt = request.prompt) =>
        this.#queue(role.baseUrl).send(role, stop, (signal) => {
          const images = prompt === request.prompt ? imageUrls : []
          return this.#complete(client, role, key, { ...request, prompt, maxTokens }, images, signal)
        }),
      onWasted,
    })
    if (!reply)
      throw new Error(
        `The reply of ${role.model} was cut off by its token limit, even when that was raised. It may think at length, or the server's context may be short.`,
      )
    const { truncated, model, cap, ...rest } = reply
    const { length } = request.prompt
    if (rest.promptTokens && length > SHORTEST_CUT_PROMPT && length / rest.promptTokens > SUSPECT_CHARACTERS_PER_TOKEN)
      rest.notes.push(CUT_PROMPT)
    return { ...rest, model: model ?? role.model }
  }

  detect(url: string, request: DetectorRequest, limits: CallLimits, stop: Stop): Promise<DetectorReply> {
    const agent = this.#agent
    return this.#queue(url).send(limits, stop, (signal) => askDetector(url, request, agent, signal))
  }

  askAgent(url: string, request: AgentRequest, limits: CallLimits, stop: Stop): ReturnType<typeof askAgent> {
    const dispatcher = this.#agent
    return this.#queue(url).send(limits, stop, (signal) => askAgent(url, request, dispatcher, signal))
  }

  /** It does not queue behind a run's calls. */
  async listModels(baseUrl: string, limits: CallLimits, stop: Stop): Promise<string[]> {
    const [key, agent] = [await this.#keys.keyFor({ baseUrl }), this.#agent]
    return new ServerQueue(baseUrl).send(limits, stop, (signal) => fetchModelList(baseUrl, key, agent, signal))
  }

  close(): void {
    void this.#startedAgent?.destroy()
  }

  /** Node's own limits end a call after five minutes, which a slow local model can need. Each call brings its deadline. */
  get #agent(): Dispatcher {
    this.#startedAgent ??= outboundAgent({ headersTimeout: 0, bodyTimeout: 0 })
    return this.#startedAgent
  }

  #client(baseUrl: string, key: string | undefined): OpenAI {
    const account = `${baseUrl} ${key ?? ''}`
    const client = this.#clients.get(account) ?? openAiClient(baseUrl, bearer(key), this.#agent)
    this.#clients.set(account, client)
    return client
  }

  #queue(address: string): ServerQueue {
    const queue = this.#queues.get(address) ?? new ServerQueue(address)
    this.#queues.set(address, queue)
    return queue
  }

  /** One reply, from a request that is amended for as long as the server objects to what can be amended. */
  async #complete(
    client: OpenAI,
    role: ServerRole,
    key: string | undefined,
    request: ChatRequest,
    imageUrls: readonly string[],
    signal: AbortSignal,
  ): Promise<CappedReply> {
    const name = `${role.baseUrl} ${role.model}`
    const refusals = this.#refusals.get(name) ?? { parameters: new Set(), highestCap: Number.POSITIVE_INFINITY }
    this.#refusals.set(name, refusals)
    for (let cap = Math.min(request.maxTokens, refusals.highestCap); ; ) {
      const images = refusals.secondImage ? imageUrls.slice(-1) : imageUrls
      const body = requestBody(role, { ...request, maxTokens: cap }, images, refusals.parameters)
      const notes = [...refusals.parameters].map((parameter) => `The model refuses ${parameter}, so it was left out.`)
      if (images.length < imageUrls.length) notes.push('The model takes one picture, so the clean one was left out.')
      if (cap < request.maxTokens) notes.push(`The server refuses ${request.maxTokens} tokens, so the cap was ${cap}.`)
      const started = performance.now()
      const replyOf = (said: Completion): CappedReply => ({
        ...said,
        cap,
        notes,
        durationMs: performance.now() - started,
      })
      try {
        return replyOf(readCompletion(await client.chat.completions.create(body, { signal }), key))
      } catch (error) {
        const fault = faultOfClient(error, key)
        const objection = fault.kind === 'request' ? objectionIn(fault.message, body, role) : undefined
        if (objection?.to === 'small cap') return replyOf(NOTHING_SAID)
        if (images.length > 1 && refusesSecondImage(fault.message)) refusals.secondImage = true
        else if (objection?.to === 'parameter') refusals.parameters.add(objection.name)
        else if (objection?.most && objection.most < cap) cap = refusals.highestCap = objection.most
        else if (objection && cap > LOWEST_CAP) cap = Math.ceil(cap / 2)
        else throw fault
      }
    }
  }
}

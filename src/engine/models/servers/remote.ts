import type OpenAI from 'openai'
import type { Dispatcher } from 'undici'
import type { AnswerRules } from '../../../core/answers/read-answer.ts'
import type { ChatReply, ChatRequest } from '../../../core/pipeline/ports.ts'
import { refusalNote } from '../../../core/pipeline/server-facts.ts'
import type { Database } from '../../store/database.ts'
import { readPreference, writePreference } from '../../store/preferences.ts'
import { write } from '../../store/write.ts'
import { outboundAgent } from '../http/outbound.ts'
import { type Completion, readCompletion } from './completion.ts'
import { type AgentRequest, askAgent } from './http-agent.ts'
import { askDetector, type DetectorReply, type DetectorRequest } from './http-detector.ts'
import type { Keys } from './keys.ts'
import { fetchWeights } from './listed-weights.ts'
import { fetchModelList } from './model-list.ts'
import { bearer, faultOfClient, openAiClient } from './openai-client.ts'
import {
  LOWEST_CAP,
  type Negotiable,
  objectionIn,
  refusesSecondImage,
  requestBody,
  type ServerRole,
} from './parameters.ts'
import { type Caller, type CallLimits, ServerQueue, type Stop } from './server-queue.ts'
import { isCut, mayLackImage, withTokenCounts } from './token-counts.ts'
import type { Habits } from './whole-reply.ts'
import { type CappedReply, wholeReply } from './whole-reply.ts'

const UNCHECKED = 'If it only counts otherwise, set checkTokens to false for this role.'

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

export interface ChatCaller extends Caller {
  /** Whether a server counts an image at all, by server and model. It is kept no longer than the work, since servers get mended. */
  countsImages?: Map<string, Promise<boolean>>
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

  async chat(
    role: ServerRole,
    request: ChatRequest,
    imageUrls: readonly string[],
    caller: ChatCaller,
  ): Promise<Omit<ChatReply, 'cached'>> {
    const key = await this.#keys.keyFor(role)
    const client = this.#client(role.baseUrl, key)
    const ask = (asked: ChatRequest, images: readonly string[]): Promise<CappedReply> =>
      this.#queue(role.baseUrl).send(role, caller, (signal) => this.#complete(client, role, key, asked, images, signal))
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
      ask: (maxTokens, prompt) =>
        prompt ? ask({ ...wordsOf(request), prompt, maxTokens }, []) : ask({ ...request, maxTokens }, imageUrls),
    })
    if (!reply)
      throw new Error(
        `The reply of ${role.model} was cut off by its token limit, even when that was raised. It may think at length, or the server's context may be short.`,
      )
    const { truncated, model, cap, isCounted, ...rest } = reply
    const counted = isCounted && role.checkTokens !== false ? rest.promptTokens : null
    if (isCut(request, counted))
      throw new Error(
        `${role.baseUrl} has cut the prompt: it counted ${counted} tokens for ${request.prompt.length} characters. Raise its context length (Ollama's num_ctx). ${UNCHECKED}`,
      )
    if (imageUrls.length > 0 && mayLackImage(request, counted)) {
      const { countsImages = new Map<string, Promise<boolean>>() } = caller
      const name = `${role.baseUrl} ${role.model}`
      const askWithoutImage = async (): Promise<boolean> =>
        Number((await ask({ ...wordsOf(request), maxTokens: LOWEST_CAP }, [])).promptTokens) < Number(counted)
      const verdict = countsImages.get(name) ?? askWithoutImage()
      countsImages.set(name, verdict)
      verdict.catch(() => countsImages.delete(name))
      if (!(await verdict))
        throw new Error(
          `${role.baseUrl} has dropped the image: it counted ${counted} tokens, which is what the words alone take. Choose a model that sees images (llama.cpp needs --mmproj). ${UNCHECKED}`,
        )
    }
    return { ...rest, model: model ?? role.model }
  }

  detect(url: string, request: DetectorRequest, limits: CallLimits, caller: Caller): Promise<DetectorReply> {
    const agent = this.#agent
    return this.#queue(url).send(limits, caller, (signal) => askDetector(url, request, agent, signal))
  }

  askAgent(
    url: string,
    request: AgentRequest,
    limits: CallLimits & AnswerRules,
    caller: Caller,
  ): ReturnType<typeof askAgent> {
    const dispatcher = this.#agent
    return this.#queue(url).send(limits, caller, (signal) => askAgent(url, request, limits, dispatcher, signal))
  }

  /** It does not queue behind a run's calls. */
  async listModels(baseUrl: string, limits: CallLimits, stop: Stop): Promise<string[]> {
    const [key, agent] = [await this.#keys.keyFor({ baseUrl }), this.#agent]
    return new ServerQueue(baseUrl).send(limits, { stop }, (signal) => fetchModelList(baseUrl, key, agent, signal))
  }

  /** What the server tells of the weights behind this model. Null when it tells nothing, and undefined when it is down. */
  async weightsOf(role: ServerRole, signal: AbortSignal): Promise<string | null | undefined> {
    return fetchWeights(role, await this.#keys.keyFor(role), this.#agent, signal)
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
      const body = requestBody(role, { ...request, maxTokens: cap }, images, refusals.parameters, key)
      const notes = [...refusals.parameters].map(refusalNote)
      if (images.length < imageUrls.length) notes.push('The model takes one image, so the clean one was left out.')
      if (cap < request.maxTokens) notes.push(`The server refuses ${request.maxTokens} tokens, so the cap was ${cap}.`)
      const started = performance.now()
      const replyOf = (said: Completion): CappedReply =>
        withTokenCounts(
          { ...said, cap, notes, isCounted: Boolean(said.promptTokens), durationMs: performance.now() - started },
          request,
        )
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

function wordsOf({ view, withClean, ...words }: ChatRequest): ChatRequest {
  return words
}

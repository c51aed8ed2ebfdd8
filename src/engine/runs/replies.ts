import type { ReplySource } from '../store/reply-sources.ts'
import { type CallCache, callKey } from './call-cache.ts'

/** A model call before it is made: what decides its reply, and how to get it. */
export interface PlannedCall<Reply> {
  content: unknown
  /** It goes to an address, where what answers may change. */
  isServed?: boolean
  make(): Promise<Omit<Reply, 'cached'>>
  /** Throws for a stored reply that may not be used. */
  admit?(stored: Omit<Reply, 'cached'>): Promise<void>
}

export interface Answered<Reply> {
  reply: Reply & { cached: boolean }
  /** Set where another run paid for it. */
  source?: ReplySource | undefined
}

/**
 * The stored replies that one piece of work may use. An embedded model's serve everyone, since its weights have a hash.
 * A server's belong to their owner, and work that has none keeps them only while it lasts.
 */
export class Replies {
  readonly #cache: CallCache
  readonly #sources: readonly ReplySource[]
  readonly #owner: string | undefined
  readonly #unowned = new Map<string, Promise<unknown>>()

  constructor(cache: CallCache, sources: readonly ReplySource[] = [], owner?: string) {
    this.#cache = cache
    this.#sources = sources
    this.#owner = owner
  }

  stored<Reply>(call: PlannedCall<Reply>, key = callKey(call.content)): Answered<Omit<Reply, 'cached'>> | undefined {
    const own = call.isServed ? this.#owner : ''
    const places = [{ owner: own }, ...(call.isServed ? this.#sources : [])]
    for (const place of places) {
      const reply = place.owner !== undefined && this.#cache.stored<Omit<Reply, 'cached'>>(place.owner + key)
      if (reply) return { reply: { ...reply, cached: true }, source: 'name' in place ? place : undefined }
    }
    return undefined
  }

  async once<Reply>(call: PlannedCall<Reply>): Promise<Answered<Omit<Reply, 'cached'>>> {
    const key = callKey(call.content)
    if (!call.isServed) {
      const reply = await this.#cache.once(key, call.make)
      if (this.#owner !== undefined) await this.#cache.noteUse(this.#owner, key)
      return { reply }
    }
    const stored = this.stored(call, key)
    if (stored) return stored
    if (this.#owner !== undefined) return { reply: await this.#cache.once(this.#owner + key, call.make) }
    const cached = this.#unowned.has(key)
    if (!cached) this.#unowned.set(key, call.make())
    return { reply: { ...((await this.#unowned.get(key)) as Omit<Reply, 'cached'>), cached } }
  }
}

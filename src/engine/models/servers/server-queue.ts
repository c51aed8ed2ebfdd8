import PQueue from 'p-queue'
import { Interruption } from '../../../core/agent/ports.ts'
import { Waits } from '../../jobs/waits.ts'
import { proxyHint } from '../http/outbound.ts'
import { faultOfConnection, ServerFault } from './faults.ts'
import { Outages } from './outages.ts'

/** `paused` stops new calls. `abandoned` follows a little later and drops those in flight, which are paid for. */
export interface Stop {
  paused: AbortSignal
  abandoned: AbortSignal
  waits: Waits
  /** Its calls have failed before, so a gateway's timeout is put down to the request and pauses nothing. */
  isSecondTry?: boolean
}

const GRACE_MS = 5000

export function stopAfter(paused: AbortSignal, waits = new Waits()): Stop {
  const abandon = new AbortController()
  paused.addEventListener('abort', () => setTimeout(() => abandon.abort(), GRACE_MS).unref(), { once: true })
  return { paused, abandoned: abandon.signal, waits }
}

export interface CallLimits {
  model?: string | undefined
  concurrency?: number | undefined
  timeoutSeconds?: number | undefined
  retries?: number | undefined
}

export const DEFAULT_CONCURRENCY = 4
const DEFAULT_TIMEOUT_SECONDS = 600
const DEFAULT_RETRIES = 5
/** A server that asks for a longer wait pauses the run. */
const LONGEST_WAIT_MS = 600_000
/** Unless `retries` is set, a rate limit is waited out for this long: two turns of a limit per minute. */
const RATE_LIMIT_MS = 150_000

/** The calls to one server: how many at once, how long each may take, and when to try again. */
export class ServerQueue {
  readonly #address: string
  readonly #queue = new PQueue()
  /** Halves under a rate limit, and creeps back with each success. */
  #allowed = Number.POSITIVE_INFINITY
  #slowdowns = 0
  #successes = 0
  /** By model, since a gateway may have one up and another down. */
  readonly #outages = new Map<string | undefined, Outages>()

  constructor(address: string) {
    this.#address = address
  }

  async send<Reply>(limits: CallLimits, stop: Stop, exchange: (signal: AbortSignal) => Promise<Reply>): Promise<Reply> {
    const outages = this.#outages.get(limits.model) ?? new Outages()
    this.#outages.set(limits.model, outages)
    const watched = (signal: AbortSignal): Promise<Reply> => outages.watch(exchange, () => exchange(signal))
    let waitedMs = 0
    for (let failures = 0; ; failures++) {
      const successesBefore = this.#successes
      try {
        this.#allow(this.#allowed, limits)
        // Retries go first, so that samples under way finish before new ones start.
        return await this.#queue.add(() => this.#attempt(limits, stop, watched), { priority: failures })
      } catch (error) {
        stop.paused.throwIfAborted()
        if (!(error instanceof ServerFault)) throw error
        // While other calls get through, a rate limit is a matter of turns and no reason to give up.
        const isLimited = error.kind === 'limited'
        if (isLimited && this.#successes > successesBefore) failures = waitedMs = 0
        const hasRetries = failures < (limits.retries ?? DEFAULT_RETRIES)
        const backOff = Math.min(500 * 2 ** failures, 30_000) * (1 - Math.random() / 4)
        // A server that has asked for short waits again and again is not taken at its word.
        const wait = hasRetries ? (error.retryAfterMs ?? backOff) : Math.max(error.retryAfterMs ?? 0, backOff)
        const outlasts = isLimited && limits.retries === undefined && waitedMs < RATE_LIMIT_MS
        const hopeless = error.kind === 'account' || error.kind === 'request' || wait > LONGEST_WAIT_MS
        if (hopeless || !(hasRetries || outlasts))
          throw this.#giveUp(error, outages.blamesRequest(exchange, error, stop.isSecondTry))
        waitedMs += wait
        const cause = isLimited ? 'rate limit' : 'failure'
        await stop.waits.sitOut({ server: this.#address, cause, remainingMs: wait }, stop.paused)
      }
    }
  }

  #giveUp({ kind, message }: ServerFault, isRequestAtFault: boolean): Error {
    const whole = `${this.#address} ${message}.${['down', 'unavailable', 'timed out'].includes(kind) ? proxyHint(this.#address) : ''}`
    return isRequestAtFault
      ? new Error(whole)
      : new Interruption(whole, {
          code: 'server-fault',
          server: this.#address,
          ...(kind === 'timed out' && { timedOut: true }),
        })
  }

  async #attempt<Reply>(
    limits: CallLimits,
    stop: Stop,
    exchange: (signal: AbortSignal) => Promise<Reply>,
  ): Promise<Reply> {
    stop.paused.throwIfAborted()
    const seconds = limits.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS
    const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000))
    const slowdownsBefore = this.#slowdowns
    try {
      const reply = await exchange(AbortSignal.any([deadline, stop.abandoned]))
      this.#successes++
      this.#allow(this.#allowed + 1 / this.#allowed, limits)
      return reply
    } catch (error) {
      if (deadline.aborted) throw new ServerFault('flaky', `gave no reply within ${seconds} s`)
      if (!(error instanceof ServerFault)) throw faultOfConnection(error)
      // One burst of refusals counts once.
      if (error.kind === 'limited' && slowdownsBefore === this.#slowdowns) {
        this.#slowdowns++
        this.#allow(this.#allowed / 2, limits)
      }
      throw error
    }
  }

  #allow(calls: number, { concurrency = DEFAULT_CONCURRENCY }: CallLimits): void {
    // Until a server has pushed back, the config alone decides.
    this.#allowed = Math.max(1, this.#slowdowns === 0 ? concurrency : Math.min(calls, concurrency))
    this.#queue.concurrency = Math.floor(this.#allowed)
  }
}

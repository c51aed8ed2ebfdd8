import PQueue from 'p-queue'
import { Interruption, type TokenCounts } from '../../../core/pipeline/ports.ts'
import type { Wait } from '../../../core/pipeline/wait.ts'
import { Waits } from '../../jobs/waits.ts'
import { proxyHint } from '../http/outbound.ts'
import { faultOfConnection, ServerFault, unanswered } from './faults.ts'
import { Outages } from './outages.ts'

/** `paused` stops new calls. `abandoned` also drops those in flight, which may be billed all the same. */
export interface Stop {
  paused: AbortSignal
  abandoned: AbortSignal
  waits: Waits
  /** Its calls have failed before, so a gateway's timeout is put down to the request and pauses nothing. */
  isSecondTry?: boolean
}

/** For work that keeps no reply, and so has none to wait for. */
export function stopAtOnce(signal = new AbortController().signal, waits = new Waits()): Stop {
  return { paused: signal, abandoned: signal, waits }
}

/** What one request may be billed for. */
export type Charge = (Partial<TokenCounts> & { notes?: string[] }) | 'unknown' | 'nothing'

/** Is awaited before each request, which it may hold back or refuse. What it returns hears how the request ended. */
export type Till = () => Promise<(charge: Charge) => Promise<void>>

/** On whose behalf a call is made. */
export interface Caller {
  stop: Stop
  till?: Till | undefined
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

const causeOf = ({ kind }: ServerFault): Wait['cause'] => (kind === 'limited' ? 'rate limit' : 'failure')

/** The calls to one server: how many at once, how long each may take, and when to try again. */
export class ServerQueue {
  readonly #address: string
  readonly #queue = new PQueue()
  /** Halves under a rate limit, and creeps back with each success. */
  #allowed = Number.POSITIVE_INFINITY
  #slowdowns = 0
  #successes = 0
  /** A server that names a wait means it for every call. */
  #hold: { until: number; cause: Wait['cause'] } | undefined
  /** By model, since a gateway may have one up and another down. */
  readonly #outages = new Map<string | undefined, Outages>()

  constructor(address: string) {
    this.#address = address
  }

  async send<Reply extends object>(
    limits: CallLimits,
    caller: Caller,
    exchange: (signal: AbortSignal) => Promise<Reply>,
  ): Promise<Reply> {
    const { stop } = caller
    const outages = this.#outages.get(limits.model) ?? new Outages()
    this.#outages.set(limits.model, outages)
    const watched = (signal: AbortSignal): Promise<Reply> => outages.watch(exchange, () => exchange(signal))
    let waitedMs = 0
    for (let failures = 0; ; failures++) {
      const successesBefore = this.#successes
      try {
        this.#allow(this.#allowed, limits)
        // Retries go first, so that samples under way finish before new ones start.
        return await this.#queue.add(() => this.#attempt(limits, caller, watched), { priority: failures })
      } catch (error) {
        stop.paused.throwIfAborted()
        if (!(error instanceof ServerFault)) throw error
        // While other calls get through, a rate limit is a matter of turns and no reason to give up.
        const isLimited = error.kind === 'limited'
        if (isLimited && this.#successes > successesBefore) failures = waitedMs = 0
        const hasRetries = failures < (limits.retries ?? DEFAULT_RETRIES)
        const backOff = Math.min(500 * 2 ** failures, 30_000) * (1 - Math.random() / 4)
        // A server that asks for no wait at all would use up the retries in a moment.
        const wait = Math.max(error.retryAfterMs ?? 0, backOff)
        const outlasts = isLimited && limits.retries === undefined && waitedMs < RATE_LIMIT_MS
        const hopeless = error.kind === 'account' || error.kind === 'request' || wait > LONGEST_WAIT_MS
        if (hopeless || !(hasRetries || outlasts))
          throw this.#giveUp(error, outages.blamesRequest(exchange, error, stop.isSecondTry))
        waitedMs += wait
        await stop.waits.sitOut({ server: this.#address, cause: causeOf(error), remainingMs: wait }, stop.paused)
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

  async #attempt<Reply extends object>(
    limits: CallLimits,
    { stop, till }: Caller,
    exchange: (signal: AbortSignal) => Promise<Reply>,
  ): Promise<Reply> {
    await this.#sitOutHold(stop)
    stop.paused.throwIfAborted()
    const settle = await till?.()
    const seconds = limits.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS
    const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000))
    const slowdownsBefore = this.#slowdowns
    const reply = await exchange(AbortSignal.any([deadline, stop.abandoned])).catch(async (error) => {
      const fault = deadline.aborted ? unanswered(`gave no reply within ${seconds} s`) : faultOfConnection(error)
      this.#holdFor(fault)
      // One burst of refusals counts once.
      if (fault.kind === 'limited' && slowdownsBefore === this.#slowdowns) {
        this.#slowdowns++
        this.#allow(this.#allowed / 2, limits)
      }
      await settle?.(stop.abandoned.aborted ? 'unknown' : (fault.billed ?? 'nothing'))
      throw fault
    })
    this.#successes++
    this.#allow(this.#allowed + 1 / this.#allowed, limits)
    await settle?.(reply)
    return reply
  }

  #holdFor(fault: ServerFault): void {
    const { kind, retryAfterMs = 0 } = fault
    const until = performance.now() + retryAfterMs
    const isWaitedOut = retryAfterMs <= LONGEST_WAIT_MS && kind !== 'account' && kind !== 'request'
    if (isWaitedOut && until > (this.#hold?.until ?? 0)) this.#hold = { until, cause: causeOf(fault) }
  }

  async #sitOutHold({ waits, paused }: Pick<Stop, 'waits' | 'paused'>): Promise<void> {
    const hold = this.#hold
    const remainingMs = (hold?.until ?? 0) - performance.now()
    if (!hold || remainingMs <= 0) return
    await waits.sitOut({ server: this.#address, cause: hold.cause, remainingMs }, paused)
    if (this.#hold !== hold) await this.#sitOutHold({ waits, paused })
  }

  #allow(calls: number, { concurrency = DEFAULT_CONCURRENCY }: CallLimits): void {
    // Until a server has pushed back, the config alone decides.
    this.#allowed = Math.max(1, this.#slowdowns === 0 ? concurrency : Math.min(calls, concurrency))
    this.#queue.concurrency = Math.floor(this.#allowed)
  }
}

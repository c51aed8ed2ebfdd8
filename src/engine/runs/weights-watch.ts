import PQueue from 'p-queue'
import type { Config } from '../../core/config/config.ts'
import type { ChatRole } from '../../core/config/settings.ts'
import { Interruption, type Spending } from '../../core/pipeline/ports.ts'
import { factsOf, type ServerFact, subjectOf } from '../../core/pipeline/server-facts.ts'
import type { ServerRole } from '../models/servers/parameters.ts'
import type { RemoteModels } from '../models/servers/remote.ts'

type Listed = string | null | undefined

/** The looks at one model on one server, one at a time. */
interface Looks {
  queue: PQueue
  /** One that has not started yet, which all who ask meanwhile can share. */
  next?: Promise<Listed> | undefined
  first?: Promise<Listed> | undefined
  showsNothing?: boolean
}

/** Keeps the replies of other weights out of one piece of work, as far as servers tell. */
export class WeightsWatch {
  readonly #remote: RemoteModels
  readonly #config: Config
  readonly #signal: AbortSignal
  readonly #looks = new Map<string, Looks>()
  /** What the replies so far came from, by server, model and kind of fact. */
  readonly #known = new Map<string, string>()

  constructor(remote: RemoteModels, config: Config, signal: AbortSignal, facts: readonly ServerFact[] = []) {
    this.#remote = remote
    this.#config = config
    this.#signal = signal
    for (const fact of facts) this.#known.set(subjectOf(fact, this.#config), fact.value)
  }

  /** Before a call or the use of a stored reply: the server must still show the weights that the replies came from. */
  async check(role: ChatRole): Promise<void> {
    const looks = this.#looksAt(role)
    looks.first ??= this.listed(role)
    const value = await looks.first
    if (value) this.#requireSame({ role, kind: 'weights', value })
  }

  /** From a look that starts after this call, so that it holds for a reply that has just come. */
  listed(role: ChatRole): Promise<Listed> {
    const looks = this.#looksAt(role)
    if (looks.showsNothing) return Promise.resolve(null)
    const look = async (): Promise<Listed> => {
      // The caller must have stored this promise first.
      await Promise.resolve()
      looks.next = undefined
      const listed = await this.#remote.weightsOf(this.#config[role] as ServerRole, this.#signal)
      // One failed look does not end the watch on a server that has shown its weights.
      if (listed !== undefined) looks.showsNothing ??= listed === null
      return listed
    }
    looks.next ??= looks.queue.add(look)
    return looks.next
  }

  /** Throws for a reply of other weights than the replies before it. */
  admit(role: ChatRole, reply: Omit<Spending, 'cached'>): void {
    const facts = factsOf({ ...reply, role }).filter(({ kind }) => kind !== 'refused')
    for (const fact of facts) this.#requireSame(fact)
    for (const fact of facts) this.#known.set(subjectOf(fact, this.#config), fact.value)
  }

  #requireSame(fact: ServerFact): void {
    const before = this.#known.get(subjectOf(fact, this.#config)) ?? fact.value
    if (before === fact.value || this.#config.allowMixedWeights) return
    const { baseUrl, model } = this.#config[fact.role]
    throw new Interruption(
      `Other weights answer as ${model} at ${baseUrl}: some replies are from ${before}, and the next would be from ${fact.value}.`,
      { code: 'weights-changed' },
    )
  }

  #nameOf(role: ChatRole): string {
    return `${this.#config[role].baseUrl} ${this.#config[role].model}`
  }

  #looksAt(role: ChatRole): Looks {
    const looks = this.#looks.get(this.#nameOf(role)) ?? { queue: new PQueue({ concurrency: 1 }) }
    this.#looks.set(this.#nameOf(role), looks)
    return looks
  }
}

import type { Config } from '../../core/config/config.ts'
import type { Spending } from '../../core/pipeline/ports.ts'
import type { ServerFact } from '../../core/pipeline/server-facts.ts'
import type { Call } from '../../core/pipeline/trace.ts'
import type { ChatCaller } from '../models/servers/remote.ts'
import type { Stop, Till } from '../models/servers/server-queue.ts'
import type { ReplySource } from '../store/reply-sources.ts'
import { type Answered, Replies } from './replies.ts'
import type { Services } from './services.ts'
import { WeightsWatch } from './weights-watch.ts'

/** One run, or one image grounded by itself. */
export interface Session extends Pick<ChatCaller, 'stop' | 'countsImages'> {
  services: Services
  config: Config
  replies: Replies
  weights: WeightsWatch
  /** Hears of every request to a server, whatever becomes of its reply. */
  tillOf?(role: Call['role']): Till
  /** Hears of every reply that is used. */
  meter?(role: Call['role'], answered: Answered<Spending>, isServed: boolean): Promise<void>
}

interface Past {
  sources?: readonly ReplySource[]
  owner?: string
  facts?: readonly ServerFact[]
}

export function openSession(services: Services, config: Config, stop: Stop, past: Past = {}): Session {
  return {
    services,
    config,
    stop,
    countsImages: new Map(),
    replies: new Replies(services.cache, past.sources, past.owner),
    weights: new WeightsWatch(services.remote, config, stop.abandoned, past.facts),
  }
}

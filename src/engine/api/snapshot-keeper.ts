import { messageOf } from '../../core/errors.ts'
import type { Services } from '../runs/services.ts'
import { isSnapshotDue } from '../store/snapshots.ts'
import { WorkerProcess } from '../workers/worker-process.ts'
import type { Work } from './job.worker.ts'

const LOOK_MS = 1000
const RETRY_MS = 60_000

/** Takes snapshots as they fall due, in a worker, for a host that stays open. */
export class SnapshotKeeper {
  /** Why the last one could not be taken. */
  failure: string | null = null
  readonly #services: Pick<Services, 'db' | 'workspace'>
  #timer: NodeJS.Timeout | undefined
  #taking: Promise<void> | undefined
  #retryAt = 0

  constructor(services: Pick<Services, 'db' | 'workspace'>) {
    this.#services = services
  }

  watch(): void {
    this.#timer ??= setInterval(() => void this.#look(), LOOK_MS).unref()
  }

  /** The last edits may belong to a run that no snapshot holds yet. */
  async close(): Promise<void> {
    if (!this.#timer) return
    clearInterval(this.#timer)
    this.#timer = undefined
    await this.#taking
    await this.#look()
  }

  #look(): Promise<void> {
    this.#taking ??= this.#takeIfDue().finally(() => {
      this.#taking = undefined
    })
    return this.#taking
  }

  async #takeIfDue(): Promise<void> {
    if (performance.now() < this.#retryAt) return
    const { db, workspace } = this.#services
    try {
      if (isSnapshotDue(db)) {
        const worker = new WorkerProcess<Work>('job', { workspace })
        await worker.call('takeSnapshot', undefined).finally(() => worker.close())
      }
      this.failure = null
    } catch (error) {
      this.failure = messageOf(error)
      this.#retryAt = performance.now() + RETRY_MS
    }
  }
}

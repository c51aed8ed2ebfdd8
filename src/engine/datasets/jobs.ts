import type { Job } from '../../contract/datasets.ts'
import { messageOf } from '../../core/errors.ts'
import type { OnProgress } from './data-child.ts'

/** The interface's imports and downloads. A success stays listed until the next job, and a failure until dismissed. */
export class Jobs {
  readonly #entries = new Map<number, { job: Job; controller: AbortController }>()
  #nextId = 1

  start(title: string, work: (report: OnProgress, signal: AbortSignal) => Promise<Job['result']>): { jobId: number } {
    for (const { id, result } of this.list()) if (result) this.#entries.delete(id)
    const job: Job = { id: this.#nextId++, title, progress: null, result: null, error: null }
    const controller = new AbortController()
    this.#entries.set(job.id, { job, controller })
    work((progress) => Object.assign(job, { progress }), controller.signal).then(
      (result) => Object.assign(job, { result }),
      (error) => Object.assign(job, { error: messageOf(error) }),
    )
    return { jobId: job.id }
  }

  list(): Job[] {
    return [...this.#entries.values()].map(({ job }) => job)
  }

  dismiss(id: number): void {
    this.#entries.get(id)?.controller.abort()
    this.#entries.delete(id)
  }

  stop(): void {
    for (const id of this.#entries.keys()) this.dismiss(id)
  }
}

import { addAbortListener, EventEmitter } from 'node:events'
import type { Job, JobKind, OnProgress } from '../../contract/jobs.ts'
import { failureOf, messageOf } from '../../core/errors.ts'
import { closing, Interruption } from '../../core/pipeline/ports.ts'
import { Waits } from './waits.ts'

/** One Ctrl-C can come several times within this, since a terminal signals every process and launchers pass it on. */
export const ECHO_MS = 100

export interface Stopping {
  /** Without waiting for calls in flight. */
  now?: boolean | undefined
}

/** What a job's work is given. */
export interface JobControl {
  /** Its reason is an `Interruption`, so that whoever shares a model call with this job takes the call over. */
  signal: AbortSignal
  /** Follows `signal` when the job may not even wait for its calls in flight. */
  abandoned: AbortSignal
  /** Ends the job from inside. */
  interrupt(reason: Interruption, options?: Stopping): void
  report: OnProgress
  waits: Waits
}

export interface JobSpec extends Pick<Job, 'kind' | 'title'> {
  subject?: string | number
  /** Cancels the job, as a request does that is given up. */
  signal?: AbortSignal | undefined
}

export interface StartedJob<Result = unknown> {
  id: number
  /** It need not be awaited. */
  ended: Promise<Result>
  state(): Job<Result>
  /** Resolves once it has stopped. */
  cancel(options?: Stopping): Promise<void>
}

const STAYS_LISTED: readonly JobKind[] = ['import', 'download', 'tags', 'embed', 'probe', 'masks']

/** All long work of this process. */
export class Jobs extends EventEmitter<{ start: [Job]; end: [Job] }> {
  readonly #started = new Map<number, StartedJob>()
  readonly #cancelling = new WeakSet<StartedJob>()
  #nextId = 1
  #isClosed = false

  /** A success stays listed until the next job of its kind, and a failure until it is dismissed or tried again. */
  start<Result>(
    { kind, title, subject, signal }: JobSpec,
    work: (job: JobControl) => Promise<Result>,
  ): StartedJob<Result> {
    if (this.#isClosed) throw closing()
    for (const other of this.list(kind)) {
      if (other.status === 'done' || (other.status === 'failed' && other.subject === subject))
        this.#started.delete(other.id)
    }
    const id = this.#nextId++
    const job: Job<Result> = {
      id,
      kind,
      title,
      subject: subject ?? null,
      status: 'running',
      progress: null,
      result: null,
      error: null,
      problem: null,
    }
    const [stop, abandon, waits] = [new AbortController(), new AbortController(), new Waits()]
    const state = (): Job<Result> => ({ ...job, progress: job.progress && { ...job.progress, wait: waits.longest } })
    const control: JobControl = {
      signal: stop.signal,
      abandoned: abandon.signal,
      interrupt(reason, { now } = {}) {
        stop.abort(reason)
        if (now) abandon.abort(reason)
      },
      report: (progress) => void Object.assign(job, { progress }),
      waits,
    }
    const askToStop = (options?: Stopping): void =>
      control.interrupt(new Interruption('Stopped.', { code: 'stopped' }), options)
    const listener = signal && addAbortListener(signal, () => askToStop())
    const finish = (outcome: Partial<Job<Result>>): void => {
      Object.assign(job, outcome)
      listener?.[Symbol.dispose]()
      if (stop.signal.aborted || !STAYS_LISTED.includes(kind)) this.#started.delete(id)
      this.emit('end', state())
    }
    const ended = Promise.resolve(control).then(work)
    const settled = ended.then(
      (result) => finish({ status: 'done', result: result ?? null }),
      (error) => finish({ status: 'failed', error: messageOf(error), problem: failureOf(error).problem }),
    )
    const cancel = async (options?: Stopping): Promise<void> => {
      askToStop(options)
      await settled
      this.#started.delete(id)
    }
    const started = { id, ended, state, cancel }
    this.#started.set(id, started)
    this.emit('start', state())
    return started
  }

  list(kind?: JobKind): Job[] {
    return [...this.#started.values()].map(({ state }) => state()).filter((job) => !kind || job.kind === kind)
  }

  get(id: number): StartedJob | undefined {
    return this.#started.get(id)
  }

  find(kind: JobKind, subject: string | number): StartedJob | undefined {
    return this.#started.get(this.list(kind).find((job) => job.subject === subject)?.id ?? 0)
  }

  /** Asked a second time, it waits no longer for calls in flight. */
  async cancel(id: number): Promise<void> {
    const job = this.#started.get(id)
    if (!job) return
    const now = this.#cancelling.has(job)
    this.#cancelling.add(job)
    await job.cancel({ now })
  }

  /** Cancels all jobs at once, and refuses those that a request under way would still start. */
  async close(): Promise<void> {
    this.#isClosed = true
    await Promise.all([...this.#started.values()].map(({ cancel }) => cancel({ now: true })))
  }
}

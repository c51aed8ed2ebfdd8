import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants, getPriority, setPriority } from 'node:os'
import { join } from 'node:path'
import envPaths from 'env-paths'
import type { OnProgress } from '../../contract/jobs.ts'
import { InputError, ProblemError } from '../../core/errors.ts'
import { closing } from '../../core/pipeline/ports.ts'
import type { LabelSet } from '../../core/scoring/labels.ts'
import type { WorkerName } from './programs.ts'
import { programOf, stockNode } from './programs.ts'
import type { Answer, Operations, Request } from './serve.ts'
import { fromWire, toWire } from './wire.ts'

/** The child died with this call unanswered. The next call starts a new one. */
export class WorkerCrashError extends Error {
  override name = 'WorkerCrashError'
}

interface Waiter {
  resolve(value: never): void
  reject(error: Error): void
  report: OnProgress | undefined
}

const BELOW_NORMAL = constants.priority.PRIORITY_BELOW_NORMAL
const NODE_FLAGS = ['--experimental-strip-types', '--no-warnings']
/** A small young generation saves each worker tens of megabytes. A job makes much garbage, which must not pile up. */
const heapFlagsOf = (name: WorkerName): string[] =>
  name === 'job' ? ['--max-semi-space-size=16', '--heap-growing-percent=100'] : ['--max-semi-space-size=4']

/** Node keeps compiled code here, which shortens every later start of a worker. */
const COMPILED = join(envPaths('groundscope', { suffix: '' }).cache, 'compiled')

interface WorkerOptions {
  /** For one that serves with `serveWorkspace`. */
  workspace?: string
  labels?: LabelSet
  environment?(): NodeJS.ProcessEnv
  /** Other processes get the CPU first. */
  givesWay?: boolean
}

/** Calls the operations that `NAME.worker.ts` serves. It starts on the first call, and again after a crash. */
export class WorkerProcess<Served extends Operations> {
  readonly #name: WorkerName
  readonly #options: WorkerOptions
  readonly #waiters = new Map<number, Waiter>()
  /** Also those that were stopped, until they have let go of their files. */
  readonly #living = new Set<Promise<unknown>>()
  #process: ChildProcess | undefined
  #nextId = 0
  #isClosed = false

  constructor(name: WorkerName, options: WorkerOptions = {}) {
    this.#name = name
    this.#options = options
  }

  /** The signal stops the whole worker, since its work cannot be interrupted. */
  call<Name extends keyof Served & string>(
    operation: Name,
    input: Parameters<Served[Name]>[0],
    { report, signal }: { report?: OnProgress; signal?: AbortSignal | undefined } = {},
  ): Promise<Awaited<ReturnType<Served[Name]>>> {
    if (signal?.aborted) return Promise.reject(signal.reason)
    if (this.#isClosed) return Promise.reject(closing())
    const child = this.start()
    const request: Request = { id: this.#nextId++, operation, input }
    const { promise, resolve, reject } = Promise.withResolvers<Awaited<ReturnType<Served[Name]>>>()
    this.#waiters.set(request.id, { resolve, reject, report })
    child.send(toWire(request))
    const abort = (): void => {
      reject(signal?.reason)
      this.stop()
    }
    signal?.addEventListener('abort', abort)
    return promise.finally(() => signal?.removeEventListener('abort', abort))
  }

  /** Ahead of the first call, which then need not wait for it. */
  start(): ChildProcess {
    this.#process ??= this.#spawn()
    return this.#process
  }

  /** Stops the child at once, since an inference cannot be interrupted. Calls in flight fail. */
  stop(): void {
    if (this.#process) this.#lose(this.#process, 'was stopped')
  }

  /** For good: a caller that tried again would start a child that nobody stops, and the program could not end. */
  async close(): Promise<void> {
    this.#isClosed = true
    this.stop()
    await Promise.all(this.#living)
  }

  #spawn(): ChildProcess {
    const { workspace = '', labels = 'source', environment } = this.#options
    const child = spawn(
      stockNode(),
      [...NODE_FLAGS, ...heapFlagsOf(this.#name), programOf(this.#name), workspace, labels],
      {
        env: { NODE_COMPILE_CACHE: COMPILED, ...process.env, ...environment?.(), ORT_DISABLE_TELEMETRY: '1' },
        // Standard output belongs to the command's JSON.
        stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
        // Windows hides a child's console only when it inherits no stream.
        windowsHide: true,
      },
    )
    // Before it starts its threads, which on Linux each keep the priority that they began with.
    if (this.#options.givesWay && child.pid) setPriority(child.pid, Math.max(getPriority(), BELOW_NORMAL))
    const life: Promise<unknown> = Promise.allSettled([once(child, 'exit')]).then(() => this.#living.delete(life))
    this.#living.add(life)
    child.stderr?.on('data', (chunk) => process.stderr.write(chunk))
    child.on('message', (answer: string) => this.#receive(fromWire(answer)))
    child.on('error', (error) => this.#lose(child, `failed (${error.message})`))
    child.on('exit', (code, signal) => this.#lose(child, `died (${signal ?? `exit status ${code}`})`))
    return child
  }

  #receive(answer: Answer): void {
    const waiter = this.#waiters.get(answer.id)
    if (answer.kind === 'progress') {
      waiter?.report?.(answer.value)
      return
    }
    this.#waiters.delete(answer.id)
    if (answer.kind === 'result') waiter?.resolve(answer.value as never)
    else waiter?.reject(new (answer.isInputError ? InputError : ProblemError)(answer.message, answer.problem))
  }

  #lose(child: ChildProcess, how: string): void {
    if (child !== this.#process) return
    this.#process = undefined
    child.kill('SIGKILL')
    for (const waiter of this.#waiters.values()) waiter.reject(new WorkerCrashError(`The ${this.#name} worker ${how}.`))
    this.#waiters.clear()
  }
}

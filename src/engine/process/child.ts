import { type ChildProcess, spawn } from 'node:child_process'
import { InputError } from '../../core/errors.ts'
import { childProgram, stockNode } from '../installation.ts'
import type { Answer, Operations, Request } from './serve-parent.ts'
import { fromWire, toWire } from './wire.ts'

/** The child died with this call unanswered. The next call starts a new one. */
export class ChildCrashError extends Error {
  override name = 'ChildCrashError'
}

interface Waiter {
  resolve(value: never): void
  reject(error: Error): void
  onProgress?: ((progress: never) => void) | undefined
}

/** A small young generation saves each child tens of megabytes. */
const NODE_FLAGS = ['--experimental-strip-types', '--no-warnings', '--max-semi-space-size=4']

type Progress<Operation extends Operations[string]> = Parameters<Operation>[1]

/** Calls the operations that `children/NAME.ts` serves. It starts on the first call, and again after a crash. */
export class Child<Served extends Operations> {
  readonly #name: string
  readonly #environment: () => NodeJS.ProcessEnv
  readonly #waiters = new Map<number, Waiter>()
  #process: ChildProcess | undefined
  #nextId = 0

  constructor(name: string, environment: () => NodeJS.ProcessEnv = () => ({})) {
    this.#name = name
    this.#environment = environment
  }

  call<Name extends keyof Served & string>(
    operation: Name,
    input: Parameters<Served[Name]>[0],
    onProgress?: Progress<Served[Name]>,
  ): Promise<Awaited<ReturnType<Served[Name]>>> {
    this.#process ??= this.#start()
    const request: Request = { id: this.#nextId++, operation, input }
    const child = this.#process
    return new Promise((resolve, reject) => {
      this.#waiters.set(request.id, { resolve, reject, onProgress })
      child.send(toWire(request))
    })
  }

  /** Stops the child at once, since an inference cannot be interrupted. Calls in flight fail. */
  stop(): void {
    if (this.#process) this.#lose(this.#process, 'was stopped')
  }

  #start(): ChildProcess {
    const child = spawn(stockNode(), [...NODE_FLAGS, childProgram(this.#name)], {
      env: { ...process.env, ...this.#environment(), ORT_DISABLE_TELEMETRY: '1' },
      // Standard output belongs to the command's JSON.
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // Windows hides a child's console only when it inherits no stream.
      windowsHide: true,
    })
    child.stderr?.on('data', (chunk) => process.stderr.write(chunk))
    child.on('message', (answer: string) => this.#receive(fromWire(answer)))
    child.on('error', (error) => this.#lose(child, `failed (${error.message})`))
    child.on('exit', (code, signal) => this.#lose(child, `died (${signal ?? `exit status ${code}`})`))
    return child
  }

  #receive(answer: Answer): void {
    const waiter = this.#waiters.get(answer.id)
    if (answer.kind === 'progress') {
      waiter?.onProgress?.(answer.value as never)
      return
    }
    this.#waiters.delete(answer.id)
    if (answer.kind === 'result') waiter?.resolve(answer.value as never)
    else waiter?.reject(answer.isInputError ? new InputError(answer.message) : new Error(answer.message))
  }

  #lose(child: ChildProcess, how: string): void {
    if (child !== this.#process) return
    this.#process = undefined
    child.kill('SIGKILL')
    for (const waiter of this.#waiters.values()) waiter.reject(new ChildCrashError(`The ${this.#name} worker ${how}.`))
    this.#waiters.clear()
  }
}

import { Worker } from 'node:worker_threads'
import type { OnProgress, Progress } from '../../contract/jobs.ts'
import type { Failure } from '../../core/errors.ts'
import { failureOf, InputError } from '../../core/errors.ts'
import { fromWire, toWire } from './wire.ts'

/** Inputs, results and progress cross the process boundary as data: plain values, maps, sets and typed arrays. */
export type Operations = Record<string, (input: never, report: OnProgress) => unknown>

export interface Request {
  id: number
  operation: string
  input: unknown
}

export type Answer =
  | { id: number; kind: 'result'; value: unknown }
  | { id: number; kind: 'progress'; value: Progress }
  | ({ id: number; kind: 'error'; isInputError: boolean } & Failure)

/** An import or an inference holds the main thread, which would hear of the parent's death only afterwards. */
export function dieWithParent(): void {
  const watch = `setInterval(() => process.ppid === ${process.ppid} || process.kill(process.pid, 'SIGKILL'), 200)`
  new Worker(watch, { eval: true, execArgv: [] }).unref()
}

/** The other end of `WorkerProcess`. */
export function serve(operations: Operations | Promise<Operations | Error>): void {
  const send = (answer: Answer): void => void process.send?.(toWire(answer))
  process.on('message', async (message: string) => {
    const { id, operation, input } = fromWire<Request>(message)
    try {
      const served = await operations
      if (served instanceof Error) throw served
      const value = await served[operation]?.(input as never, (value) => send({ id, kind: 'progress', value }))
      send({ id, kind: 'result', value })
    } catch (error) {
      send({ id, kind: 'error', ...failureOf(error), isInputError: error instanceof InputError })
    }
  })
  dieWithParent()
  process.on('disconnect', () => process.exit())
  // Ctrl-C reaches the whole process group; the parent decides when its children stop.
  process.on('SIGINT', () => {})
}

import { InputError, messageOf } from '../../core/errors.ts'

/** Inputs, results and progress cross the process boundary by structured clone. */
export type Operations = Record<string, (input: never, report: (progress: unknown) => void) => unknown>

export interface Request {
  id: number
  operation: string
  input: unknown
}

export type Answer =
  | { id: number; kind: 'result'; value: unknown }
  | { id: number; kind: 'progress'; value: unknown }
  | { id: number; kind: 'error'; message: string; isInputError: boolean }

/** The other end of `Child`. */
export function serveParent(operations: Operations): void {
  const send = (answer: Answer): void => void process.send?.(answer)
  process.on('message', async ({ id, operation, input }: Request) => {
    try {
      const value = await operations[operation]?.(input as never, (value) => send({ id, kind: 'progress', value }))
      send({ id, kind: 'result', value })
    } catch (error) {
      send({ id, kind: 'error', message: messageOf(error), isInputError: error instanceof InputError })
    }
  })
  process.on('disconnect', () => process.exit())
  // Ctrl-C reaches the whole process group; the parent decides when its children stop.
  process.on('SIGINT', () => {})
}

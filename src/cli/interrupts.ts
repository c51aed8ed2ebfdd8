import { ECHO_MS } from '../engine/jobs/jobs.ts'

const SIGNALS = ['SIGINT', 'SIGTERM'] as const

/** Hears of each Ctrl-C, and whether one came before it. Returns the way to stop listening. */
export function onInterrupt(listener: (isRepeated: boolean) => void): () => void {
  let firstAt: number | undefined
  const hear = (): void => {
    if (firstAt !== undefined && performance.now() - firstAt < ECHO_MS) return
    listener(firstAt !== undefined)
    firstAt ??= performance.now()
  }
  for (const signal of SIGNALS) process.on(signal, hear)
  return () => {
    for (const signal of SIGNALS) process.off(signal, hear)
  }
}

export const AWAITING_CALLS = 'Stopping. Calls in flight are awaited and kept; a second Ctrl-C leaves at once.'

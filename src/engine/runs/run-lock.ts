import { join } from 'node:path'
import { InputError } from '../../core/errors.ts'
import { isLocked, takeLock } from '../store/file-lock.ts'
import type { Run } from '../store/runs.ts'

/** Long enough to outlast another process's look at the lock. */
const WAIT_MS = 250

function lockFile(workspace: string, runId: number): string {
  return join(workspace, 'locks', `run-${runId}`)
}

/** Whoever drives a run holds this. Returns the way to release it. */
export function lockRun(workspace: string, { id, name }: Run): Promise<() => void> {
  const deadline = performance.now() + WAIT_MS
  return takeLock(lockFile(workspace, id), () => {
    if (performance.now() > deadline)
      throw new InputError(`"${name}" is already running, here or in another Groundscope. Pause it first.`)
  })
}

export function isRunning(workspace: string, runId: number): boolean {
  return isLocked(lockFile(workspace, runId))
}

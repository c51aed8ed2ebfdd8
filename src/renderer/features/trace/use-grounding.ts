import { type UseMutationResult, useMutation } from '@tanstack/react-query'
import { useCallback, useEffect, useRef } from 'react'
import type { ImageId } from '../../../contract/traces.ts'
import type { Settings } from '../../../core/config/settings.ts'
import type { Box } from '../../../core/geometry/box.ts'
import type { Given } from '../../../core/pipeline/ports.ts'
import type { Trace } from '../../../core/pipeline/trace.ts'
import { api } from '../../api.ts'

export interface Task {
  image: ImageId
  query: string
  settings: Settings
  given?: Given
  truth?: Box[] | null
  from?: { runId: number; sampleId: number } | undefined
}

export type Stoppable<Result, Input> = UseMutationResult<Result, Error, Input> & { cancel(): void }
export type Grounding = Stoppable<Trace, Task>

/** One call at a time. Leaving the page stops it, so that no call is paid for unseen. */
export function useStoppable<Result, Input>(
  call: (input: Input, options: { signal: AbortSignal }) => Promise<Result>,
): Stoppable<Result, Input> {
  const running = useRef<AbortController | null>(null)
  const abort = useCallback(() => running.current?.abort(), [])
  useEffect(() => abort, [abort])
  const mutation = useMutation({
    mutationFn(input: Input) {
      abort()
      running.current = new AbortController()
      return call(input, { signal: running.current.signal })
    },
    meta: { showsError: true, keepsQueries: true },
  })
  return {
    ...mutation,
    cancel() {
      abort()
      mutation.reset()
    },
  }
}

/** Grounds an expression outside any run, and keeps nothing. */
export function useGrounding(): Grounding {
  return useStoppable<Trace, Task>(api.traces.ground)
}

import { type UseMutationResult, useMutation } from '@tanstack/react-query'
import { useCallback, useEffect, useRef } from 'react'
import type { PictureId } from '../../../contract/traces.ts'
import type { Given } from '../../../core/agent/ports.ts'
import type { Settings } from '../../../core/agent/settings.ts'
import type { Trace } from '../../../core/agent/trace.ts'
import type { Box } from '../../../core/geometry/box.ts'
import { api } from '../../api.ts'

interface Task {
  picture: PictureId
  query: string
  settings: Settings
  given?: Given
  truth?: Box[] | null
}

export type Grounding = UseMutationResult<Trace, Error, Task> & { cancel(): void }

/** Grounds one query at a time outside any run. Leaving the page stops it, so that no call is paid for unseen. */
export function useGrounding(): Grounding {
  const running = useRef<AbortController | null>(null)
  const abort = useCallback(() => running.current?.abort(), [])
  useEffect(() => abort, [abort])
  const mutation = useMutation({
    mutationFn(task: Task) {
      abort()
      running.current = new AbortController()
      return api.traces.ground(task, { signal: running.current.signal })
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

import type { ReactNode } from 'react'
import { ErrorNotice } from '../../ui/index.ts'
import { RunningJob } from '../jobs/RunningJob.tsx'
import type { Grounding } from './use-grounding.ts'

/** Progress with a way to stop, or why the grounding failed. */
export function GroundingStatus({
  grounding: { isPending, error, cancel },
}: {
  grounding: Pick<Grounding, 'isPending' | 'error' | 'cancel'>
}): ReactNode {
  return isPending ? (
    <RunningJob kind="ground" step="Asking the models…" onStop={cancel} />
  ) : (
    <ErrorNotice error={error} />
  )
}

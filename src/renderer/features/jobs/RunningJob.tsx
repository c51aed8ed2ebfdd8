import { useMutation, useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { JobKind } from '../../../contract/jobs.ts'
import { orpc } from '../../api.ts'
import { Button, JobProgress } from '../../ui/index.ts'

const POLL_MS = 400

interface Props {
  kind: JobKind
  subject?: string
  /** What to show until the job is found. */
  step: string
  /** Of work that is a row of such jobs. A download or a wait of the present one is shown as ever. */
  count?: { done: number; total: number }
  stopLabel?: string
  /** In place of cancelling the job, for a caller that gives up its own request. */
  onStop?(): void
}

/** The latest job of a kind, with a way to stop it. Show it while that work is pending. */
export function RunningJob({ kind, subject, step, count, stopLabel = 'Stop', onStop }: Props): ReactNode {
  const jobs = useQuery(orpc.jobs.list.queryOptions({ refetchInterval: POLL_MS, gcTime: 0 })).data
  const cancel = useMutation(orpc.jobs.cancel.mutationOptions())
  const job = jobs?.findLast(
    (each) => each.kind === kind && each.status === 'running' && (!subject || each.subject === subject),
  )
  const stop = (
    <Button
      size="small"
      isDisabled={!job && !onStop}
      onPress={onStop ?? (() => job && cancel.mutate({ jobId: job.id }))}
    >
      {stopLabel}
    </Button>
  )
  const progress = job?.progress ?? { step, done: 0, total: 1 }
  return (
    <JobProgress progress={count && !progress.download ? { ...progress, step, ...count } : progress} action={stop} />
  )
}

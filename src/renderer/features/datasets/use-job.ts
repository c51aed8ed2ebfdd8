import { type UseQueryResult, useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { useEffect } from 'react'
import type { ImportJob } from '../../../contract/datasets.ts'
import type { Job } from '../../../contract/jobs.ts'
import { api, orpc } from '../../api.ts'

const POLL_MS = 300

const imports = (jobs: Job[]): ImportJob[] => jobs.filter(({ kind }) => kind === 'import') as ImportJob[]

/** The engine's imports, polled while one is going. The rest of the screen is refreshed whenever one ends. */
export function useJobs(): UseQueryResult<ImportJob[]> {
  const client = useQueryClient()
  const jobs = useQuery(
    orpc.jobs.list.queryOptions({
      select: imports,
      refetchInterval: ({ state }) => imports(state.data ?? []).some(({ status }) => status === 'running') && POLL_MS,
    }),
  )
  const ended = jobs.data?.flatMap(({ id, result }) => (result ? [id] : [])).join()
  useEffect(() => void (ended && client.invalidateQueries()), [ended, client])
  return jobs
}

export interface FormJob<Change> {
  /** A change is passed to `begin`, for what the form's state does not hold yet. */
  start(change?: Change): void
  /** Forgets a failure, so that the page does not show it again. */
  dismissFailure(): void
  job: ImportJob | undefined
  isBusy: boolean
  error: unknown
}

/** Starts a job from a form and follows it, so that a failure shows beside the fields that caused it. */
export function useJob<Change>(
  begin: (change?: Change) => Promise<{ jobId: number }>,
  onDone: () => void,
): FormJob<Change> {
  const client = useQueryClient()
  const mutation = useMutation({
    mutationFn: (change: Change | undefined) => begin(change),
    meta: { showsError: true, keepsQueries: true },
    onSuccess: refresh,
  })
  const job = useQuery(orpc.jobs.list.queryOptions({ select: imports })).data?.find(
    ({ id }) => id === mutation.data?.jobId,
  )
  const isDone = Boolean(job?.result)
  useEffect(() => void (isDone && onDone()), [isDone, onDone])

  function refresh(): Promise<void> {
    return client.invalidateQueries({ queryKey: orpc.jobs.list.key() })
  }
  function dismissFailure(): void {
    if (job?.error) api.jobs.cancel({ jobId: job.id }).then(refresh, () => {})
  }
  return {
    start(change) {
      dismissFailure()
      mutation.mutate(change)
    },
    dismissFailure,
    job,
    isBusy: mutation.isPending || job?.status === 'running',
    error: mutation.error ?? (job?.error && { message: job.error, problem: job.problem }),
  }
}

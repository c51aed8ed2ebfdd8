import { useQuery } from '@tanstack/react-query'
import type { Job, JobKind } from '../../../contract/jobs.ts'
import { orpc } from '../../api.ts'

const POLL_MS = 500

/** The latest job of this kind on a dataset, a set or a run, which is followed while it goes. */
export function useJobAbout<Result>(kind: JobKind, subject: number): Job<Result> | undefined {
  const own = (jobs: Job[] = []): Job<Result> | undefined =>
    jobs.findLast((job) => job.kind === kind && job.subject === subject) as Job<Result> | undefined
  const options = orpc.jobs.list.queryOptions({
    refetchInterval: ({ state }) => own(state.data)?.status === 'running' && POLL_MS,
  })
  return own(useQuery(options).data)
}

import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'

const LIVE_MS = 700
/** Another process may start a run at any time. */
const IDLE_MS = 3000

export function useRuns(): UseQueryResult<RunSummary[]> {
  return useQuery(
    orpc.runs.list.queryOptions({
      refetchInterval: ({ state }) => (state.data?.some(({ status }) => status === 'running') ? LIVE_MS : IDLE_MS),
    }),
  )
}

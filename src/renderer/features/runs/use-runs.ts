import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'

const LIVE_MS = 700
/** Another process may start a run at any time. */
const IDLE_MS = 3000

export function useRuns(): UseQueryResult<RunSummary[]> {
  return useQuery(
    orpc.runs.list.queryOptions({
      refetchInterval: ({ state }) =>
        state.data?.some(({ status, probed }) => status === 'running' || probed?.isRunning) ? LIVE_MS : IDLE_MS,
    }),
  )
}

/** For a page that may be showing a probe's run. Its pickers offer only `besides`. */
export const WITH_PROBES = { input: { withProbes: true } }

/** A probe's run is offered only beside another on its dataset. */
export function besides(runs: readonly RunSummary[], shown: readonly RunSummary[]): RunSummary[] {
  return runs.filter(({ probe, datasetId }) => !probe || shown.some((run) => run.datasetId === datasetId))
}

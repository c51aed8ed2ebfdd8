import { type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query'
import { useEffect, useRef } from 'react'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { WITH_PROBES } from '../runs/use-runs.ts'

const POLL_MS = 1500

/** Every run, also those of probes. While one of `runIds` makes progress, or a run made from one, the figures on screen follow it. */
export function useLiveRuns(runIds: readonly number[]): UseQueryResult<RunSummary[]> {
  const queries = useQueryClient()
  const runs = useQuery({ ...orpc.runs.list.queryOptions(WITH_PROBES), refetchInterval: POLL_MS })
  const watched = runs.data?.filter(({ id, parentId }) => runIds.includes(id) || runIds.includes(parentId ?? 0))
  const progress = watched?.map(({ finished, errors, status }) => [finished, errors, status]).join()
  const isLive = watched?.some(({ status }) => status === 'running') ?? false
  const seen = useRef(progress)
  useEffect(() => {
    const hasMoved = seen.current !== undefined && seen.current !== progress
    seen.current = progress
    if (!hasMoved) return
    // A slow query is left to finish, but the last one must start after the run's end. Sweeps and findings wait for that.
    const following = [
      orpc.compare.key(),
      orpc.probes.reports.key(),
      orpc.analysis.report.key(),
      orpc.analysis.breakdown.key(),
    ]
    for (const queryKey of isLive
      ? following
      : [orpc.compare.key(), orpc.analysis.key(), orpc.findings.key(), orpc.probes.key()])
      void queries.invalidateQueries({ queryKey }, { cancelRefetch: !isLive })
  }, [progress, isLive, queries])
  return runs
}

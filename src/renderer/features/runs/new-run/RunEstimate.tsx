import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { Estimate } from '../../../../contract/runs.ts'
import type { Settings } from '../../../../core/agent/settings.ts'
import { tokensOf } from '../../../../core/analysis/usage.ts'
import { api } from '../../../api.ts'
import { explained, formatBytes, formatCompact, plural } from '../../../ui/index.ts'
import { formatCost } from '../run-text.ts'
import { requestOf, type SampleChoice } from './draft.ts'

const TYPING_PAUSE_MS = 300

const roughly = (value: number): number => Number(value.toPrecision(2))

function inWords(estimate: Estimate): string {
  const { calls, cost } = estimate
  if (calls === 0) return 'no new model calls: the cache holds them'
  const tokens = roughly(tokensOf(estimate))
  const price =
    cost === null ? '; cost unknown without prices' : cost > 0 ? `, costing about ${formatCost(roughly(cost))}` : ''
  return `about ${plural(roughly(calls), 'model call')}${tokens > 0 ? ` and ${formatCompact(tokens)} tokens` : ''}${price}`
}

export function RunEstimate({ samples, settings }: { samples: SampleChoice; settings: Settings }): ReactNode {
  const { data, error } = useQuery({
    queryKey: ['run-estimate', samples, settings],
    async queryFn({ signal }): Promise<{ estimate: Estimate; bytes: number }> {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS))
      signal.throwIfAborted()
      const estimate = await api.runs.estimate(await requestOf('', samples, settings))
      return { estimate, bytes: await api.models.toDownload({ settings }) }
    },
    gcTime: 0,
  })
  if (error) return <span className="field-error">{explained(error)}</span>
  if (!data) return <span className="muted">Estimating…</span>
  return (
    <>
      <strong>{plural(data.estimate.samples, 'sample')}</strong>, {inWords(data.estimate)}.
      {data.bytes > 0 && ` It first downloads ${formatBytes(data.bytes)} of weights.`}
    </>
  )
}

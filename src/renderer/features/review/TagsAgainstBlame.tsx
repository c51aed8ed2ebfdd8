import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { tagsAgainstBlameChart } from '../../../charts/tag-charts.ts'
import type { Chart } from '../../../contract/charts.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { LinkButton, Loaded, Panel } from '../../ui/index.ts'
import { ChartView } from '../charts/ChartView.tsx'
import { useTags } from './use-tagging.ts'

export function TagsAgainstBlame({
  runId,
  actionsFor,
}: {
  runId: number
  actionsFor(chart: Chart): ReactNode
}): ReactNode {
  const counts = useQuery(orpc.review.againstBlame.queryOptions({ input: { runId } })).data ?? []
  const chart = tagsAgainstBlameChart(runId, useTags(), counts)
  if (chart.rows.length === 0) return null
  return (
    <Panel title={chart.title} description={chart.description} actions={actionsFor(chart)}>
      <TagsAgainstBlameChart runId={runId} />
    </Panel>
  )
}

export function TagsAgainstBlameChart({ runId }: { runId: number }): ReactNode {
  const query = useQuery(orpc.review.againstBlame.queryOptions({ input: { runId } }))
  const tags = useTags()
  return (
    <Loaded query={query}>
      {(counts) =>
        counts.length > 0 ? (
          <ChartView chart={tagsAgainstBlameChart(runId, tags, counts)} />
        ) : (
          <div className="row">
            <p className="muted grow">Nothing is tagged in this run yet. Open a failure and press a digit to tag it.</p>
            <LinkButton href={routes.browse({ run: runId, verdict: ['wrong'] })}>Review failures</LinkButton>
          </div>
        )
      }
    </Loaded>
  )
}

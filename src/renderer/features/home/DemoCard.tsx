import { useMutation, useQuery } from '@tanstack/react-query'
import { Play } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useLocation } from 'wouter'
import type { RunSummary } from '../../../contract/runs.ts'
import type { Demo } from '../../../contract/system.ts'
import { traitsOf } from '../../../core/methods/traits.ts'
import { DEMO_CONFIGS } from '../../../core/runs/demo.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Button, ErrorNotice, formatBytes, JobProgress, LinkButton, Notice, pauseInWords } from '../../ui/index.ts'
import { DemoImages } from './DemoImages.tsx'

export function DemoCard({ runs }: { runs: readonly RunSummary[] }): ReactNode {
  const [, navigate] = useLocation()
  const [demo, setDemo] = useState<Demo>()
  const start = useMutation(orpc.system.startDemo.mutationOptions({ onSuccess: setDemo, meta: { showsError: true } }))
  const underWay = useQuery(
    orpc.system.demo.queryOptions({ gcTime: 0, refetchInterval: ({ state }) => !!state.data && 700 }),
  )
  const bytes = useQuery(orpc.models.toDownload.queryOptions({ input: { settings: DEMO_CONFIGS } })).data
  if (underWay.data && !demo) setDemo(underWay.data)

  const demoRuns = (demo?.runIds ?? []).flatMap((id) => runs.find((run) => run.id === id) ?? [])
  const grid = routes.browse({ dataset: demo?.datasetId, run: demo?.runIds[0] })
  const comparison = routes.compare(demo?.runIds)
  const isDone = demoRuns.length > 0 && demoRuns.every(({ status }) => status === 'done')
  useEffect(() => {
    if (isDone) navigate(comparison)
  }, [isDone, comparison, navigate])

  const isBusy = start.isPending || !!underWay.data || demoRuns.some(({ status }) => status === 'running')
  const stopped = isBusy || underWay.isFetching ? undefined : demoRuns.find(({ pauseReason }) => pauseReason)
  return (
    <section className="panel demo-card" aria-labelledby="demo-title">
      <div className="stack">
        <h2 id="demo-title">See it work</h2>
        <p className="muted">
          Run both methods on four bundled photographs, with real models on this machine. No key or server is needed
          {bytes ? `; it downloads ${formatBytes(bytes)} of weights once.` : '.'}
        </p>
        {demoRuns.map((run) => (
          <JobProgress key={run.id} progress={run.progress} label={traitsOf(run).title} />
        ))}
        {demoRuns
          .flatMap(({ warnings }) => warnings)
          .map((warning) => (
            <p key={warning} className="muted small">
              {warning}
            </p>
          ))}
        {stopped && <Notice tone="warning">{pauseInWords(stopped)}</Notice>}
        <ErrorNotice error={start.error} />
        <div className="row">
          <Button variant="primary" icon={Play} isPending={isBusy} onPress={() => start.mutate(undefined)}>
            {isBusy ? 'Running the demo…' : stopped ? 'Try again' : 'Run the demo'}
          </Button>
          {demoRuns.some(({ finished }) => finished > 0) && <LinkButton href={grid}>See results so far</LinkButton>}
        </div>
      </div>
      <DemoImages />
    </section>
  )
}

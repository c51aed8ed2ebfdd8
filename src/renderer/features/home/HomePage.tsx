import { useQuery } from '@tanstack/react-query'
import { Database, type LucideIcon, Plug, ScanSearch } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { LinkButton, Loaded, Notice, Page } from '../../ui/index.ts'
import { useRuns } from '../runs/use-runs.ts'
import { DemoCard } from './DemoCard.tsx'
import './home.css'
import { RecentRuns } from './RecentRuns.tsx'

export function HomePage(): ReactNode {
  return (
    <Page title="Home" layout="narrow">
      <Loaded query={useRuns()}>{(runs) => <Home runs={runs} />}</Loaded>
    </Page>
  )
}

function Home({ runs }: { runs: readonly RunSummary[] }): ReactNode {
  // The page keeps its shape while the demo makes the first runs.
  const [hadRuns, setHadRuns] = useState(runs.length > 0)
  const isDemoLive = !!useQuery(orpc.system.demo.queryOptions()).data
  if (!hadRuns && !isDemoLive && runs.some(({ finished }) => finished > 0)) setHadRuns(true)
  const isFirstVisit = !hadRuns || runs.length === 0
  const dataset = useQuery(orpc.datasets.list.queryOptions()).data?.[0]
  return (
    <>
      {isFirstVisit ? (
        <div className="welcome">
          <h2>Find out why grounding fails</h2>
          <p className="muted">
            Groundscope finds the object that a phrase refers to, and keeps every step. Browse the samples, read their
            traces, tag the failures and compare runs.
          </p>
        </div>
      ) : (
        <RecentRuns runs={runs} />
      )}
      {runs.length === 0 && dataset && !isDemoLive && (
        <Notice
          action={
            <LinkButton size="small" href={routes.newRun({ dataset: dataset.id })}>
              New run
            </LinkButton>
          }
        >
          {dataset.name} is ready for its first run.
        </Notice>
      )}
      <DemoCard runs={runs} isFirstVisit={isFirstVisit} />
      <div className="ways-in">
        <WayIn icon={ScanSearch} href={routes.ground()} title="Ground your own picture">
          Drop one on this window, type a phrase and read the trace.
        </WayIn>
        <WayIn icon={Database} href={routes.datasets()} title="Add a dataset">
          Fetch RefCOCO, or import annotations and predictions that you have.
        </WayIn>
        <WayIn icon={Plug} href={routes.settings()} title="Connect an LLM">
          The paper's method needs one, hosted or on your own machine.
        </WayIn>
      </div>
    </>
  )
}

function WayIn(props: { icon: LucideIcon; href: string; title: string; children: ReactNode }): ReactNode {
  return (
    <Link href={props.href} className="panel way-in">
      <props.icon aria-hidden />
      <h2>{props.title}</h2>
      <p className="muted">{props.children}</p>
    </Link>
  )
}

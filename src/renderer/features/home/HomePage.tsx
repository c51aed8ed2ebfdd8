import { useQuery } from '@tanstack/react-query'
import { ChartLine, Database, type LucideIcon, Plug, Plus, ScanSearch } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { DEMO_DATASET } from '../../../core/runs/demo.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { LinkButton, Loaded, Page } from '../../ui/index.ts'
import { useRuns } from '../runs/use-runs.ts'
import { DemoCard } from './DemoCard.tsx'
import './home.css'
import { LatestFindings } from './LatestFindings.tsx'
import { UnfinishedWork } from './UnfinishedWork.tsx'

export function HomePage(): ReactNode {
  const [runs, datasets] = [useRuns(), useQuery(orpc.datasets.list.queryOptions())]
  const actions = !!runs.data?.length && (
    <>
      <LinkButton href={routes.runs()}>All runs</LinkButton>
      <LinkButton variant="primary" icon={Plus} href={routes.newRun()}>
        New run
      </LinkButton>
    </>
  )
  return (
    <Page title="Home" layout="narrow" actions={actions}>
      <Loaded query={runs}>
        {(all) => <Loaded query={datasets}>{(held) => <Home runs={all} datasets={held} />}</Loaded>}
      </Loaded>
    </Page>
  )
}

function Home({ runs, datasets }: { runs: RunSummary[]; datasets: DatasetSummary[] }): ReactNode {
  const isDemoLive = !!useQuery(orpc.system.demo.queryOptions()).data
  const hasOwnData = datasets.some(({ name }) => name !== DEMO_DATASET)
  // The welcome stays while the demo makes the first runs, and until it has led on to their comparison.
  const [wasEmpty] = useState(runs.every(({ status }) => status !== 'done'))
  const isWelcome = !hasOwnData && (wasEmpty || isDemoLive)
  return (
    <>
      {isWelcome ? (
        <>
          <div className="welcome">
            <h2>Find out why grounding fails</h2>
            <p className="muted">
              Groundscope finds the object that a phrase refers to, and keeps every step. Browse the samples, read their
              traces, tag the failures and compare runs.
            </p>
          </div>
          <DemoCard runs={runs} />
        </>
      ) : (
        <>
          <LatestFindings runs={runs} datasets={datasets} />
          <UnfinishedWork runs={runs} datasets={datasets} />
        </>
      )}
      <div className="ways-in">
        <WayIn icon={ScanSearch} href={routes.ground()} title="Ground your own image">
          Drop one on this window, type a phrase and read the trace.
        </WayIn>
        <WayIn icon={Database} href={routes.datasets()} title="Add a dataset">
          Fetch RefCOCO, or import annotations and predictions that you have.
        </WayIn>
        <WayIn icon={ChartLine} href={routes.importSeries()} title="Follow a training">
          Import a folder of checkpoints' predictions, and see what changed.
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

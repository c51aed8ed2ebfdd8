import { useQuery } from '@tanstack/react-query'
import { ChartColumn, CircleX, GitCompareArrows } from 'lucide-react'
import type { ReactNode } from 'react'
import { Redirect, useLocation, useParams } from 'wouter'
import { hasOwnSteps } from '../../../contract/analysis.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { api, orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { EmptyState, LinkButton, Loaded, Page, Select, usePredictionColour } from '../../ui/index.ts'
import { FindingsPanel } from '../findings/FindingsPanel.tsx'
import { AuditButton } from '../labels/AuditButton.tsx'
import { BothLabelsPanel } from '../labels/BothLabelsPanel.tsx'
import { FigureButton } from '../publish/FigureButton.tsx'
import { TablesButton } from '../publish/TablesButton.tsx'
import { TagsAgainstBlame } from '../review/TagsAgainstBlame.tsx'
import { besidesOracle, CaveatBadges, CaveatNotice } from '../runs/Caveats.tsx'
import { RunExperiments } from '../runs/experiments/RunExperiments.tsx'
import { Lineage } from '../runs/Lineage.tsx'
import { ProbeButton } from '../runs/probe/ProbeButton.tsx'
import { RunSwatch } from '../runs/RunSwatch.tsx'
import { TrialButton } from '../runs/trial/TrialButton.tsx'
import { besides } from '../runs/use-runs.ts'
import { Behaviour } from './Behaviour.tsx'
import { Breakdowns, Misses } from './Breakdowns.tsx'
import { Funnel } from './Funnel.tsx'
import { Headline } from './Headline.tsx'
import { RecallPanel } from './RecallPanel.tsx'
import { UnfinishedRun } from './UnfinishedRun.tsx'
import { useLiveRuns } from './use-live-runs.ts'
import './analyse.css'

export function AnalysePage(): ReactNode {
  const wanted = useParams().runId
  const runs = useLiveRuns([Number(wanted)])
  const run = runs.data?.find(({ id }) => id === Number(wanted))
  if (run && runs.data) return <Analysis key={run.id} run={run} runs={besides(runs.data, [run])} />
  const listed = besides(runs.data ?? [], [])
  const newest = listed.find(({ oracle }) => !oracle) ?? listed[0]
  if (newest && !wanted) return <Redirect to={routes.analyse(newest.id)} replace />
  return (
    <Page title="Analyse">
      <Loaded query={runs}>
        {() => (
          <EmptyState
            icon={ChartColumn}
            title={wanted ? 'There is no such run' : 'There is no run to analyse yet'}
            action={<LinkButton href={routes.runs()}>Go to the runs</LinkButton>}
          >
            Start a run, or import another system's predictions, to see where it succeeds and why it fails.
          </EmptyState>
        )}
      </Loaded>
    </Page>
  )
}

function Analysis({ run, runs }: { run: RunSummary; runs: RunSummary[] }): ReactNode {
  const [, navigate] = useLocation()
  const input = { runId: run.id }
  usePredictionColour(run.id)
  const report = useQuery(orpc.analysis.report.queryOptions({ input }))
  const breakdown = useQuery(orpc.analysis.breakdown.queryOptions({ input }))
  const toolbar = (
    <>
      <RunSwatch runId={run.id} />
      <Select
        label="Run"
        className="analyse-picker"
        hideLabel
        options={runs.map(({ id, name, oracle }) => ({ id, label: name, description: oracle ? 'Oracle' : undefined }))}
        value={run.id}
        onChange={(id) => navigate(routes.analyse(id))}
      />
      <CaveatBadges caveats={report.data?.caveats ?? []} />
    </>
  )
  const actions = (
    <>
      <ProbeButton run={run} />
      <TrialButton runId={run.id} />
      <RunExperiments runId={run.id} size="medium" />
      {!run.oracle && <AuditButton runIds={[run.id]} />}
      <LinkButton icon={GitCompareArrows} href={routes.compare([run.id])}>
        Compare
      </LinkButton>
      <TablesButton title={`Tables of ${run.name}`} load={(format) => api.analysis.tables({ ...input, format })} />
    </>
  )
  return (
    <Page title="Analyse" toolbar={toolbar} actions={actions}>
      <Lineage run={run} />
      <UnfinishedRun run={run} />
      <Loaded query={report}>
        {(figures) =>
          run.failed ? (
            <EmptyState
              icon={CircleX}
              title="Every sample failed"
              action={<LinkButton href={routes.browse({ run: run.id, outcome: ['error'] })}>See why</LinkButton>}
            >
              An error says nothing of the model, so there is nothing to analyse. Mend the cause, then retry the run.
            </EmptyState>
          ) : figures.scored === 0 ? (
            <EmptyState
              icon={ChartColumn}
              title="Nothing is scored yet"
              action={<LinkButton href={routes.browse({ run: run.id })}>Browse the samples</LinkButton>}
            >
              Figures appear when the run has finished a sample that has a ground-truth box.
            </EmptyState>
          ) : (
            <>
              <Headline report={figures} />
              <CaveatNotice texts={[...figures.caveats.map(({ text }) => text), ...besidesOracle(run.warnings)]} />
              <BothLabelsPanel runIds={[run.id]} datasetId={run.datasetId} />
              <FindingsPanel request={input} />
              <div className="columns">
                {/* With no stage or step to blame, the kinds of miss say it all. */}
                {(figures.candidateRecall !== null || hasOwnSteps(figures)) && (
                  <Funnel report={figures} diagnosis={breakdown.data?.diagnosis} runs={runs} />
                )}
                {breakdown.data && <Misses report={figures} breakdown={breakdown.data} />}
                <Behaviour report={figures} />
              </div>
              <Loaded query={breakdown}>{(loaded) => <Breakdowns report={figures} breakdown={loaded} />}</Loaded>
              {figures.candidateRecall !== null && <RecallPanel report={figures} runs={runs} />}
              <TagsAgainstBlame
                runId={run.id}
                actionsFor={(chart) => (
                  <FigureButton
                    name={`${run.name}-tags`}
                    figure={{ ...chart, notes: [`Tagged samples of ${run.name}.`] }}
                  />
                )}
              />
              <p className="muted small">{figures.trainingData.join(' ')}</p>
            </>
          )
        }
      </Loaded>
    </Page>
  )
}

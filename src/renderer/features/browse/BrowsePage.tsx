import { useQuery } from '@tanstack/react-query'
import { ChartColumn, Database, Play, SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { Redirect, useLocation } from 'wouter'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import { type SampleFilter, withoutRun } from '../../../contract/filter.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { routes, useUrlFilter } from '../../routes.ts'
import {
  Badge,
  EmptyState,
  formatCount,
  formatPercent,
  LinkButton,
  Loaded,
  Page,
  plural,
  Select,
  useHeldKeys,
  usePredictionColour,
} from '../../ui/index.ts'
import { ExportMenu } from '../export/ExportMenu.tsx'
import { HIDDEN_RUN, useMe } from '../review/use-reviewer.ts'
import { ProbeButton } from '../runs/probe/ProbeButton.tsx'
import { RunSwatch } from '../runs/RunSwatch.tsx'
import { TrialButton } from '../runs/trial/TrialButton.tsx'
import { WITH_PROBES } from '../runs/use-runs.ts'
import { Browser } from './Browser.tsx'
import { ViewsMenu } from './ViewsMenu.tsx'

const NO_RUN = 0
const POLL_MS = { live: 2000, idle: 10_000 }

export function BrowsePage(): ReactNode {
  const datasets = useQuery(orpc.datasets.list.queryOptions(WITH_PROBES))
  const runs = useQuery(
    orpc.runs.list.queryOptions({
      ...WITH_PROBES,
      refetchInterval: ({ state }) => POLL_MS[state.data?.some(({ status }) => status === 'running') ? 'live' : 'idle'],
    }),
  )
  const { isBlind } = useMe()
  const isFresh = datasets.isFetchedAfterMount && runs.isFetchedAfterMount
  useHeldKeys(datasets.isPending || runs.isPending)
  if (datasets.data && runs.data) {
    const shown = isBlind ? runs.data.map((run) => ({ ...run, name: HIDDEN_RUN })) : runs.data
    // What was just made may be missing from a list that an earlier page loaded.
    return <Chosen datasets={datasets.data} runs={shown} isFresh={isFresh} />
  }
  return (
    <Page title="Browse">
      <Loaded<unknown> query={datasets.data ? runs : datasets}>{() => null}</Loaded>
    </Page>
  )
}

function latestOf(runs: readonly RunSummary[]): RunSummary | undefined {
  return runs.toSorted((a, b) => a.id - b.id).findLast(({ oracle, probe }) => !oracle && !probe)
}

function describeRun({ status, finished, total, accuracy, oracle, chosenBy, failed }: RunSummary): string {
  const progress =
    status === 'done' ? plural(total, 'sample') : `${status}, ${formatCount(finished)} of ${formatCount(total)}`
  const score = failed ? 'Failed' : accuracy !== null && formatPercent(accuracy)
  return [oracle && 'Oracle', chosenBy && 'Chosen samples', score, progress].filter(Boolean).join(' · ')
}

function Chosen(props: { datasets: DatasetSummary[]; runs: RunSummary[]; isFresh: boolean }): ReactNode {
  const { datasets, runs, isFresh } = props
  const filter = useUrlFilter()
  const [, navigate] = useLocation()
  const { isBlind } = useMe()
  const run = runs.find(({ id }) => id === filter.run)
  usePredictionColour(isBlind ? undefined : run?.id)
  const dataset = datasets.find(({ id }) => id === (run?.datasetId ?? filter.dataset))

  if (!dataset || (filter.run && !run)) {
    if (!isFresh) return <Page title="Browse">{null}</Page>
    if (filter.dataset || filter.run || !datasets[0])
      return <Nothing filter={filter} dataset={dataset} runs={runs} hasAny={datasets.length > 0} />
    const latest = latestOf(runs)
    return (
      <Redirect
        replace
        href={routes.browse({ ...filter, dataset: latest?.datasetId ?? datasets[0].id, run: latest?.id })}
      />
    )
  }

  const runsOf = (id: number): RunSummary[] => runs.filter(({ datasetId }) => datasetId === id)
  const chooseRun = (id: number): void => {
    const next = { ...filter, dataset: dataset.id }
    if (id === filter.versus) Object.assign(next, { versus: undefined, cell: undefined })
    navigate(routes.browse(id === NO_RUN ? withoutRun(next) : { ...next, run: id }))
  }
  return (
    <Page
      title="Browse"
      layout="fill"
      toolbar={
        <>
          <Select
            label="Dataset"
            hideLabel
            className="browse-picker"
            options={datasets
              .filter(({ id, isDerived }) => !isDerived || id === dataset.id)
              .map(({ id, name, samples }) => ({
                id,
                label: name,
                description: plural(samples, 'sample'),
              }))}
            value={dataset.id}
            onChange={(id) => navigate(routes.browse({ dataset: id, run: latestOf(runsOf(id))?.id }))}
          />
          {run && !isBlind && <RunSwatch runId={run.id} />}
          <Select
            label="Run"
            isDisabled={isBlind}
            hideLabel
            className="browse-picker"
            options={[
              { id: NO_RUN, label: 'No run', description: 'The labels alone' },
              ...runsOf(dataset.id).map((one) => ({ id: one.id, label: one.name, description: describeRun(one) })),
            ]}
            value={run?.id ?? NO_RUN}
            onChange={chooseRun}
          />
          {run?.oracle && (
            <Badge tone="warning" title="This run saw the ground-truth boxes. It is a diagnosis, not a result.">
              Oracle
            </Badge>
          )}
          {run && run.status !== 'done' && (
            <Badge tone={run.status === 'running' ? 'accent' : 'warning'}>
              {run.status === 'running' ? 'Running' : 'Paused'} {formatPercent(run.finished / run.total, 0)}
            </Badge>
          )}
        </>
      }
      actions={
        <>
          <ViewsMenu filter={filter} datasetId={dataset.id} runs={runs} />
          {!isBlind && (
            <>
              {run?.probe && <ProbeButton run={run} />}
              {run && (
                <LinkButton icon={ChartColumn} href={routes.analyse(run.id)}>
                  Analyse
                </LinkButton>
              )}
              {run?.method ? (
                <TrialButton runId={run.id} filter={filter} />
              ) : (
                <LinkButton
                  icon={Play}
                  variant={runsOf(dataset.id).length > 0 ? 'secondary' : 'primary'}
                  href={routes.newRun({ ...filter, dataset: dataset.id })}
                >
                  New run
                </LinkButton>
              )}
              <ExportMenu datasetId={dataset.id} filter={filter} />
            </>
          )}
        </>
      }
    >
      <Browser key={dataset.id} filter={filter} dataset={dataset} run={run} runs={runsOf(dataset.id)} />
    </Page>
  )
}

function Nothing(props: {
  filter: SampleFilter
  dataset: DatasetSummary | undefined
  runs: RunSummary[]
  hasAny: boolean
}): ReactNode {
  const { filter, dataset, runs, hasAny } = props
  return (
    <Page title="Browse" actions={dataset && <ViewsMenu filter={filter} datasetId={dataset.id} runs={runs} />}>
      {hasAny ? (
        <EmptyState
          icon={SearchX}
          title={`This ${filter.run ? 'run' : 'dataset'} no longer exists`}
          action={
            <LinkButton href={routes.browse(dataset && withoutRun(filter))}>
              {dataset ? 'Browse without it' : 'Browse the latest'}
            </LinkButton>
          }
        />
      ) : (
        <EmptyState
          icon={Database}
          title="No samples yet"
          action={
            <>
              <LinkButton variant="primary" href={routes.datasets()}>
                Add a dataset
              </LinkButton>
              <LinkButton href={routes.home()}>Try the demo</LinkButton>
            </>
          }
        >
          Import RefCOCO or your own images, and their samples show here.
        </EmptyState>
      )}
    </Page>
  )
}

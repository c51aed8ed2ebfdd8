import { useQuery } from '@tanstack/react-query'
import { Columns2, Database, Play, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLocation, useSearch } from 'wouter'
import { MOST_RUNS } from '../../../contract/compare.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { routes, useUrlFilter } from '../../routes.ts'
import { Button, EmptyState, ErrorNotice, LinkButton, Loaded, Page, SearchField, useShortcuts } from '../../ui/index.ts'
import { PaperTableButton } from '../publish/PaperTableButton.tsx'
import { NewRunDialog } from './new-run/NewRunDialog.tsx'
import { PromptHistoryButton } from './PromptHistory.tsx'
import { RunCard } from './RunCard.tsx'
import { methodInWords } from './run-text.ts'
import './runs.css'
import { useRuns } from './use-runs.ts'

/** Fewer fit on one screen. */
const RUNS_WORTH_A_SEARCH = 5

export function RunsPage(): ReactNode {
  const [, navigate] = useLocation()
  const isAskedForNew = new URLSearchParams(useSearch()).has('new')
  const urlFilter = useUrlFilter()
  const runs = useRuns()
  const datasets = useQuery(orpc.datasets.list.queryOptions()).data
  const demo = useQuery(orpc.system.demo.queryOptions({ refetchInterval: ({ state }) => !!state.data && 1000 })).data
  const [opened, setOpened] = useState<{ from?: RunSummary } | null>(null)
  const [tickedIds, setTickedIds] = useState<number[]>([])
  const [search, setSearch] = useState('')

  const all = runs.data ?? []
  const runOf = (id: number | null): RunSummary | undefined => all.find((run) => run.id === id)
  const datasetName = (run: RunSummary): string | undefined => datasets?.find(({ id }) => id === run.datasetId)?.name
  const ticked = tickedIds.flatMap((id) => runOf(id) ?? [])
  const canCompare = ticked.length >= 2 && ticked.length <= MOST_RUNS
  const compare = (): void => navigate(routes.compare(ticked.map(({ id }) => id)))
  const shown = all.filter((run) =>
    `${run.name} ${methodInWords(run)} ${datasetName(run)}`.toLowerCase().includes(search.trim().toLowerCase()),
  )
  const hasData = (datasets?.length ?? 0) > 0
  const closeForm = (): void => {
    setOpened(null)
    if (isAskedForNew) navigate(routes.runs(), { replace: true })
  }
  useShortcuts('Runs', [
    { keys: 'n', label: 'New run', run: () => setOpened({}), isDisabled: !hasData },
    { keys: 'c', label: 'Compare the ticked runs', run: compare, isDisabled: !canCompare },
  ])

  const newRun = (
    <Button variant="primary" icon={Plus} isDisabled={!hasData} onPress={() => setOpened({})}>
      New run
    </Button>
  )
  const card = (run: RunSummary): ReactNode => (
    <RunCard
      key={run.id}
      run={run}
      datasetName={datasetName(run)}
      isWaiting={run.status === 'paused' && !!demo?.runIds.includes(run.id)}
      isTicked={ticked.includes(run)}
      onTick={(isTicked) => setTickedIds(isTicked ? [...tickedIds, run.id] : tickedIds.filter((id) => id !== run.id))}
      onStartFrom={() => setOpened({ from: run })}
    />
  )
  return (
    <Page
      title="Runs"
      toolbar={
        (all.length >= RUNS_WORTH_A_SEARCH || search) && (
          <SearchField label="Find a run" hideLabel placeholder="Find a run" value={search} onChange={setSearch} />
        )
      }
      actions={
        <>
          {all.length > 1 && !canCompare && (
            <span className="muted small runs-hint">Tick two to six runs to compare</span>
          )}
          {all.length > 1 && (
            <Button icon={Columns2} isDisabled={!canCompare} onPress={compare}>
              {canCompare ? `Compare ${ticked.length} runs` : 'Compare'}
            </Button>
          )}
          {all.length > 0 && <PaperTableButton runIds={ticked.map(({ id }) => id)} />}
          {all.length > 0 && <PromptHistoryButton />}
          {newRun}
        </>
      }
    >
      {runs.data && <ErrorNotice error={runs.error} />}
      <Loaded query={runs}>
        {() => {
          if (shown.length > 0) return <ul className="run-list stack">{shown.map(card)}</ul>
          if (all.length > 0) return <EmptyState title="No run matches">Try part of its name or dataset.</EmptyState>
          return datasets && <NoRuns newRun={hasData && newRun} />
        }}
      </Loaded>
      {(opened || isAskedForNew) && hasData && datasets && runs.data && (
        <NewRunDialog
          datasets={datasets}
          runs={runs.data}
          from={opened?.from}
          filter={isAskedForNew ? urlFilter : {}}
          onClose={closeForm}
        />
      )}
    </Page>
  )
}

function NoRuns({ newRun }: { newRun: ReactNode }): ReactNode {
  const toData = (
    <>
      <LinkButton variant="primary" icon={Database} href={routes.datasets()}>
        Add a dataset
      </LinkButton>
      <LinkButton href={routes.home()}>Try the demo</LinkButton>
    </>
  )
  return (
    <EmptyState icon={Play} title="No runs yet" action={newRun || toData}>
      A run grounds the samples of a dataset with one method, and keeps a trace of each.
    </EmptyState>
  )
}

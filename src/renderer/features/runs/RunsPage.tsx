import { useQuery } from '@tanstack/react-query'
import { Columns2, Database, FolderInput, Play, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLocation, useSearch } from 'wouter'
import { MOST_RUNS } from '../../../contract/compare.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { routes, useUrlFilter } from '../../routes.ts'
import { Button, EmptyState, ErrorNotice, LinkButton, Loaded, Page, SearchField, useShortcuts } from '../../ui/index.ts'
import { ImportSeriesDialog } from '../datasets/ImportSeriesDialog.tsx'
import { PaperTableButton } from '../publish/PaperTableButton.tsx'
import { entriesOf, matches } from './list/entries.ts'
import { RunsTable } from './list/RunsTable.tsx'
import { NewRunDialog } from './new-run/NewRunDialog.tsx'
import { PromptHistoryButton } from './PromptHistory.tsx'
import './runs.css'
import { useRuns } from './use-runs.ts'

export function RunsPage(): ReactNode {
  const [, navigate] = useLocation()
  const asked = new URLSearchParams(useSearch())
  const isAskedForNew = asked.has('new')
  const urlFilter = useUrlFilter()
  const runs = useRuns()
  const datasets = useQuery(orpc.datasets.list.queryOptions()).data
  const demo = useQuery(orpc.system.demo.queryOptions({ refetchInterval: ({ state }) => !!state.data && 1000 })).data
  const [opened, setOpened] = useState<{ from?: RunSummary } | null>(null)
  const [tickedIds, setTickedIds] = useState<number[]>([])
  const [search, setSearch] = useState('')

  const all = runs.data ?? []
  const runOf = (id: number | null): RunSummary | undefined => all.find((run) => run.id === id)
  const ticked = tickedIds.flatMap((id) => runOf(id) ?? [])
  const canCompare = ticked.length >= 2 && ticked.length <= MOST_RUNS
  const compare = (): void => navigate(routes.compare(ticked.map(({ id }) => id)))
  const shown = entriesOf(all, datasets).filter((entry) => matches(entry, search))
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
  return (
    <Page
      title="Runs"
      toolbar={
        (all.length > 1 || search) && (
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
          <Button icon={FolderInput} onPress={() => navigate(routes.importSeries(), { replace: true })}>
            Import checkpoints
          </Button>
          {newRun}
        </>
      }
    >
      {runs.data && <ErrorNotice error={runs.error} />}
      <Loaded query={runs}>
        {() => {
          if (shown.length > 0)
            return (
              <RunsTable
                entries={shown}
                demoIds={demo?.runIds ?? []}
                tickedIds={tickedIds}
                onTick={setTickedIds}
                onStartFrom={(from) => setOpened({ from })}
              />
            )
          if (all.length > 0) return <EmptyState title="No run matches">Try part of its name or dataset.</EmptyState>
          return datasets && <NoRuns newRun={hasData && newRun} />
        }}
      </Loaded>
      {asked.has('checkpoints') && <ImportSeriesDialog onClose={() => navigate(routes.runs(), { replace: true })} />}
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

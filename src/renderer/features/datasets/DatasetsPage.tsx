import { useQuery } from '@tanstack/react-query'
import { CloudDownload, Database, Inbox, PencilLine, Plus, ScrollText } from 'lucide-react'
import { type ReactNode, useCallback, useState } from 'react'
import { useLocation } from 'wouter'
import { useSearch } from 'wouter/use-browser-location'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Button, EmptyState, LinkButton, Loaded, Page } from '../../ui/index.ts'
import { DeleteDialog } from '../trash/DeleteDialog.tsx'
import { ConflictsDialog } from './ConflictsDialog.tsx'
import { DatasetCard, type DatasetTask } from './DatasetCard.tsx'
import { FetchDialog } from './FetchDialog.tsx'
import { ImportDatasetDialog } from './ImportDatasetDialog.tsx'
import { ImportErrataDialog } from './ImportErrataDialog.tsx'
import { ImportSeriesDialog } from './ImportSeriesDialog.tsx'
import { JobCard } from './JobCard.tsx'
import { LinkImagesDialog } from './LinkImagesDialog.tsx'
import { PredictionsDialog } from './PredictionsDialog.tsx'
import { SavedMappings } from './SavedMappings.tsx'
import { SharedRunDialog } from './SharedRunDialog.tsx'
import { useJobs } from './use-job.ts'
import './datasets.css'

type Task =
  | { kind: 'import' | 'fetch' | 'shared' }
  | { kind: DatasetTask; dataset: DatasetSummary }
  | { kind: 'log'; paths?: string[]; images?: string | undefined }

export function DatasetsPage(): ReactNode {
  const datasets = useQuery(orpc.datasets.list.queryOptions())
  const jobs = useJobs().data ?? []
  const [chosen, setTask] = useState<Task | null>(null)
  const [, navigate] = useLocation()
  // Files that the desktop app was given.
  const search = useSearch()
  const given = new URLSearchParams(search)
  const [dropped, shared] = [given.getAll('import'), given.get('shared')]
  const onClose = useCallback(() => {
    setTask(null)
    navigate(routes.datasets(), { replace: true })
  }, [navigate])
  const onLog = (paths: string[], images: string | undefined): void => {
    onClose()
    setTask({ kind: 'log', paths, images })
  }
  const task = dropped.length > 0 || shared ? null : chosen
  const names = datasets.data?.map(({ name }) => name) ?? []
  const shown = new Set(datasets.data?.flatMap(({ warnings }) => warnings))

  const ways = (
    <>
      <LinkButton icon={PencilLine} href={routes.annotate()}>
        Annotate your images
      </LinkButton>
      <Button icon={ScrollText} onPress={() => setTask({ kind: 'log' })}>
        Import a model's log
      </Button>
      <Button icon={Inbox} onPress={() => setTask({ kind: 'shared' })}>
        Import a shared run
      </Button>
      <Button icon={CloudDownload} onPress={() => setTask({ kind: 'fetch' })}>
        Get RefCOCO
      </Button>
      <Button icon={Plus} variant="primary" onPress={() => setTask({ kind: 'import' })}>
        Import a dataset
      </Button>
    </>
  )
  return (
    <Page title="Datasets" actions={names.length > 0 && ways}>
      {jobs.toReversed().map((job) => (
        <JobCard key={job.id} job={job} shown={shown} />
      ))}
      <Loaded query={datasets}>
        {(list) =>
          list.length > 0 ? (
            list.map((dataset) => (
              <DatasetCard key={dataset.id} dataset={dataset} open={(kind) => setTask({ kind, dataset })} />
            ))
          ) : (
            <EmptyState icon={Database} title="No datasets yet" action={ways}>
              Download a RefCOCO split, open the annotation files or the model's log that you already have, or write
              expressions for your own images.
            </EmptyState>
          )
        }
      </Loaded>
      <SavedMappings />
      {dropped.length > 0 && (
        <ImportDatasetDialog key={search} names={names} onLog={onLog} initialPaths={dropped} onClose={onClose} />
      )}
      {shared && <SharedRunDialog key={search} initialPath={shared} onClose={onClose} />}
      {task?.kind === 'import' && <ImportDatasetDialog names={names} onLog={onLog} onClose={onClose} />}
      {task?.kind === 'update' && (
        <ImportDatasetDialog names={names} onLog={onLog} initialName={task.dataset.name} onClose={onClose} />
      )}
      {task?.kind === 'fetch' && <FetchDialog onClose={onClose} />}
      {task?.kind === 'shared' && <SharedRunDialog onClose={onClose} />}
      {task?.kind === 'link' && <LinkImagesDialog dataset={task.dataset} onClose={onClose} />}
      {task?.kind === 'predictions' && (
        <PredictionsDialog datasets={datasets.data ?? []} initialDataset={task.dataset.id} onClose={onClose} />
      )}
      {task?.kind === 'log' && (
        <PredictionsDialog
          datasets={datasets.data ?? []}
          initialPaths={task.paths}
          initialImages={task.images}
          onClose={onClose}
        />
      )}
      {task?.kind === 'series' && <ImportSeriesDialog datasetId={task.dataset.id} onClose={onClose} />}
      {task?.kind === 'delete' && (
        <DeleteDialog kind="dataset" id={task.dataset.id} name={task.dataset.name} onClose={onClose} />
      )}
      {task?.kind === 'errata' && <ImportErrataDialog dataset={task.dataset} onClose={onClose} />}
      {task?.kind === 'conflicts' && <ConflictsDialog dataset={task.dataset} onClose={onClose} />}
    </Page>
  )
}

import { useMutation, useQuery } from '@tanstack/react-query'
import { ArrowLeft, ChevronLeft, ChevronRight, LayoutGrid, RefreshCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { useLocation } from 'wouter'
import { orpc } from '../../api.ts'
import { routes, useUrlFilter } from '../../routes.ts'
import {
  formatCount,
  IconButton,
  LinkButton,
  Loaded,
  Notice,
  Page,
  plural,
  useHeldKeys,
  useShortcuts,
  useToast,
} from '../../ui/index.ts'
import { UndoButton } from '../edits/Edits.tsx'
import { ExportMenu } from '../export/ExportMenu.tsx'
import { OpenFolder } from './OpenFolder.tsx'
import { PictureEditor } from './PictureEditor.tsx'
import { PictureStrip } from './PictureStrip.tsx'
import { useSitting } from './use-sitting.ts'
import '../trace/stages/stages.css'
import '../trace/workbench.css'
import './annotate.css'

export function AnnotatePage(): ReactNode {
  const { dataset, image } = useUrlFilter()
  return dataset ? <FolderPage key={dataset} datasetId={dataset} imageId={image} /> : <OpenFolder />
}

function FolderPage({ datasetId, imageId }: { datasetId: number; imageId: number | undefined }): ReactNode {
  const [, navigate] = useLocation()
  const toast = useToast()
  const folder = useQuery(orpc.annotate.folders.queryOptions()).data?.find((one) => one.datasetId === datasetId)
  const dataset = useQuery(orpc.datasets.list.queryOptions()).data?.find(({ id }) => id === datasetId)
  const query = useQuery(orpc.annotate.pictures.queryOptions({ input: { datasetId } }))
  const pictures = query.data ?? []
  const current = Math.max(
    0,
    pictures.findIndex(({ id }) => id === imageId),
  )
  const picture = pictures[current]
  const expressions = pictures.reduce((sum, one) => sum + one.expressions, 0)
  const rescan = useMutation(
    orpc.annotate.openFolder.mutationOptions({
      onSuccess: ({ warnings }) => toast(['The folder was read again.', ...warnings].join(' ')),
    }),
  )

  function go(index: number): void {
    const next = pictures[index]
    if (next) navigate(`${routes.annotate(datasetId)}&image=${next.id}`, { replace: true })
  }

  const { sitting, task } = useSitting(pictures, current, go)
  useHeldKeys(query.isPending, query.isLoadingError)
  useShortcuts('Move', [
    { keys: ['ArrowLeft', 'ArrowUp'], label: 'Previous picture', run: () => go(current - 1) },
    { keys: ['ArrowRight', 'ArrowDown'], label: 'Next picture', run: () => go(current + 1) },
  ])

  const actions = (
    <>
      <IconButton
        icon={ChevronLeft}
        label="Previous picture"
        isDisabled={current === 0}
        onPress={() => go(current - 1)}
      />
      <span className="muted number">
        {formatCount(picture ? current + 1 : 0)} of {formatCount(pictures.length)}
      </span>
      <IconButton
        icon={ChevronRight}
        label="Next picture"
        isDisabled={!pictures[current + 1]}
        onPress={() => go(current + 1)}
      />
      <UndoButton />
      {folder && (
        <IconButton
          icon={RefreshCw}
          label="Read the folder again"
          isPending={rescan.isPending}
          onPress={() => rescan.mutate({ path: folder.path, name: folder.name })}
        />
      )}
      <LinkButton icon={LayoutGrid} href={routes.browse({ dataset: datasetId })}>
        Browse
      </LinkButton>
      <ExportMenu datasetId={datasetId} />
    </>
  )
  return (
    <Page
      layout="fill"
      title={dataset?.name ?? 'Annotate'}
      leading={<IconButton icon={ArrowLeft} label="All folders" onPress={() => navigate(routes.annotate())} />}
      toolbar={<span className="muted">{plural(expressions, 'expression')}</span>}
      actions={actions}
    >
      <Loaded query={query}>
        {() =>
          picture ? (
            <>
              <PictureStrip pictures={pictures} current={current} onChoose={go} />
              <PictureEditor key={picture.id} picture={picture} datasetId={datasetId} task={task} sitting={sitting} />
            </>
          ) : (
            <div className="page-content">
              <Notice tone="warning">This dataset has no pictures, or no longer exists.</Notice>
            </div>
          )
        }
      </Loaded>
    </Page>
  )
}

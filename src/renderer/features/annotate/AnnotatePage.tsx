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
import { ImageEditor } from './ImageEditor.tsx'
import { ImageStrip } from './ImageStrip.tsx'
import { MaskJobs } from './MaskJobs.tsx'
import { OpenFolder } from './OpenFolder.tsx'
import { useEncodingAhead } from './use-masking.ts'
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
  const query = useQuery(orpc.annotate.images.queryOptions({ input: { datasetId } }))
  const images = query.data ?? []
  const current = Math.max(
    0,
    images.findIndex(({ id }) => id === imageId),
  )
  const image = images[current]
  const expressions = images.reduce((sum, one) => sum + one.expressions, 0)
  const rescan = useMutation(
    orpc.annotate.openFolder.mutationOptions({
      onSuccess: ({ warnings }) => toast(['The folder was read again.', ...warnings].join(' ')),
    }),
  )

  function go(index: number): void {
    const next = images[index]
    if (next) navigate(`${routes.annotate(datasetId)}&image=${next.id}`, { replace: true })
  }

  const { sitting, task } = useSitting(images, current, go)
  useEncodingAhead(images.slice(current + 1).flatMap(({ id, isMissing }) => (isMissing ? [] : id)))
  useHeldKeys(query.isPending, query.isLoadingError)
  useShortcuts('Move', [
    { keys: ['ArrowLeft', 'ArrowUp'], label: 'Previous image', run: () => go(current - 1) },
    { keys: ['ArrowRight', 'ArrowDown'], label: 'Next image', run: () => go(current + 1) },
  ])

  const actions = (
    <>
      <IconButton
        icon={ChevronLeft}
        label="Previous image"
        isDisabled={current === 0}
        onPress={() => go(current - 1)}
      />
      <span className="muted number">
        {formatCount(image ? current + 1 : 0)} of {formatCount(images.length)}
      </span>
      <IconButton
        icon={ChevronRight}
        label="Next image"
        isDisabled={!images[current + 1]}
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
      toolbar={
        <>
          <span className="muted">{plural(expressions, 'expression')}</span>
          <MaskJobs datasetId={datasetId} unmasked={images.reduce((sum, one) => sum + one.unmasked, 0)} />
        </>
      }
      actions={actions}
    >
      <Loaded query={query}>
        {() =>
          image ? (
            <>
              <ImageStrip images={images} current={current} onChoose={go} />
              <ImageEditor key={image.id} image={image} datasetId={datasetId} task={task} sitting={sitting} />
            </>
          ) : (
            <div className="page-content">
              <Notice tone="warning">This dataset has no images, or no longer exists.</Notice>
            </div>
          )
        }
      </Loaded>
    </Page>
  )
}

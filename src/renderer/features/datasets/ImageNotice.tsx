import { useMutation, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { Image } from '../../../contract/traces.ts'
import { failureOf } from '../../../core/errors.ts'
import type { Size } from '../../../core/geometry/box.ts'
import { orpc } from '../../api.ts'
import { Button, Notice } from '../../ui/index.ts'
import { LinkImagesDialog } from './LinkImagesDialog.tsx'
import { useJobs } from './use-job.ts'
import './datasets.css'

const inWords = ({ width, height }: Size): string => `${width} x ${height}`

interface Props {
  image: Image
  datasetId: number
  /** Its boxes were all made here, so they can be scaled. */
  canScale?: boolean
}

/** Says when an image's file has gone, or is no longer the one that its boxes were made on. */
export function ImageNotice({ image, datasetId, canScale }: Props): ReactNode {
  const { id, size, isMissing } = image
  const file = useQuery(orpc.traces.imageSize.queryOptions({ input: { image: id }, enabled: !isMissing }))
  const scale = useMutation(orpc.annotate.adoptSize.mutationOptions())
  const accept = useMutation(orpc.annotate.acceptFile.mutationOptions())
  const [isLinking, setLinking] = useState(false)
  const isGone = isMissing || failureOf(file.error).problem.code === 'image-missing'
  const isResized = !isGone && size && file.data && inWords(size) !== inWords(file.data)
  const isReplaced = !isGone && !isResized && file.data?.isReplaced
  const actions = (
    <div className="row">
      {isReplaced && (
        <Button size="small" isPending={accept.isPending} onPress={() => accept.mutate({ imageId: Number(id) })}>
          Keep this file
        </Button>
      )}
      {isResized && canScale && (
        <Button size="small" isPending={scale.isPending} onPress={() => scale.mutate({ imageId: Number(id) })}>
          Scale the boxes
        </Button>
      )}
      <Button size="small" onPress={() => setLinking(true)}>
        Link the folder
      </Button>
    </div>
  )
  return (
    <>
      {(isGone || isResized || isReplaced) && (
        <div className="image-notice">
          <Notice tone="warning" action={actions}>
            {isResized && file.data
              ? `This file is ${inWords(file.data)}, but its boxes were made on ${inWords(size)}. It was resized or replaced.`
              : isReplaced
                ? 'This file was replaced. Its boxes, results and tags are for the earlier one.'
                : 'The image is missing. Its folder may have moved.'}
          </Notice>
        </div>
      )}
      {isLinking && <Linking datasetId={datasetId} onClose={() => setLinking(false)} />}
    </>
  )
}

function Linking({ datasetId, onClose }: { datasetId: number; onClose(): void }): ReactNode {
  useJobs()
  const dataset = useQuery(orpc.datasets.list.queryOptions()).data?.find(({ id }) => id === datasetId)
  return dataset && <LinkImagesDialog dataset={dataset} onClose={onClose} />
}

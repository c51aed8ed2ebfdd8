import { type ReactNode, useState } from 'react'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import { api } from '../../api.ts'
import { PathField } from '../../ui/index.ts'
import { JobDialog } from './JobDialog.tsx'

export function LinkImagesDialog({ dataset, onClose }: { dataset: DatasetSummary; onClose(): void }): ReactNode {
  const [images, setImages] = useState('')
  return (
    <JobDialog
      title={`Link the images of ${dataset.name}`}
      verb="Link"
      isReady={images.trim() !== ''}
      begin={() => api.datasets.linkImages({ datasetId: dataset.id, images })}
      onClose={onClose}
    >
      <PathField
        kind="folder"
        label="Image folder"
        description="Its subfolders are searched too, and nothing is copied. RefCOCO's images are in COCO's train2014 or train2017."
        value={images}
        onChange={setImages}
        autoFocus
      />
    </JobDialog>
  )
}

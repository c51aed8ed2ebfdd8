import { type ReactNode, useState } from 'react'
import { api } from '../../api.ts'
import { PathField, TextField } from '../../ui/index.ts'
import { JobDialog } from './JobDialog.tsx'

export function SharedRunDialog({ initialPath = '', onClose }: { initialPath?: string; onClose(): void }): ReactNode {
  const [path, setPath] = useState(initialPath)
  const [images, setImages] = useState('')
  const [name, setName] = useState('')
  const [dataset, setDataset] = useState('')
  const given = (text: string): string | undefined => text.trim() || undefined
  return (
    <JobDialog
      title="Import a shared run"
      verb="Import"
      isReady={path.trim() !== ''}
      begin={() => api.datasets.importRun({ path, images: given(images), name: given(name), dataset: given(dataset) })}
      onClose={onClose}
    >
      <PathField
        kind="file"
        label="Shared file"
        description="A .groundscope file from a colleague's Export menu. Their tags, notes and corrections join yours, and replace none."
        value={path}
        onChange={setPath}
        autoFocus
      />
      <PathField
        kind="folder"
        label="Image folder"
        description="Optional. Not needed if you have the dataset, or if the file includes its images."
        value={images}
        onChange={setImages}
      />
      <div className="row">
        <TextField className="grow" label="Run name" placeholder="As in the file" value={name} onChange={setName} />
        <TextField
          className="grow"
          label="Dataset"
          placeholder="As in the file"
          value={dataset}
          onChange={setDataset}
        />
      </div>
    </JobDialog>
  )
}

import { skipToken, useQuery } from '@tanstack/react-query'
import { Eye, Plus, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { DatasetFormat } from '../../../contract/data-formats.ts'
import { freeDatasetName } from '../../../core/sample.ts'
import { api, orpc } from '../../api.ts'
import { Button, Dialog, ErrorNotice, IconButton, Loading, PathField, Select, TextField } from '../../ui/index.ts'
import { DatasetPreview } from './DatasetPreview.tsx'
import { JobDialog } from './JobDialog.tsx'
import { DATASET_FORMAT_LABELS, nameFromPath, optionsOf } from './labels.ts'

const FORMATS = optionsOf({ auto: 'Recognise it', ...DATASET_FORMAT_LABELS })

interface Props {
  /** Those of the datasets that exist. */
  names: readonly string[]
  /** Of a dataset to update. */
  initialName?: string | undefined
  /** Previewed at once. */
  initialPaths?: string[]
  onClose(): void
}

/** Two steps: say where the files are, then see what they hold before anything is saved. */
export function ImportDatasetDialog({ names, initialName, initialPaths, onClose }: Props): ReactNode {
  const [paths, setPaths] = useState(initialPaths ?? [''])
  const [images, setImages] = useState('')
  const [format, setFormat] = useState<DatasetFormat | 'auto'>('auto')
  const [typedName, setName] = useState(initialName)
  const [isPreviewed, setPreviewed] = useState(initialPaths !== undefined)
  const source = {
    paths: paths.map((path) => path.trim()).filter(Boolean),
    images: images.trim() || undefined,
    format: format === 'auto' ? undefined : format,
  }
  const name = typedName ?? freeDatasetName(nameFromPath(source.paths[0] ?? ''), names)
  const preview = useQuery(
    orpc.datasets.preview.queryOptions({ input: isPreviewed ? source : skipToken, staleTime: 'static', gcTime: 0 }),
  )

  if (isPreviewed && preview.data) {
    return (
      <JobDialog
        title="Import a dataset"
        verb="Import"
        size="large"
        isReady={name.trim() !== ''}
        begin={(change?: { name?: string; replace?: boolean }) => api.datasets.import({ ...source, name, ...change })}
        remedy={(problem, retry) =>
          problem.code === 'samples-in-use' && (
            <div className="row">
              <Button onPress={() => retry({ name: problem.freeName })}>Import as “{problem.freeName}”</Button>
              <Button variant="danger" onPress={() => retry({ replace: true })}>
                Change those samples
              </Button>
            </div>
          )
        }
        onClose={onClose}
      >
        <DatasetPreview preview={preview.data} />
        <div className="row end">
          <TextField className="grow" label="Name" value={name} onChange={setName} autoFocus />
          <Button onPress={() => setPreviewed(false)}>Change the files</Button>
        </div>
        {names.includes(name.trim()) && (
          <p className="muted small">
            This dataset exists, and will be updated by sample id. Its runs, tags and corrections stay.
          </p>
        )}
      </JobDialog>
    )
  }

  const edit =
    <Value,>(set: (value: Value) => void) =>
    (value: Value): void => {
      setPreviewed(false)
      set(value)
    }
  const changePaths = edit(setPaths)
  const actions = (
    <>
      <Button onPress={onClose}>Cancel</Button>
      <Button
        type="submit"
        variant="primary"
        icon={Eye}
        isDisabled={source.paths.length === 0}
        isPending={preview.isFetching}
      >
        Preview
      </Button>
    </>
  )
  return (
    <Dialog
      title="Import a dataset"
      onClose={onClose}
      actions={actions}
      onSubmit={() => (isPreviewed ? void preview.refetch() : setPreviewed(source.paths.length > 0))}
    >
      <p className="muted">
        The original RefCOCO release, gRefCOCO, Hugging Face parquet, the files of MDETR, MiniGPT-4, Qwen-VL, InternVL
        and TransVG, or your own JSONL or CSV with <code>image</code>, <code>expression</code> and a box.
      </p>
      {paths.map((path, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a field's only state is its value
        <div key={index} className="row end">
          <PathField
            className="grow"
            kind="file"
            label={index === 0 ? 'Annotation file or folder' : `File or folder ${index + 1}`}
            value={path}
            onChange={(value) => value !== path && changePaths(paths.with(index, value))}
            autoFocus
          />
          {index === 0 ? (
            <IconButton icon={Plus} label="Add another file" onPress={() => changePaths([...paths, ''])} />
          ) : (
            <IconButton icon={X} label="Remove this file" onPress={() => changePaths(paths.toSpliced(index, 1))} />
          )}
        </div>
      ))}
      <PathField
        kind="folder"
        label="Image folder"
        description="Optional. Images beside the annotations are found without it, and a folder can be linked later."
        value={images}
        onChange={(value) => value !== images && edit(setImages)(value)}
      />
      <Select label="Format" options={FORMATS} value={format} onChange={edit(setFormat)} />
      {preview.isFetching ? <Loading label="Reading the files…" /> : <ErrorNotice error={preview.error} />}
    </Dialog>
  )
}

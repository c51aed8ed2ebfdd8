import { Eye, Plus, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { DatasetFormat } from '../../../contract/data-formats.ts'
import type { BenchmarkRule } from '../../../core/geometry/benchmark-rule.ts'
import { untakenName } from '../../../core/sample.ts'
import { api } from '../../api.ts'
import {
  Button,
  Dialog,
  ErrorNotice,
  IconButton,
  Loading,
  Notice,
  PathField,
  Select,
  TextField,
} from '../../ui/index.ts'
import { DatasetPreview } from './DatasetPreview.tsx'
import { JobDialog } from './JobDialog.tsx'
import { DATASET_FORMAT_LABELS, nameFromPath, optionsOf, RULE_LABELS } from './labels.ts'
import { MappingEditor } from './MappingEditor.tsx'
import { useMappedPreview } from './use-mapping.ts'

const FORMATS = optionsOf({ auto: 'Recognise it', ...DATASET_FORMAT_LABELS })

interface Props {
  /** Those of the datasets that exist. */
  names: readonly string[]
  /** Of a dataset to update. */
  initialName?: string | undefined
  /** Previewed at once. */
  initialPaths?: string[]
  /** For a file that turns out to hold a model's answers. */
  onLog(paths: string[], images: string | undefined): void
  onClose(): void
}

/** Two steps: say where the files are, then see what they hold before anything is saved. */
export function ImportDatasetDialog({ names, initialName, initialPaths, onLog, onClose }: Props): ReactNode {
  const [paths, setPaths] = useState(initialPaths ?? [''])
  const [images, setImages] = useState('')
  const [format, setFormat] = useState<DatasetFormat | 'auto'>('auto')
  const [typedName, setName] = useState(initialName)
  const [isPreviewed, setPreviewed] = useState(initialPaths !== undefined)
  const [rule, setRule] = useState<BenchmarkRule>()
  const source = { paths: paths.map((path) => path.trim()).filter(Boolean), images: images.trim() || undefined }
  const declared = { format: format === 'auto' ? undefined : format }
  const name = typedName ?? untakenName(nameFromPath(source.paths[0] ?? ''), names)
  const {
    preview,
    mapping,
    chosen,
    startMapping,
    retry: previewAgain,
  } = useMappedPreview(
    { kind: 'dataset', path: isPreviewed ? source.paths[0] : undefined },
    [source, declared],
    (choice, signal) => api.datasets.preview({ ...(choice ?? declared), ...source }, { signal }),
  )
  const request = { ...(mapping ? chosen : declared), ...source, ...(rule && { rule }) }

  if (preview.data || mapping) {
    const shown = (
      <div className="preview-place" aria-busy={preview.isFetching}>
        {preview.data && <DatasetPreview preview={preview.data} isMapped={mapping !== undefined} />}
        {!preview.data &&
          (preview.isFetching ? <Loading label="Reading the files…" /> : <ErrorNotice error={preview.error} />)}
      </div>
    )
    return (
      <JobDialog
        title="Import a dataset"
        verb="Import"
        size="large"
        isReady={name.trim() !== '' && preview.data !== undefined && !preview.isFetching}
        begin={(change?: { name?: string; replace?: boolean }) => api.datasets.import({ ...request, name, ...change })}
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
        {mapping && (
          <Notice
            action={
              <Button size="small" onPress={() => onLog(source.paths, source.images)}>
                Import it as a run
              </Button>
            }
          >
            If this file also holds a model's answers, it can become a dataset and a scored run at once.
          </Notice>
        )}
        {mapping ? <MappingEditor mapping={mapping}>{shown}</MappingEditor> : shown}
        <div className="row end">
          <TextField className="grow" label="Name" value={name} onChange={setName} autoFocus={!mapping} />
          <Select
            className="dataset-choice"
            label="Counts as correct"
            options={optionsOf(RULE_LABELS)}
            value={request.rule ?? preview.data?.rule ?? 'iou'}
            onChange={setRule}
          />
          {!mapping && <Button onPress={startMapping}>Choose the fields</Button>}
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
      onSubmit={() => (isPreviewed ? previewAgain() : setPreviewed(source.paths.length > 0))}
    >
      <p className="muted">
        A published benchmark, the export of an annotation tool, or a file of your own: JSON, JSON Lines, CSV, Excel,
        parquet, XML or pickle. If its layout is not known, you will be asked where its fields are.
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

import { type ReactNode, useState } from 'react'
import type { PredictionFormat } from '../../../contract/data-formats.ts'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import { takesMaxPixels } from '../../../core/answers/conventions.ts'
import type { AnswerRules } from '../../../core/answers/read-answer.ts'
import type { BenchmarkRule } from '../../../core/geometry/benchmark-rule.ts'
import type { LabelSet } from '../../../core/scoring/labels.ts'
import { api } from '../../api.ts'
import { Button, ErrorNotice, Loading, PathField, Select, TextField } from '../../ui/index.ts'
import { AnswerFields } from '../settings/AnswerFields.tsx'
import { AskedWords } from './AskedWords.tsx'
import { ConventionFits, Misreading } from './ConventionFits.tsx'
import { JobDialog } from './JobDialog.tsx'
import { nameFromPath, optionsOf, PREDICTION_FORMAT_LABELS, RULE_LABELS } from './labels.ts'
import { MappingEditor } from './MappingEditor.tsx'
import { PredictionPreview } from './PredictionPreview.tsx'
import { useMappedPreview } from './use-mapping.ts'

const FORMATS = optionsOf({ auto: 'Recognise it', ...PREDICTION_FORMAT_LABELS })
const [ANY_SPLIT, OWN_DATASET] = [-1, -1]
/** A path that is still being typed is not read. */
export const WHOLE_NAME = /\.(jsonl?|ndjson|[ct]sv|xlsx|parquet|xml|pkl|pickle|pth|txt|log)$/i

interface Props {
  datasets: readonly DatasetSummary[]
  /** Without one, the log makes its own. */
  initialDataset?: number | undefined
  initialPaths?: string[] | undefined
  initialImages?: string | undefined
  onClose(): void
}

export function PredictionsDialog({
  datasets,
  initialDataset,
  initialPaths,
  initialImages,
  onClose,
}: Props): ReactNode {
  const [paths, setPaths] = useState(initialPaths ?? [''])
  const [images, setImages] = useState(initialImages ?? '')
  const [datasetId, setDatasetId] = useState(initialDataset)
  /** Once it has a `box`, even an undefined one, that overrules the mapping's. */
  const [rules, setRules] = useState<AnswerRules & { rule?: BenchmarkRule; labels?: LabelSet }>({})
  const [typedName, setName] = useState<string>()
  const [format, setFormat] = useState<PredictionFormat | 'auto'>('auto')
  const [split, setSplit] = useState(ANY_SPLIT)
  const dataset = datasets.find(({ id }) => id === datasetId)
  const path = paths.map((one) => one.trim()).filter(Boolean)
  const name = typedName ?? nameFromPath(path[0] ?? '')
  const splits = [
    { id: ANY_SPLIT, label: 'Find it' },
    ...(dataset?.splits ?? []).map((one, id) => ({ id, label: one.name })),
  ]
  const place = { datasetId, images: (!dataset && images.trim()) || undefined }
  const source = { ...place, ...rules, path, split: dataset?.splits[split]?.name }
  const declared = { format: format === 'auto' ? undefined : format }
  const isNamed = path.length > 0 && path.every((one) => WHOLE_NAME.test(one))
  const { preview, mapping, chosen, startMapping } = useMappedPreview(
    { kind: 'predictions', path: isNamed ? path[0] : undefined, ...place },
    [source, declared],
    (choice, signal) => api.datasets.previewPredictions({ ...(choice ?? declared), ...source }, { signal }),
  )
  const request = { ...(mapping ? chosen : declared), ...source }
  const fits = preview.data?.fits ?? []

  const shown = (
    <div className="stack preview-place" aria-busy={preview.isFetching}>
      {preview.data && <PredictionPreview preview={preview.data} isMapped={mapping !== undefined} />}
      {!preview.data &&
        (preview.isFetching ? <Loading label="Reading the file…" /> : <ErrorNotice error={preview.error} />)}
      <AnswerFields
        value={{ box: request.box, boxes: request.boxes, maxPixels: request.maxPixels }}
        undeclared="As the file's fields or its harness say"
        onChange={(changed) => setRules({ ...rules, ...changed })}
      />
      {fits.length > 0 && (
        <ConventionFits
          fits={fits}
          chosen={request.box}
          onChoose={(box) =>
            setRules({ ...rules, box, maxPixels: takesMaxPixels(box) ? request.maxPixels : undefined })
          }
        />
      )}
    </div>
  )
  return (
    <JobDialog
      title={dataset ? `Import predictions for ${dataset.name}` : "Import a model's log"}
      verb="Import"
      size="large"
      isReady={path.length > 0 && name.trim() !== '' && !(mapping && (preview.isFetching || preview.error))}
      begin={(change?: AnswerRules) => {
        setRules({ ...rules, ...change, keepBox: undefined })
        return api.datasets.importPredictions({ ...request, ...change, name })
      }}
      remedy={(problem, retry) => problem.code === 'misread' && <Misreading problem={problem} onSettle={retry} />}
      onClose={onClose}
    >
      {paths.map((one, index) => (
        <PathField
          // biome-ignore lint/suspicious/noArrayIndexKey: fields are only ever added
          key={index}
          kind="file"
          label={index === 0 ? 'Prediction file' : `File ${index + 1}`}
          description={
            index === 0 &&
            !isNamed &&
            "A harness's output or a log of your own, as JSON, JSON Lines, CSV, Excel, parquet, XML or pickle."
          }
          value={one}
          onChange={(typed) => setPaths(paths.with(index, typed))}
          autoFocus={!initialPaths}
        />
      ))}
      <div className="row end">
        <Select
          className="dataset-choice"
          label="Dataset"
          options={[
            {
              id: OWN_DATASET,
              label: 'A new one, from the log',
              description: 'Its rows need an image, an expression and a ground-truth box',
            },
            ...datasets.map(({ id, name: label }) => ({ id, label })),
          ]}
          value={datasetId ?? OWN_DATASET}
          onChange={(id) => {
            setDatasetId(id === OWN_DATASET ? undefined : id)
            setSplit(ANY_SPLIT)
          }}
        />
        {!dataset && (
          <PathField
            className="grow"
            kind="folder"
            label="Image folder"
            placeholder="Beside the log"
            value={images}
            onChange={setImages}
          />
        )}
        <TextField className={dataset ? 'grow' : ''} label="Run name" value={name} onChange={setName} />
      </div>
      {mapping ? <MappingEditor mapping={mapping}>{shown}</MappingEditor> : shown}
      <div className="row end">
        {!mapping && <Select className="grow" label="Format" options={FORMATS} value={format} onChange={setFormat} />}
        <Select
          className="grow"
          label="Counts as correct"
          options={optionsOf(RULE_LABELS)}
          value={request.rule ?? preview.data?.rule ?? 'iou'}
          onChange={(rule) => setRules({ ...rules, rule })}
        />
        {splits.length > 1 && (
          <Select className="grow" label="Split" options={splits} value={split} onChange={setSplit} />
        )}
        {!mapping && isNamed && <Button onPress={startMapping}>Choose the fields</Button>}
        <Button onPress={() => setPaths([...paths, ''])}>Add a file to the run</Button>
      </div>
      {dataset && (
        <AskedWords datasetId={dataset.id} value={rules.labels} onChange={(labels) => setRules({ ...rules, labels })} />
      )}
    </JobDialog>
  )
}

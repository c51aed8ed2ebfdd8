import { type ReactNode, useState } from 'react'
import type { PredictionFormat } from '../../../contract/data-formats.ts'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import { BOX_CONVENTIONS, type BoxConvention } from '../../../core/geometry/box-text.ts'
import { api } from '../../api.ts'
import { PathField, Select, TextField } from '../../ui/index.ts'
import { JobDialog } from './JobDialog.tsx'
import { nameFromPath, optionsOf, PREDICTION_FORMAT_LABELS } from './labels.ts'

const FORMATS = optionsOf({ auto: 'Recognise it', ...PREDICTION_FORMAT_LABELS })
const ORDERS: Record<string, string> = { xyxy: 'x1, y1, x2, y2', xywh: 'x, y, width, height', yxyx: 'y1, x1, y2, x2' }
const CONVENTIONS = [
  { id: 'none' as const, label: 'Use the boxes that the file or its harness gives' },
  ...BOX_CONVENTIONS.map((id) => {
    const [scale, order = ''] = id.split(':')
    return { id, label: `${ORDERS[order]} in ${scale}` }
  }),
]
const ANY_SPLIT = -1

export function PredictionsDialog({ dataset, onClose }: { dataset: DatasetSummary; onClose(): void }): ReactNode {
  const [path, setPath] = useState('')
  const [typedName, setName] = useState<string>()
  const [format, setFormat] = useState<PredictionFormat | 'auto'>('auto')
  const [box, setBox] = useState<BoxConvention | 'none'>('none')
  const [split, setSplit] = useState(ANY_SPLIT)
  const name = typedName ?? nameFromPath(path)
  const splits = [{ id: ANY_SPLIT, label: 'Find it' }, ...dataset.splits.map((one, id) => ({ id, label: one.name }))]
  const request = {
    path,
    name,
    datasetId: dataset.id,
    split: dataset.splits[split]?.name,
    format: format === 'auto' ? undefined : format,
    box: box === 'none' ? undefined : box,
  }
  return (
    <JobDialog
      title={`Import predictions for ${dataset.name}`}
      verb="Import"
      isReady={path.trim() !== '' && name.trim() !== ''}
      begin={() => api.datasets.importPredictions(request)}
      onClose={onClose}
    >
      <PathField
        kind="file"
        label="Prediction file"
        description="The output of lmms-eval, InternVL or VLM-R1, or JSONL with id and either bbox_xyxy or text."
        value={path}
        onChange={setPath}
        autoFocus
      />
      <TextField label="Run name" value={name} onChange={setName} />
      <Select
        label="Box convention"
        description="For boxes inside a model's text. The scale cannot be told from the numbers, so it is never guessed."
        options={CONVENTIONS}
        value={box}
        onChange={setBox}
      />
      <div className="row">
        <Select className="grow" label="Format" options={FORMATS} value={format} onChange={setFormat} />
        {splits.length > 1 && (
          <Select className="grow" label="Split" options={splits} value={split} onChange={setSplit} />
        )}
      </div>
    </JobDialog>
  )
}

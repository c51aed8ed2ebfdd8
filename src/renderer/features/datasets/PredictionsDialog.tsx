import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { BoxChoice, PredictionFormat } from '../../../contract/data-formats.ts'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import type { BoxConvention } from '../../../core/answers/conventions.ts'
import { BOX_CONVENTIONS, CONVENTIONS, FAMILIES, QWEN_MAX_PIXELS } from '../../../core/answers/conventions.ts'
import { api } from '../../api.ts'
import { Button, NumberField, PathField, Select, TextField } from '../../ui/index.ts'
import { ConventionFits } from './ConventionFits.tsx'
import { JobDialog } from './JobDialog.tsx'
import { nameFromPath, optionsOf, PREDICTION_FORMAT_LABELS } from './labels.ts'

const FORMATS = optionsOf({ auto: 'Recognise it', ...PREDICTION_FORMAT_LABELS })
const CONVENTION_OPTIONS = [
  { id: 'none' as const, label: 'Use the boxes that the file or its harness gives' },
  ...BOX_CONVENTIONS.toSorted((a, b) => Number(b in FAMILIES) - Number(a in FAMILIES)).map((id) => ({
    id,
    label: CONVENTIONS[id].title,
    description: CONVENTIONS[id].rule,
  })),
]
const BOX_CHOICES = optionsOf({ usual: 'The usual one', last: 'The last', first: 'The first', all: 'All of them' })
const TYPING_PAUSE_MS = 500
const ANY_SPLIT = -1

export function PredictionsDialog({ dataset, onClose }: { dataset: DatasetSummary; onClose(): void }): ReactNode {
  const [paths, setPaths] = useState([''])
  const [boxes, setBoxes] = useState<BoxChoice | 'usual'>('usual')
  const [maxPixels, setMaxPixels] = useState(Number.NaN)
  const path = paths.filter((one) => one.trim())
  const [typedName, setName] = useState<string>()
  const [format, setFormat] = useState<PredictionFormat | 'auto'>('auto')
  const [box, setBox] = useState<BoxConvention | 'none'>('none')
  const [split, setSplit] = useState(ANY_SPLIT)
  const name = typedName ?? nameFromPath(path[0] ?? '')
  const splits = [{ id: ANY_SPLIT, label: 'Find it' }, ...dataset.splits.map((one, id) => ({ id, label: one.name }))]
  const source = {
    path,
    datasetId: dataset.id,
    split: dataset.splits[split]?.name,
    format: format === 'auto' ? undefined : format,
    boxes: boxes === 'usual' ? undefined : boxes,
    maxPixels: (box === 'qwen2.5-vl' && maxPixels) || undefined,
  }
  const request = { ...source, name, box: box === 'none' ? undefined : box }
  const fits = useQuery({
    queryKey: ['convention fits', source],
    async queryFn({ signal }) {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS))
      signal.throwIfAborted()
      return api.datasets.previewPredictions(source, { signal })
    },
    // What is wrong with a file is told when it is imported.
    enabled: path.length > 0 && path.every((one) => /\.(jsonl?|ndjson)$/i.test(one.trim())),
    gcTime: 0,
  }).data
  return (
    <JobDialog
      title={`Import predictions for ${dataset.name}`}
      verb="Import"
      size="large"
      isReady={path.length > 0 && name.trim() !== ''}
      begin={() => api.datasets.importPredictions(request)}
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
            'The output of lmms-eval, InternVL, VLM-R1 or Ref-L4, or JSONL with id and bbox_xyxy, point or text.'
          }
          value={one}
          onChange={(typed) => setPaths(paths.with(index, typed))}
          autoFocus
        />
      ))}
      <div className="row end">
        <TextField className="grow" label="Run name" value={name} onChange={setName} />
        <Button onPress={() => setPaths([...paths, ''])}>Add a file to the run</Button>
      </div>
      {fits && fits.length > 0 && <ConventionFits fits={fits} chosen={request.box} onChoose={setBox} />}
      <Select
        label="Box convention"
        description="For boxes inside a model's text. The scale cannot be told from the numbers, so it is never guessed."
        options={CONVENTION_OPTIONS}
        value={box}
        onChange={setBox}
      />
      <div className="row">
        {box === 'qwen2.5-vl' && (
          <NumberField
            className="grow"
            label="Its max_pixels"
            placeholder={`${QWEN_MAX_PIXELS}`}
            minValue={1}
            step={1}
            value={maxPixels}
            onChange={setMaxPixels}
          />
        )}
        <Select
          className="grow"
          label="Of several boxes in a reply"
          options={BOX_CHOICES}
          value={boxes}
          onChange={setBoxes}
        />
        <Select className="grow" label="Format" options={FORMATS} value={format} onChange={setFormat} />
        {splits.length > 1 && (
          <Select className="grow" label="Split" options={splits} value={split} onChange={setSplit} />
        )}
      </div>
    </JobDialog>
  )
}

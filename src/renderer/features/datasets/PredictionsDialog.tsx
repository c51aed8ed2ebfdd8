import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { PredictionFormat } from '../../../contract/data-formats.ts'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import type { AnswerRules } from '../../../core/answers/read-answer.ts'
import { api } from '../../api.ts'
import { Button, PathField, Select, TextField } from '../../ui/index.ts'
import { AnswerFields } from '../settings/AnswerFields.tsx'
import { ConventionFits, Misreading } from './ConventionFits.tsx'
import { JobDialog } from './JobDialog.tsx'
import { nameFromPath, optionsOf, PREDICTION_FORMAT_LABELS } from './labels.ts'

const FORMATS = optionsOf({ auto: 'Recognise it', ...PREDICTION_FORMAT_LABELS })
const TYPING_PAUSE_MS = 500
const ANY_SPLIT = -1

export function PredictionsDialog({ dataset, onClose }: { dataset: DatasetSummary; onClose(): void }): ReactNode {
  const [paths, setPaths] = useState([''])
  const [rules, setRules] = useState<AnswerRules>({})
  const path = paths.filter((one) => one.trim())
  const [typedName, setName] = useState<string>()
  const [format, setFormat] = useState<PredictionFormat | 'auto'>('auto')
  const [split, setSplit] = useState(ANY_SPLIT)
  const name = typedName ?? nameFromPath(path[0] ?? '')
  const splits = [{ id: ANY_SPLIT, label: 'Find it' }, ...dataset.splits.map((one, id) => ({ id, label: one.name }))]
  const source = {
    path,
    datasetId: dataset.id,
    split: dataset.splits[split]?.name,
    format: format === 'auto' ? undefined : format,
    boxes: rules.boxes,
    maxPixels: rules.maxPixels,
  }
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
      begin={(change?: AnswerRules) => {
        setRules({ ...rules, ...change, keepBox: undefined })
        return api.datasets.importPredictions({ ...source, ...rules, ...change, name })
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
      {fits && fits.length > 0 && (
        <ConventionFits fits={fits} chosen={rules.box} onChoose={(box) => setRules({ boxes: rules.boxes, box })} />
      )}
      <AnswerFields value={rules} undeclared="As the file's fields or its harness say" onChange={setRules} />
      <div className="row">
        <Select className="grow" label="Format" options={FORMATS} value={format} onChange={setFormat} />
        {splits.length > 1 && (
          <Select className="grow" label="Split" options={splits} value={split} onChange={setSplit} />
        )}
      </div>
    </JobDialog>
  )
}

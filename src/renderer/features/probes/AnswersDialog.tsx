import { type ReactNode, useState } from 'react'
import type { RunSummary } from '../../../contract/runs.ts'
import type { AnswerRules } from '../../../core/answers/read-answer.ts'
import { api } from '../../api.ts'
import { ErrorNotice, formatCount, Loading, PathField } from '../../ui/index.ts'
import { Misreading } from '../datasets/ConventionFits.tsx'
import { JobDialog } from '../datasets/JobDialog.tsx'
import { MappingEditor } from '../datasets/MappingEditor.tsx'
import { WHOLE_NAME } from '../datasets/PredictionsDialog.tsx'
import { useJobs } from '../datasets/use-job.ts'
import { useMappedPreview } from '../datasets/use-mapping.ts'
import { AnswerFields } from '../settings/AnswerFields.tsx'

/** Reads a model's answers to exported probes, as any predictions are read. */
export function AnswersDialog({ run, onClose }: { run: RunSummary; onClose(): void }): ReactNode {
  const [typed, setTyped] = useState('')
  const [rules, setRules] = useState<AnswerRules>({})
  useJobs()
  const path = typed.trim()
  const source = { run: run.id, path: [path], ...rules }
  const { preview, mapping, chosen } = useMappedPreview(
    { kind: 'predictions', path: WHOLE_NAME.test(path) ? path : undefined },
    source,
    (choice, signal) => api.probes.previewAnswers({ ...choice, ...source }, { signal }),
  )
  const request = { ...chosen, ...source }
  const shown = (
    <div className="stack" aria-busy={preview.isFetching}>
      <AnswerFields
        value={{ box: request.box, boxes: request.boxes, maxPixels: request.maxPixels }}
        undeclared="As the file's fields or its harness say"
        onChange={(changed) => setRules({ ...rules, ...changed })}
      />
      {preview.data && (
        <p role="status">
          It answers {preview.data.map(({ name, samples }) => `${name} (${formatCount(samples)})`).join(', ')}.
        </p>
      )}
      {!preview.data &&
        (preview.isFetching ? <Loading label="Reading the file…" /> : <ErrorNotice error={preview.error} />)}
    </div>
  )
  return (
    <JobDialog
      title={`Import answers to the probes of ${run.name}`}
      verb="Import"
      size={mapping ? 'large' : 'medium'}
      isReady={path !== '' && !preview.error && !(mapping && preview.isFetching)}
      begin={(change?: AnswerRules) => {
        setRules({ ...rules, ...change, keepBox: undefined })
        return api.probes.importAnswers({ ...request, ...change })
      }}
      remedy={(problem, retry) => problem.code === 'misread' && <Misreading problem={problem} onSettle={retry} />}
      onClose={onClose}
    >
      <PathField
        kind="file"
        label="Prediction file"
        description="Each row has its id from samples.jsonl, or its image and expression."
        value={typed}
        onChange={setTyped}
        autoFocus
      />
      {mapping ? <MappingEditor mapping={mapping}>{shown}</MappingEditor> : shown}
    </JobDialog>
  )
}

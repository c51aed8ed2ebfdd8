import { useQuery, useQueryClient } from '@tanstack/react-query'
import { type ReactNode, useRef, useState } from 'react'
import { useLocation } from 'wouter'
import type { Job } from '../../../contract/jobs.ts'
import type { ImportedSeries } from '../../../contract/series.ts'
import { importedInWords } from '../../../contract/series-text.ts'
import type { AnswerRules } from '../../../core/answers/read-answer.ts'
import type { Problem } from '../../../core/errors.ts'
import { type LayoutChoice, layoutChoiceSchema } from '../../../core/mapping/mapping.ts'
import type { LabelSet } from '../../../core/scoring/labels.ts'
import { api, orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Button, PathField, Select, TextField, useToast } from '../../ui/index.ts'
import { AnswerFields } from '../settings/AnswerFields.tsx'
import { AskedWords } from './AskedWords.tsx'
import { Misreading } from './ConventionFits.tsx'
import { JobDialog } from './JobDialog.tsx'
import { nameFromPath } from './labels.ts'
import { useJobs } from './use-job.ts'

const OWN_DATASET = 0

type Rules = AnswerRules & LayoutChoice & { labels?: LabelSet }

interface Props {
  /** To add checkpoints to. */
  series?: { name: string }
  datasetId?: number
  onClose(): void
}

function remedyFor(problem: Problem, retry: (change: Rules) => void): ReactNode {
  if (problem.code === 'misread') return <Misreading problem={problem} onSettle={retry} />
  if (!('proposal' in problem)) return null
  const guess = Object.entries(problem.proposal.map ?? {}).map(([field, path]) => `${field} in ${path}`)
  return (
    guess.length > 0 && (
      <div className="row">
        <p className="grow small">A guess, to be checked: {guess.join(', ')}.</p>
        <Button onPress={() => retry(layoutChoiceSchema.parse(problem.proposal))}>Import by this guess</Button>
      </div>
    )
  )
}

export function ImportSeriesDialog({ series, datasetId, onClose }: Props): ReactNode {
  const [[, navigate], toast, client] = [useLocation(), useToast(), useQueryClient()]
  const datasets = useQuery(orpc.datasets.list.queryOptions()).data ?? []
  const [folder, setFolder] = useState('')
  const [files, setFiles] = useState('')
  const [typedName, setName] = useState(series?.name)
  const [chosenId, setDatasetId] = useState(datasetId)
  const [rules, setRules] = useState<Rules>({})
  const [images, setImages] = useState('')
  const jobId = useRef<number>(undefined)
  const name = typedName ?? nameFromPath(folder)
  const dataset = chosenId ?? datasets[0]?.id ?? OWN_DATASET
  // The page behind it may not be following the imports.
  useJobs()

  const begin = async (change?: Rules): Promise<{ jobId: number }> => {
    setRules({ ...rules, ...change, keepBox: undefined })
    const source = {
      folder: folder.trim() || undefined,
      files: files.trim() || undefined,
      images: images.trim() || undefined,
      ...rules,
      ...change,
    }
    const started = await api.series.import({ ...source, name, datasetId: series ? undefined : dataset || undefined })
    jobId.current = started.jobId
    return started
  }
  const close = (): void => {
    const jobs = client.getQueryData<Job[]>(orpc.jobs.list.queryKey())
    const imported = jobs?.find(({ id }) => id === jobId.current)?.result as ImportedSeries | null | undefined
    jobId.current = undefined
    onClose()
    if (!imported) return
    const failures = imported.warnings.slice(0, imported.failed.length)
    if (series || failures.length > 0)
      toast([importedInWords(imported), ...failures].join(' '), { tone: failures.length > 0 ? 'bad' : 'neutral' })
    if (!series) navigate(routes.series(imported.seriesId))
  }

  return (
    <JobDialog
      title={series ? `Add new checkpoints to ${series.name}` : 'Import a folder of checkpoints'}
      verb="Import"
      isReady={series !== undefined || (folder.trim() !== '' && name.trim() !== '')}
      begin={begin}
      remedy={remedyFor}
      onClose={close}
    >
      <PathField
        kind="folder"
        label="Folder"
        placeholder={series && 'The same as last time'}
        description={
          series
            ? 'Only the steps that the series lacks are imported, and they are read as the others were.'
            : "It holds a subfolder or a file of predictions for each checkpoint. A checkpoint's step is the last number in its name."
        }
        value={folder}
        onChange={setFolder}
        autoFocus={!series}
      />
      {!series && (
        <>
          <div className="row">
            <TextField className="grow" label="Series name" value={name} onChange={setName} />
            <Select
              className="grow"
              label="Dataset"
              options={[
                ...datasets.map(({ id, name }) => ({ id, label: name })),
                { id: OWN_DATASET, label: 'A new one, from the logs', description: 'They must hold the ground truth' },
              ]}
              value={dataset}
              onChange={setDatasetId}
            />
          </div>
          {dataset === OWN_DATASET && (
            <PathField
              kind="folder"
              label="Images"
              description="Optional. A folder to search for them."
              value={images}
              onChange={setImages}
            />
          )}
          <TextField label="Only files whose name has" placeholder="Any name" value={files} onChange={setFiles} />
          <AnswerFields
            value={rules}
            undeclared="As the files' fields or their harness say"
            onChange={(own) =>
              setRules({ map: rules.map, truthBox: rules.truthBox, rule: rules.rule, labels: rules.labels, ...own })
            }
          />
          {dataset !== OWN_DATASET && (
            <AskedWords
              datasetId={dataset}
              value={rules.labels}
              onChange={(labels) => setRules({ ...rules, labels })}
            />
          )}
        </>
      )}
    </JobDialog>
  )
}

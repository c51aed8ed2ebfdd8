import { useMutation, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { SampleFilter } from '../../../../contract/filter.ts'
import type { RunSummary } from '../../../../contract/runs.ts'
import { DEFAULT_SETTINGS } from '../../../../core/methods/schema.ts'
import { DEMO_DATASET, withoutDemoShortcuts } from '../../../../core/runs/demo.ts'
import { retiredNotes } from '../../../../core/runs/record.ts'
import { orpc } from '../../../api.ts'
import { ErrorNotice, examples, NumberField, Select, TextField } from '../../../ui/index.ts'
import { CaveatNotice } from '../Caveats.tsx'
import { methodInWords } from '../run-text.ts'
import { SampleSize } from '../SampleSize.tsx'
import { chosenMethod, unseenSettings } from './draft.ts'
import { MethodFields } from './MethodFields.tsx'
import { OtherFields } from './OtherFields.tsx'
import { ReuseField, type Reusing } from './ReuseField.tsx'
import { StartDialog, useEstimate } from './StartDialog.tsx'
import { freeName, useDraft } from './use-draft.ts'
import { useScopes } from './use-scopes.ts'
import '../../settings/settings.css'
import '../runs.css'

const DEFAULTS = 0

type Dataset = { id: number; name: string }

interface NewRunDialogProps {
  datasets: readonly Dataset[]
  runs: readonly RunSummary[]
  from: RunSummary | undefined
  /** Of the grid that the user came from. */
  filter?: SampleFilter
  /** For a trial as `from`: to take it to all the samples of its base. */
  isFull?: boolean
  onStarted?(runId: number): void
  onClose(): void
}

/** That of the latest run, or else the newest. The demo's only while the user has none of their own. */
function likelyDataset(datasets: readonly Dataset[], runs: readonly RunSummary[]): Dataset {
  const own = datasets.filter(({ name }) => name !== DEMO_DATASET).sort((a, b) => b.id - a.id)
  const [used] = runs.flatMap((run) => own.filter(({ id }) => id === run.datasetId))
  return used ?? own[0] ?? (datasets[0] as Dataset)
}

export function NewRunDialog(props: NewRunDialogProps): ReactNode {
  const { datasets, runs, from, filter: gridFilter = {}, onClose } = props
  const filter = { dataset: runs.find(({ id }) => id === gridFilter.run)?.datasetId, ...gridFilter }
  const [datasetId, setDatasetId] = useState(filter.dataset)
  const [parentId, setParentId] = useState(from?.id ?? DEFAULTS)
  const [scopeId, setScopeId] = useState(props.isFull ? 'full' : undefined)
  const [limit, setLimit] = useState<number>()
  const [seed, setSeed] = useState<number>()
  const [reusing, setReusing] = useState<Reusing>({})
  const [typedName, setName] = useState('')

  const parent = runs.find(({ id }) => id === parentId)
  const earlier = useQuery(orpc.runs.get.queryOptions({ input: { runId: parentId }, enabled: !!parent, gcTime: 0 }))
  const dataset = datasets.find(({ id }) => id === (datasetId ?? parent?.datasetId)) ?? likelyDataset(datasets, runs)
  const scopes = useScopes(dataset.id, parent, filter)
  const scope = scopes.find(({ id }) => id === scopeId) ?? scopes[0]

  const taken = earlier.data?.settings ?? DEFAULT_SETTINGS
  const isFromDemo = datasets.some(({ id, name }) => id === parent?.datasetId && name === DEMO_DATASET)
  const draft = useDraft(isFromDemo && dataset.name !== DEMO_DATASET ? withoutDemoShortcuts(taken) : taken)
  const { base, changes } = draft
  const settings = parent && !earlier.data ? undefined : draft.settings
  const request = settings && {
    ...scope.request,
    ...(limit ? { limit, seed: seed ?? 0 } : {}),
    ...reusing,
    dataset: dataset.id,
    parent: parent?.id,
    settings,
  }
  const estimate = useEstimate(request)
  const words = scope.request.full
    ? [parent?.name, 'full']
    : [dataset.name, scope.request.split, chosenMethod(base, changes).name]
  const suggestedName = freeName(words.filter(Boolean).join('-'), runs)
  const start = useMutation(
    orpc.runs.start.mutationOptions({
      onSuccess({ runId }) {
        onClose()
        props.onStarted?.(runId)
      },
      meta: { showsError: true },
    }),
  )
  const canStart = request !== undefined && (!draft.mayCost || estimate.isSuccess)
  const startFrom = (id: number): void => {
    setParentId(id)
    draft.reset()
  }
  const unseen = unseenSettings(base)

  return (
    <StartDialog
      title={props.isFull ? 'From the trial to a full run' : 'New run'}
      estimate={estimate}
      fault={draft.fault}
      canStart={canStart}
      isStarting={start.isPending}
      onStart={() => request && start.mutate({ ...request, name: typedName || suggestedName })}
      onClose={onClose}
    >
      <ErrorNotice error={start.error ?? earlier.error} />
      <CaveatNotice texts={retiredNotes(parent && earlier.data)} />
      <div className="new-run">
        <div className="stack">
          <div className="field-pair">
            <TextField label="Name" autoFocus placeholder={suggestedName} value={typedName} onChange={setName} />
            <Select
              label="Start from"
              options={[
                { id: DEFAULTS, label: 'The default config' },
                ...runs
                  .filter(({ method }) => method)
                  .map((run) => ({ id: run.id, label: run.name, description: methodInWords(run) })),
              ]}
              value={parentId}
              onChange={startFrom}
            />
          </div>
          {unseen.length > 0 && <p className="muted small">Also taken from that run: {examples(unseen, 8)}.</p>}
          <div className="field-pair">
            <Select
              label="Dataset"
              options={datasets.map(({ id, name }) => ({ id, label: name }))}
              value={dataset.id}
              onChange={(id) => setDatasetId(id)}
            />
            <Select label="Samples" options={scopes} value={scope.id} onChange={(id) => setScopeId(id)} />
          </div>
          <div className="field-pair">
            <NumberField
              isWhole
              min={1}
              label="Random subset"
              placeholder="All of them"
              value={limit}
              onChange={setLimit}
            />
            <NumberField isWhole min={0} label="Seed" placeholder="0" value={seed} onChange={setSeed} />
          </div>
          <SampleSize samples={estimate.data?.samples} onSubset={setLimit} />
          <ReuseField
            draft={draft}
            runs={runs}
            parent={parent}
            isFull={scope.request.full}
            value={reusing}
            onChange={setReusing}
          />
          <OtherFields draft={draft} />
        </div>
        <div className="stack">
          <MethodFields
            base={base}
            changes={changes}
            detectorUrl={(settings ?? base).detector.url}
            onChange={draft.change}
          />
        </div>
      </div>
    </StartDialog>
  )
}

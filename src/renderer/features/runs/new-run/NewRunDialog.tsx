import { useMutation, useQuery } from '@tanstack/react-query'
import { Play } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SampleFilter } from '../../../../contract/filter.ts'
import type { RunSummary } from '../../../../contract/runs.ts'
import { parseSettings, type Settings } from '../../../../core/agent/settings.ts'
import { resolveConfig } from '../../../../core/methods/resolve-config.ts'
import { warningsOf } from '../../../../core/methods/warnings.ts'
import { api, orpc } from '../../../api.ts'
import { Button, Dialog, ErrorNotice, explained, Notice, NumberField, Select, TextField } from '../../../ui/index.ts'
import { LimitFields } from '../LimitFields.tsx'
import { methodInWords } from '../run-text.ts'
import { type Changes, chosenMethod, requestOf, settingsOf, usesServers } from './draft.ts'
import { MethodFields } from './MethodFields.tsx'
import { RunEstimate } from './RunEstimate.tsx'
import { useScopes } from './use-scopes.ts'

const DEFAULTS = 0

interface NewRunDialogProps {
  datasets: readonly { id: number; name: string }[]
  runs: readonly RunSummary[]
  from: RunSummary | undefined
  /** Of the grid that the user came from. */
  filter: SampleFilter
  onClose(): void
}

function freeName(wanted: string, runs: readonly RunSummary[]): string {
  let name = wanted
  for (let suffix = 2; runs.some((run) => run.name === name); suffix++) name = `${wanted}-${suffix}`
  return name
}

function outcomeOf(make: () => Settings): { settings?: Settings; fault?: string } {
  try {
    return { settings: make() }
  } catch (error) {
    return { fault: explained(error) }
  }
}

export function NewRunDialog({ datasets, runs, from, filter: gridFilter, onClose }: NewRunDialogProps): ReactNode {
  const filter = { dataset: runs.find(({ id }) => id === gridFilter.run)?.datasetId, ...gridFilter }
  const [datasetId, setDatasetId] = useState(from?.datasetId ?? filter.dataset ?? runs[0]?.datasetId)
  const [parentId, setParentId] = useState(from?.id ?? DEFAULTS)
  const [scopeId, setScopeId] = useState<string>()
  const [limit, setLimit] = useState(Number.NaN)
  const [seed, setSeed] = useState(0)
  const [typedName, setName] = useState('')
  const [changes, setChanges] = useState<Changes>({})
  const change = (part: Changes): void => setChanges((before) => ({ ...before, ...part }))

  const servers = useQuery(orpc.servers.list.queryOptions()).data ?? []
  const parent = runs.find(({ id }) => id === parentId)
  const earlier = useQuery(orpc.runs.get.queryOptions({ input: { runId: parentId }, enabled: !!parent, gcTime: 0 }))
  const dataset = datasets.find(({ id }) => id === datasetId) ?? (datasets[0] as (typeof datasets)[number])
  const scopes = useScopes(dataset.id, parent, filter)
  const scope = scopes.find(({ id }) => id === scopeId) ?? scopes[0]
  const samples = { dataset: dataset.id, scope, limit, seed }

  const base = earlier.data?.settings ?? parseSettings({})
  const { settings, fault } = earlier.isLoading ? {} : outcomeOf(() => settingsOf(base, changes, servers))
  const suggestedName = freeName(
    [dataset.name, scope.split, chosenMethod(base, changes).name].filter(Boolean).join('-'),
    runs,
  )
  const start = useMutation({
    mutationFn: async (ready: Settings) => api.runs.start(await requestOf(typedName || suggestedName, samples, ready)),
    onSuccess: onClose,
    meta: { showsError: true },
  })
  const startFrom = (id: number): void => {
    setParentId(id)
    setChanges({})
    const run = runs.find((one) => one.id === id)
    if (run && scope.id !== 'filter') setDatasetId(run.datasetId)
  }

  return (
    <Dialog
      title="New run"
      size="large"
      onClose={onClose}
      onSubmit={() => settings && !start.isPending && start.mutate(settings)}
      actions={
        <>
          <p className="grow" role="status">
            {settings ? (
              <RunEstimate samples={samples} settings={settings} />
            ) : (
              <span className="field-error">{fault}</span>
            )}
          </p>
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" icon={Play} isDisabled={!settings} isPending={start.isPending}>
            Start
          </Button>
        </>
      }
    >
      <ErrorNotice error={start.error ?? earlier.error} />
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
              label="Random subset"
              placeholder="All of them"
              minValue={1}
              step={1}
              value={limit}
              onChange={setLimit}
            />
            <NumberField
              label="Seed"
              minValue={0}
              maxValue={2 ** 31 - 1}
              step={1}
              formatOptions={{ useGrouping: false }}
              value={seed}
              onChange={setSeed}
            />
          </div>
          {usesServers(base, changes) && (
            <LimitFields value={changes.limits ?? base.limits} onChange={(limits) => change({ limits })} />
          )}
          <TextField
            label="Other config keys, as JSON"
            description="These win over the fields."
            mono
            rows={3}
            spellCheck="false"
            placeholder={'{"filter": {"minArea": 0.01}}'}
            value={changes.json ?? ''}
            onChange={(json) => change({ json })}
          />
          {settings &&
            warningsOf(resolveConfig(settings)).map((warning) => (
              <Notice key={warning} tone="warning">
                {warning}
              </Notice>
            ))}
        </div>
        <div className="stack">
          <MethodFields base={base} changes={changes} detectorUrl={(settings ?? base).detector.url} onChange={change} />
        </div>
      </div>
    </Dialog>
  )
}

import { useMutation, useQuery } from '@tanstack/react-query'
import { Plus, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ExperimentRequest } from '../../../../contract/analysis.ts'
import type { RoleSettings } from '../../../../core/config/settings.ts'
import { estimateInWords, reuseInWords } from '../../../../core/cost/estimate-text.ts'
import { MOST_SELECTORS, PAPER_MODELS, PRESETS, type PresetName } from '../../../../core/experiments/presets.ts'
import type { RunRecord } from '../../../../core/runs/record.ts'
import { api, orpc } from '../../../api.ts'
import { Button, Dialog, ErrorNotice, IconButton, Loading, Notice, NumberField, plural } from '../../../ui/index.ts'
import { ModelPicker } from '../../settings/ModelPicker.tsx'
import { LimitFields } from '../LimitFields.tsx'
import { afterTyping } from '../new-run/StartDialog.tsx'
import { SampleSize } from '../SampleSize.tsx'

interface Props {
  preset: PresetName
  runId: number
  record: RunRecord
  /** With the runs to compare. Without it, the user stays on the page. */
  onStarted?(runIds: number[]): void
  onClose(): void
}

const SERVED_ROLES = ['captioner', 'reasoner'] as const

/** Asks for what a preset needs, and shows what it will run and cost. */
export function ExperimentDialog({ preset, runId, record, onStarted, onClose }: Props): ReactNode {
  const { config } = record
  const { baseUrl, model } = config.selector
  const blank: RoleSettings = { baseUrl, model: baseUrl ? '' : model }
  const [selectors, setSelectors] = useState([{ key: 0, role: blank }])
  const [served, setServed] = useState<Record<(typeof SERVED_ROLES)[number], RoleSettings>>({
    captioner: {},
    reasoner: {},
  })
  const [temperature, setTemperature] = useState<number>()
  const [limits, setLimits] = useState(config.limits)
  const [limit, setLimit] = useState<number>()

  const extras: Partial<Record<PresetName, Partial<ExperimentRequest> | false>> = {
    selectors: selectors.every(({ role }) => !!role.model) && { selectors: selectors.map(({ role }) => role) },
    'paper-models': SERVED_ROLES.every((role) => served[role].baseUrl && served[role].model) && { patches: [served] },
    repeats: {
      patches: temperature !== undefined ? record.plan.roles.map((role) => ({ [role]: { temperature } })) : [],
    },
  }
  const own = extras[preset] || {}
  const patches = [...(own.patches ?? []), { limits }]
  const request = { preset, from: runId, ...(limit ? { limit, seed: 0 } : {}), ...own, patches }
  const mayCost = record.plan.servedRoles.length > 0 || ['selectors', 'paper-models'].includes(preset)
  const isFilled = extras[preset] !== false
  const plan = useQuery({
    queryKey: ['experiment', request],
    queryFn: ({ signal }) => afterTyping(signal).then(() => api.analysis.planExperiment(request)),
    enabled: isFilled,
    gcTime: 0,
  })
  const start = useMutation(
    orpc.analysis.startExperiment.mutationOptions({
      onSuccess({ runIds }) {
        onClose()
        onStarted?.(runIds)
      },
      meta: { showsError: true },
    }),
  )
  const canStart = isFilled && plan.isSuccess

  return (
    <Dialog
      title={PRESETS[preset].title}
      onClose={onClose}
      onSubmit={() => canStart && !start.isPending && start.mutate(request)}
      actions={
        <>
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isDisabled={!canStart} isPending={start.isPending}>
            {onStarted ? 'Start and compare' : 'Start'}
          </Button>
        </>
      }
    >
      <p className="muted">{PRESETS[preset].description}.</p>
      {preset === 'selectors' && <SelectorList blank={blank} selectors={selectors} onChange={setSelectors} />}
      {preset === 'paper-models' &&
        SERVED_ROLES.map((role) => (
          <ModelPicker
            key={role}
            label={role === 'captioner' ? 'Captioner' : 'Reasoner and selector'}
            description={`Choose the server that has ${PAPER_MODELS[role]}, and its name for that model.`}
            value={served[role]}
            onChange={(value) => setServed({ ...served, [role]: value })}
          />
        ))}
      <div className="row">
        {preset === 'repeats' && (
          <NumberField
            label="Temperature"
            placeholder="As before"
            min={0}
            max={2}
            value={temperature}
            onChange={setTemperature}
          />
        )}
        <NumberField
          isWhole
          min={1}
          label="Random subset of"
          placeholder="All samples"
          value={limit}
          onChange={setLimit}
        />
      </div>
      {(mayCost || limits !== config.limits || limits.tokens !== null || limits.cost !== null) && (
        <LimitFields
          value={limits}
          isForAgent={false}
          description="For all the new runs together"
          onChange={setLimits}
        />
      )}
      {preset !== 'diagnose' && <SampleSize samples={plan.data?.samples} onSubset={setLimit} />}
      <ErrorNotice error={start.error ?? plan.error} />
      {plan.isLoading && <Loading label="Estimating…" />}
      {isFilled && plan.data && (
        <>
          {plan.data.notes.map((note) => (
            <Notice key={note} tone="warning">
              {note}
            </Notice>
          ))}
          <p className="experiment-plan estimate">
            {plan.data.runs.map(({ name, id }) => (id ? `${name} (exists)` : name)).join(', ')}, on{' '}
            <strong>{plural(plan.data.samples, 'sample')}</strong>: {estimateInWords(plan.data.estimate)}.{' '}
            {reuseInWords(plan.data.estimate.reused, { isExpected: true })}
          </p>
        </>
      )}
    </Dialog>
  )
}

type Selector = { key: number; role: RoleSettings }

function SelectorList(props: {
  blank: RoleSettings
  selectors: Selector[]
  onChange(all: Selector[]): void
}): ReactNode {
  const { blank, selectors, onChange } = props
  const add = (): void => onChange([...selectors, { key: (selectors.at(-1)?.key ?? 0) + 1, role: blank }])
  return (
    <>
      {selectors.map((selector, index) => (
        <div key={selector.key} className="row end">
          <div className="grow">
            <ModelPicker
              label={`Selector ${index + 1}`}
              value={selector.role}
              onChange={(role) => onChange(selectors.with(index, { ...selector, role }))}
            />
          </div>
          <IconButton
            icon={X}
            label={`Remove selector ${index + 1}`}
            isDisabled={selectors.length === 1}
            onPress={() => onChange(selectors.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div>
        <Button size="small" icon={Plus} isDisabled={selectors.length === MOST_SELECTORS} onPress={add}>
          Add a selector
        </Button>
      </div>
    </>
  )
}

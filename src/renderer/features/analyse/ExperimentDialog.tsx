import { useQuery } from '@tanstack/react-query'
import { Plus, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ExperimentRequest } from '../../../contract/analysis.ts'
import type { Config } from '../../../core/agent/config.ts'
import type { RoleSettings } from '../../../core/agent/settings.ts'
import { roughly } from '../../../core/analysis/figures.ts'
import { MOST_SELECTORS, PAPER_MODELS, PRESETS, type PresetName } from '../../../core/analysis/presets.ts'
import { tokensOf } from '../../../core/analysis/usage.ts'
import { planOf } from '../../../core/methods/plan.ts'
import { orpc } from '../../api.ts'
import { Button, Dialog, ErrorNotice, formatCompact, IconButton, Loading, NumberField, plural } from '../../ui/index.ts'
import { ModelPicker } from '../settings/ModelPicker.tsx'
import { CaveatNotice } from './Caveats.tsx'

interface Props {
  preset: PresetName
  runId: number
  config: Config
  isStarting: boolean
  onStart(request: ExperimentRequest): void
  onClose(): void
}

const SERVED_ROLES = ['captioner', 'reasoner'] as const

/** Asks for what a preset needs, and shows what it will run and cost. */
export function ExperimentDialog({ preset, runId, config, isStarting, onStart, onClose }: Props): ReactNode {
  const { baseUrl, model } = config.selector
  const blank: RoleSettings = { baseUrl, model: baseUrl ? '' : model }
  const [selectors, setSelectors] = useState([{ key: 0, role: blank }])
  const [served, setServed] = useState<Record<(typeof SERVED_ROLES)[number], RoleSettings>>({
    captioner: {},
    reasoner: {},
  })
  const [temperature, setTemperature] = useState(Number.NaN)
  const [limit, setLimit] = useState(Number.NaN)

  const extras: Partial<Record<PresetName, Partial<ExperimentRequest> | false>> = {
    selectors: selectors.every(({ role }) => role.model) && { selectors: selectors.map(({ role }) => role) },
    'paper-models': SERVED_ROLES.every((role) => served[role].baseUrl && served[role].model) && { patches: [served] },
    repeats: { patches: temperature > 0 ? planOf(config).roles.map((role) => ({ [role]: { temperature } })) : [] },
  }
  const request = { preset, from: runId, ...(limit > 0 && { limit, seed: 0 }), ...extras[preset] }
  const isFilled = Boolean(extras[preset])
  const plan = useQuery({
    ...orpc.analysis.planExperiment.queryOptions({ input: request }),
    enabled: isFilled,
    gcTime: 0,
  })

  return (
    <Dialog
      title={PRESETS[preset].title}
      onClose={onClose}
      onSubmit={() => isFilled && onStart(request)}
      actions={
        <>
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isDisabled={!plan.data || !isFilled} isPending={isStarting}>
            Start and compare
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
            placeholder="0"
            minValue={0}
            maxValue={2}
            value={temperature}
            onChange={setTemperature}
          />
        )}
        <NumberField
          label="Random subset of"
          placeholder="All samples"
          minValue={1}
          step={1}
          value={limit}
          onChange={setLimit}
        />
      </div>
      <ErrorNotice error={plan.error} />
      {plan.isLoading && <Loading label="Estimating…" />}
      {isFilled && plan.data && (
        <>
          <CaveatNotice texts={plan.data.notes} />
          <p>
            {plan.data.runs.map(({ name, id }) => (id ? `${name} (exists)` : name)).join(', ')}, on{' '}
            {plural(plan.data.samples, 'sample')}: about {formatCompact(plan.data.estimate.calls)} model calls and{' '}
            {formatCompact(tokensOf(plan.data.estimate))} tokens
            {plan.data.estimate.cost ? `, costing about ${roughly(plan.data.estimate.cost)}` : ''}.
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

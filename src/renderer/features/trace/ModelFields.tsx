import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { inheritable, selectorOf } from '../../../core/config/roles.ts'
import type { ChatRole, PinnedSettings, RoleSettings, Settings } from '../../../core/config/settings.ts'
import { METHODS, methodOf } from '../../../core/methods/index.ts'
import { switchTo } from '../../../core/methods/options.ts'
import { planOfDraft } from '../../../core/methods/plan.ts'
import { parseSettings } from '../../../core/methods/schema.ts'
import { configFrom } from '../../../core/runs/layers.ts'
import { warningsOf } from '../../../core/runs/warnings.ts'
import { orpc } from '../../api.ts'
import { explained, Notice, Select } from '../../ui/index.ts'
import { ROLE_NAMES } from '../runs/run-text.ts'
import { AgentFields } from '../settings/AgentFields.tsx'
import { AnswerFields } from '../settings/AnswerFields.tsx'
import { ModelPicker } from '../settings/ModelPicker.tsx'

const OVER_HTTP = 'http'

function roleOf(settings: Settings, role: ChatRole): RoleSettings {
  return role === 'selector' ? selectorOf(settings) : settings[role]
}

interface Props {
  settings: PinnedSettings
  onChange(settings: PinnedSettings): void
}

/** The method, and a model for each role that it has. */
export function ModelFields({ settings, onChange }: Props): ReactNode {
  const { detector } = settings
  const embedded = useQuery(orpc.models.list.queryOptions()).data ?? []
  const detectors = [
    ...(detector.url ? [{ id: OVER_HTTP, label: detector.url }] : []),
    ...embedded.filter(({ role }) => role === 'detector').map(({ id, title }) => ({ id, label: title })),
  ]
  const plan = planOfDraft(settings)

  function chooseDetector(model: string): void {
    // Thresholds and the template belong to the old detector.
    if (model !== OVER_HTTP) onChange({ ...settings, detector: parseSettings({ detector: { model } }).detector })
  }

  function chooseModel(role: ChatRole, next: RoleSettings): void {
    const { price, ...kept } = inheritable(roleOf(settings, role), next)
    onChange({ ...settings, [role]: { ...kept, ...next } })
  }

  return (
    <div className="stack">
      <div className="field-pair">
        <Select
          label="Method"
          options={METHODS.map(({ name, title }) => ({ id: name, label: title }))}
          value={methodOf(settings).name}
          onChange={(method) => onChange(switchTo(settings, method))}
        />
        {plan.stages.includes('detect') && (
          <Select
            label="Detector"
            options={detectors}
            value={detector.url ? OVER_HTTP : detector.model}
            onChange={chooseDetector}
          />
        )}
      </div>
      {plan.models.includes('agent') && (
        <AgentFields value={settings.agent} onChange={(agent) => onChange({ ...settings, agent })} />
      )}
      {plan.roles.map((role) => (
        <ModelPicker
          key={role}
          label={ROLE_NAMES[role]}
          value={roleOf(settings, role)}
          onChange={(next) => chooseModel(role, next)}
        />
      ))}
      {methodOf(settings).answers?.section === 'direct' && (
        <AnswerFields value={settings.direct} onChange={(direct) => onChange({ ...settings, direct })} />
      )}
    </div>
  )
}

function warningsOrFault(settings: Settings): string[] {
  try {
    return warningsOf(configFrom({ base: settings }).record)
  } catch (error) {
    return [explained(error)]
  }
}

/** What to know before trusting a result of these settings, or what keeps them from running. */
export function Warnings({ settings }: { settings: Settings }): ReactNode {
  return <SmallWarnings texts={warningsOrFault(settings)} />
}

export function SmallWarnings({ texts }: { texts: string[] }): ReactNode {
  return texts.map((warning) => (
    <Notice key={warning} tone="warning">
      <span className="small">{warning}</span>
    </Notice>
  ))
}

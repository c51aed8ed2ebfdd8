import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { inheritable, patchSettings } from '../../../core/config/patch-settings.ts'
import type { PinnedSettings } from '../../../core/config/settings.ts'
import { type ChatRole, parseSettings, type RoleSettings, type Settings } from '../../../core/config/settings.ts'
import { METHODS, methodOf } from '../../../core/methods/index.ts'
import { switchTo } from '../../../core/methods/options.ts'
import { planOfDraft } from '../../../core/methods/plan.ts'
import { resolveConfig } from '../../../core/methods/resolve-config.ts'
import { warningsOf } from '../../../core/methods/warnings.ts'
import { orpc } from '../../api.ts'
import { explained, Notice, Select } from '../../ui/index.ts'
import { ROLE_NAMES } from '../runs/run-text.ts'
import { AgentFields } from '../settings/AgentFields.tsx'
import { AnswerFields } from '../settings/AnswerFields.tsx'
import { ModelPicker } from '../settings/ModelPicker.tsx'

const OVER_HTTP = 'http'

function roleOf(settings: Settings, role: ChatRole): RoleSettings {
  const { reasoner, selector } = settings
  return role === 'selector' ? { ...inheritable(reasoner, selector), ...selector } : settings[role]
}

export function withMethod(settings: PinnedSettings, method: string): PinnedSettings {
  // A form may hold a model that is not named yet, which a patch would refuse.
  const { oracle, describe, select, marks, agent } = patchSettings(
    null,
    { oracle: settings.oracle, describe: settings.describe, select: settings.select, marks: settings.marks },
    ...switchTo(method),
  )
  return { ...settings, oracle, describe, select, marks, agent, method }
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
          onChange={(method) => onChange(withMethod(settings, method))}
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
    return warningsOf(resolveConfig(settings))
  } catch (error) {
    return [explained(error)]
  }
}

/** What to know before trusting a result of these settings, or what keeps them from running. */
export function Warnings({ settings }: { settings: Settings }): ReactNode {
  return warningsOrFault(settings).map((warning) => (
    <Notice key={warning} tone="warning">
      <span className="small">{warning}</span>
    </Notice>
  ))
}

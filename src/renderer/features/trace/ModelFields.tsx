import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { resolveConfig, WITHOUT_PAPER_OPTIONS, warningsOf } from '../../../core/agent/config.ts'
import { inheritable } from '../../../core/agent/patch-settings.ts'
import {
  CHAT_ROLES,
  type ChatRole,
  parseSettings,
  type RoleSettings,
  type Settings,
} from '../../../core/agent/settings.ts'
import { METHODS, type Trace } from '../../../core/agent/trace.ts'
import { messageOf } from '../../../core/errors.ts'
import { orpc } from '../../api.ts'
import { Notice, Select } from '../../ui/index.ts'
import { ModelPicker } from '../settings/ModelPicker.tsx'
import { METHOD_NAMES } from './stages/Stages.tsx'

/** With the method fixed, so that picking a server does not change it. */
export type PinnedSettings = Settings & { method: Trace['method'] }

export function pinned(settings: Settings | null): PinnedSettings {
  const known = settings ?? parseSettings({})
  return { ...known, method: resolveConfig(known).method }
}

const ROLE_NAMES: Record<ChatRole, string> = { captioner: 'Captioner', reasoner: 'Reasoner', selector: 'Selector' }
const OVER_HTTP = 'http'

function roleOf(settings: Settings, role: ChatRole): RoleSettings {
  const { reasoner, selector } = settings
  return role === 'selector' ? { ...inheritable(reasoner, selector), ...selector } : settings[role]
}

interface Props {
  settings: PinnedSettings
  onChange(settings: PinnedSettings): void
}

/** The method, and a model for each role that it has. */
export function ModelFields({ settings, onChange }: Props): ReactNode {
  const { method, detector } = settings
  const embedded = useQuery(orpc.models.list.queryOptions()).data ?? []
  const detectors = [
    ...(detector.url ? [{ id: OVER_HTTP, label: detector.url }] : []),
    ...embedded.filter(({ role }) => role === 'detector').map(({ id, title }) => ({ id, label: title })),
  ]
  const roles: readonly ChatRole[] = method === 'paper' ? CHAT_ROLES : method === 'direct' ? ['captioner'] : []

  function chooseMethod(next: Trace['method']): void {
    const { oracle, describe, select } = WITHOUT_PAPER_OPTIONS
    const off = { oracle, describe: { ...settings.describe, ...describe }, select: { ...settings.select, ...select } }
    onChange({ ...settings, ...(next === 'paper' ? {} : off), method: next })
  }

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
          options={METHODS.map((id) => ({ id, label: METHOD_NAMES[id] }))}
          value={method}
          onChange={chooseMethod}
        />
        {method !== 'direct' && (
          <Select
            label="Detector"
            options={detectors}
            value={detector.url ? OVER_HTTP : detector.model}
            onChange={chooseDetector}
          />
        )}
      </div>
      {roles.map((role) => (
        <ModelPicker
          key={role}
          label={ROLE_NAMES[role]}
          value={roleOf(settings, role)}
          onChange={(next) => chooseModel(role, next)}
        />
      ))}
    </div>
  )
}

function warningsOrFault(settings: Settings): string[] {
  try {
    return warningsOf(resolveConfig(settings))
  } catch (error) {
    return [messageOf(error)]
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

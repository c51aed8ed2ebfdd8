import type { SampleFilter } from '../../../../contract/filter.ts'
import type { RunRequest } from '../../../../contract/runs.ts'
import type { Server } from '../../../../contract/servers.ts'
import { type Config, resolveConfig, rolesInUse, WITHOUT_PAPER_OPTIONS } from '../../../../core/agent/config.ts'
import { inheritable, patchSettings, sameServer } from '../../../../core/agent/patch-settings.ts'
import type { ChatRole, RoleSettings, Settings } from '../../../../core/agent/settings.ts'
import { InputError, messageOf } from '../../../../core/errors.ts'
import { api } from '../../../api.ts'
import { priceOf } from '../../settings/prices.ts'

/** Where the samples come from, before any subset is drawn. */
export interface Scope {
  id: string
  label: string
  description?: string
  from?: number
  split?: string
  filter?: SampleFilter
}

export interface SampleChoice {
  dataset: number
  scope: Scope
  /** NaN for all. */
  limit: number
  seed: number
}

/** What the user has changed of the settings that the form started from. */
export interface Changes extends Partial<Record<ChatRole, RoleSettings>> {
  method?: Config['method']
  detector?: string
  device?: Settings['device']
  masks?: boolean
  limits?: Settings['limits']
  json?: string
}

export const ROLE_NAMES: Record<ChatRole, string> = {
  captioner: 'Captioner',
  reasoner: 'Reasoner',
  selector: 'Selector',
}

export function methodOf(base: Settings, changes: Changes): Config['method'] {
  return changes.method ?? resolveConfig(base).method
}

export function rolesOf(base: Settings, changes: Changes): readonly ChatRole[] {
  return rolesInUse({ ...resolveConfig(base), method: methodOf(base, changes) })
}

/** The selector follows the reasoner until it is given a model of its own. */
export function roleOf(role: ChatRole, base: Settings, changes: Changes): RoleSettings {
  const own = changes[role] ?? base[role]
  return role === 'selector' ? { ...inheritable(roleOf('reasoner', base, changes), own), ...own } : own
}

export function usesServers(base: Settings, changes: Changes): boolean {
  return rolesOf(base, changes).some((role) => roleOf(role, base, changes).baseUrl)
}

function parseJson(text: string | undefined): unknown {
  try {
    return text?.trim() ? JSON.parse(text) : {}
  } catch (error) {
    throw new InputError(`The other keys are not valid JSON: ${messageOf(error)}`)
  }
}

/** The whole config that the form describes. Fields that it hides have no say. Throws what the user must mend. */
export function settingsOf(base: Settings, changes: Changes, servers: readonly Server[]): Settings {
  const roles = rolesOf(base, changes).map((role) => {
    const { baseUrl, model, price } = roleOf(role, base, changes)
    if (baseUrl && !model?.trim()) throw new InputError(`Choose the ${role}'s model.`)
    // A price may have been saved since the earlier run was made.
    const server = servers.find((saved) => sameServer(saved.baseUrl, baseUrl))
    const ownModel = (changes[role] ?? base[role]).model
    return { [role]: { ...changes[role], ...(price ? {} : priceOf(server, ownModel)) } }
  })
  const fields = patchSettings(base, ...roles, methodOf(base, changes) === 'paper' ? {} : WITHOUT_PAPER_OPTIONS, {
    method: methodOf(base, changes),
    detector: { model: changes.detector },
    device: changes.device,
    masks: changes.masks,
    limits: usesServers(base, changes) ? changes.limits : { tokens: null, cost: null },
  })
  const settings = patchSettings(fields, parseJson(changes.json))
  resolveConfig(settings)
  return settings
}

export async function requestOf(name: string, samples: SampleChoice, settings: Settings): Promise<RunRequest> {
  const { dataset, scope, limit, seed } = samples
  return {
    ...{ name, dataset, from: scope.from, split: scope.split, patches: [settings] },
    ...(scope.filter && { sampleIds: await api.browse.ids({ filter: { ...scope.filter, dataset } }) }),
    ...(limit > 0 && { limit, seed: seed || 0 }),
  }
}

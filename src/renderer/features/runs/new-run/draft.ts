import type { SampleFilter } from '../../../../contract/filter.ts'
import type { RunRequest } from '../../../../contract/runs.ts'
import type { Server } from '../../../../contract/servers.ts'
import type { Method } from '../../../../core/agent/method.ts'
import { inheritable, patchSettings, sameServer } from '../../../../core/agent/patch-settings.ts'
import type { ChatRole, PinnedSettings, RoleSettings, Settings } from '../../../../core/agent/settings.ts'
import { InputError, messageOf } from '../../../../core/errors.ts'
import { methodNamed, methodOf } from '../../../../core/methods/index.ts'
import { switchTo } from '../../../../core/methods/options.ts'
import { planOfDraft } from '../../../../core/methods/plan.ts'
import { pinned, resolveConfig } from '../../../../core/methods/resolve-config.ts'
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
  method?: string
  detector?: string
  agent?: Settings['agent']
  device?: Settings['device']
  masks?: boolean
  limits?: Settings['limits']
  json?: string
}

/** The base with the chosen method, and without what that does not take. */
function withMethod(base: Settings, { method }: Changes): PinnedSettings {
  const own = pinned(base)
  if (method === undefined || methodNamed(method) === methodOf(own)) return own
  return { ...patchSettings(base, ...switchTo(method)), method }
}

export function chosenMethod(base: Settings, changes: Changes): Method {
  return methodOf(withMethod(base, changes))
}

export function rolesOf(base: Settings, changes: Changes): readonly ChatRole[] {
  return planOfDraft(withMethod(base, changes)).roles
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
  const own = withMethod(base, changes)
  const agent = planOfDraft(own).models.includes('agent') ? (changes.agent ?? own.agent) : own.agent
  const fields = patchSettings({ ...own, agent }, ...roles, {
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
    name,
    dataset,
    from: scope.from,
    split: scope.split,
    patches: [settings],
    ...(scope.filter && { sampleIds: await api.browse.ids({ filter: { ...scope.filter, dataset } }) }),
    ...(limit > 0 && { limit, seed: seed || 0 }),
  }
}

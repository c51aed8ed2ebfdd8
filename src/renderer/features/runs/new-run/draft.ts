import type { Server } from '../../../../contract/servers.ts'
import { inheritable, selectorOf } from '../../../../core/config/roles.ts'
import type { ChatRole, PinnedSettings, RoleSettings, Settings } from '../../../../core/config/settings.ts'
import { InputError, messageOf } from '../../../../core/errors.ts'
import { methodOf } from '../../../../core/methods/index.ts'
import { switchTo } from '../../../../core/methods/options.ts'
import { planOfDraft } from '../../../../core/methods/plan.ts'
import { pinned } from '../../../../core/methods/resolve-config.ts'
import type { Method } from '../../../../core/pipeline/method.ts'
import { configDifferences } from '../../../../core/runs/differences.ts'
import { configFrom, type Setup } from '../../../../core/runs/layers.ts'

/** What the user has changed of the settings that the form started from. */
export interface Changes extends Partial<Record<ChatRole, RoleSettings>> {
  method?: string
  detector?: string
  agent?: Settings['agent']
  direct?: Settings['direct']
  device?: Settings['device']
  masks?: boolean
  confidence?: Settings['confidence']
  limits?: Settings['limits']
  prompts?: Settings['prompts']
  json?: string
}

/** The base with the chosen method, and without what that does not take. */
export function withMethod(base: Settings, { method }: Changes): PinnedSettings {
  const own = pinned(base)
  return method === undefined || method === own.method ? own : switchTo(base, method)
}

export function chosenMethod(base: Settings, changes: Changes): Method {
  return methodOf(withMethod(base, changes))
}

export function rolesOf(base: Settings, changes: Changes): readonly ChatRole[] {
  return planOfDraft(withMethod(base, changes)).roles
}

/** The selector follows the reasoner until it is given a model of its own. */
export function roleOf(role: ChatRole, base: Settings, changes: Changes): RoleSettings {
  if (role !== 'selector') return changes[role] ?? base[role]
  const reasoner = roleOf('reasoner', base, changes)
  // One that follows the reasoner to another server leaves its price and concurrency behind.
  const { baseUrl, ...following } = inheritable(
    { ...base.selector, baseUrl: base.reasoner.baseUrl },
    { baseUrl: reasoner.baseUrl },
  )
  const own = changes.selector ?? (base.selector.baseUrl === undefined ? following : base.selector)
  return selectorOf({ reasoner, selector: own })
}

export function callsAgent(base: Settings, changes: Changes): boolean {
  return planOfDraft(withMethod(base, changes)).models.includes('agent')
}

export function usesServers(base: Settings, changes: Changes): boolean {
  return callsAgent(base, changes) || rolesOf(base, changes).some((role) => roleOf(role, base, changes).baseUrl)
}

function parseJson(text: string | undefined): unknown {
  try {
    return text?.trim() ? JSON.parse(text) : {}
  } catch (error) {
    throw new InputError(`The other keys are not valid JSON: ${messageOf(error)}`)
  }
}

/** The whole config that the form describes. Fields that it hides have no say. Throws what the user must mend. */
export function setupOf(base: Settings, changes: Changes, servers: readonly Server[]): Setup {
  const roles = rolesOf(base, changes).map((role) => {
    const { baseUrl, model } = roleOf(role, base, changes)
    if (baseUrl && !model?.trim()) throw new InputError(`Choose the ${role}'s model.`)
    return { [role]: changes[role] ?? {} }
  })
  const own = withMethod(base, changes)
  const isForAgent = callsAgent(base, changes)
  const { agent = own.agent, direct = own.direct, confidence = own.confidence, limits = own.limits } = changes
  const fields = {
    detector: { model: changes.detector },
    device: changes.device,
    masks: changes.masks,
    prompts: changes.prompts,
    limits: usesServers(base, changes)
      ? { ...limits, ...(isForAgent && { cost: null }) }
      : { tokens: null, cost: null },
  }
  return configFrom({
    base: { ...own, agent: isForAgent ? agent : own.agent, direct, confidence },
    reprices: true,
    patches: [...roles, fields, parseJson(changes.json)],
    servers,
  })
}

const SHOWN = /^(method|precision|masks|(agent|direct|confidence)\..*|\w+\.(model|baseUrl|url|identity))$/

/** The form itself shows the fault of one that is not. */
function recordIfRunnable(base: unknown): Setup['record'][] {
  try {
    return [configFrom({ base }).record]
  } catch {
    return []
  }
}

/** What a config sets, apart from the defaults, that the form has no field for. */
export function unseenSettings(base: Settings): string[] {
  const { method, detector } = pinned(base)
  const plain = { method, detector: { model: detector.model, url: detector.url }, agent: base.agent }
  const records = [plain, base].flatMap(recordIfRunnable)
  return configDifferences(records)
    .filter(({ key }) => !SHOWN.test(key))
    .map(({ key, values: [, value] }) => (key.startsWith('prompts.') ? key : `${key} = ${value}`))
}

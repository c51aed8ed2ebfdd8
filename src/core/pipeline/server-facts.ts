import type { RecordedConfig } from '../config/config.ts'
import { CHAT_ROLES, type ChatRole } from '../config/settings.ts'
import type { Call } from './trace.ts'

/** What a chat server has shown of itself, where the config cannot say. */
export interface ServerFact {
  role: ChatRole
  /** `model` is the name in its replies, `weights` what its list of models shows, and `refused` a parameter. */
  kind: 'model' | 'weights' | 'refused'
  value: string
}

export function refusalNote(parameter: string): string {
  return `The model refuses ${parameter}, so it was left out.`
}

/** Those that decide a reply. A cap under another name does not. */
const DECISIVE = ['temperature', 'seed']

export function factsOf({
  role,
  model,
  weights,
  notes,
}: Pick<Call, 'role' | 'model' | 'weights' | 'notes'>): ServerFact[] {
  const chatRole = CHAT_ROLES.find((each) => each === role)
  if (!chatRole) return []
  const refused = DECISIVE.filter((name) => notes.includes(refusalNote(name)))
  return [
    { role: chatRole, kind: 'model', value: model },
    ...(weights ? [{ role: chatRole, kind: 'weights' as const, value: weights }] : []),
    ...refused.map((value) => ({ role: chatRole, kind: 'refused' as const, value })),
  ]
}

export function rolesRefusing(facts: readonly ServerFact[], parameter: string): ChatRole[] {
  return facts.filter(({ kind, value }) => kind === 'refused' && value === parameter).map(({ role }) => role)
}

/** Roles that name one model on one server should get the same weights. */
export function subjectOf({ role, kind }: ServerFact, config: RecordedConfig): string {
  return `${config[role].baseUrl} ${config[role].model} ${kind}`
}

/** The names under which more than one model has answered. */
function mixedModels(facts: readonly ServerFact[], config: RecordedConfig): string[] {
  const shown = facts.filter(({ kind }) => kind !== 'refused')
  const groups = [...Map.groupBy(shown, (fact) => subjectOf(fact, config)).values()]
  const mixed = groups.filter((group) => new Set(group.map(({ value }) => value)).size > 1)
  return [...new Set(mixed.flat().map(({ role }) => config[role].model))]
}

export interface ServerLabel {
  label: 'mixed weights' | 'temperature refused'
  text: string
}

export function labelsOf(facts: readonly ServerFact[], config: RecordedConfig): ServerLabel[] {
  const labels: ServerLabel[] = []
  const [mixed, refusing] = [mixedModels(facts, config), rolesRefusing(facts, 'temperature')]
  if (mixed.length > 0) {
    const text = `More than one model answered as ${mixed.join(' and as ')}, so the figures are those of no single one.`
    labels.push({ label: 'mixed weights', text })
  }
  if (refusing.length > 0) {
    const text = `The server of the ${refusing.join(' and the ')} refused the temperature and sampled at its own, so a repeat may give other answers.`
    labels.push({ label: 'temperature refused', text })
  }
  return labels
}

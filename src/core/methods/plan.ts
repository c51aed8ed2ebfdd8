import type { Config } from '../config/config.ts'
import type { PinnedSettings, PromptName } from '../config/settings.ts'
import { CHAT_ROLES, type ChatRole, type Settings } from '../config/settings.ts'
import type { Call, Stage } from '../pipeline/trace.ts'
import { methodOf } from './index.ts'
import { getsSecondOpinion } from './rules.ts'

/** What a config will do. */
export interface Plan {
  /** Of its method, and of any other whose stages it borrows. */
  revisions: Record<string, number>
  stages: Stage[]
  models: Call['role'][]
  /** The chat roles among the models. */
  roles: ChatRole[]
  /** Those of the roles that are on a server, and so cost money. */
  servedRoles: ChatRole[]
  /** The sections of the config that decide its results. */
  sections: (keyof Settings)[]
  prompts: PromptName[]
}

const ALWAYS_DECISIVE = ['method', 'oracle', 'masks', 'repeat', 'precision'] as const

export function planOf(config: Config): Plan {
  const steps = methodOf(config).plan(config)
  if (getsSecondOpinion(config)) steps.push({ stage: 'confidence', models: ['detector'], settings: ['confidence'] })
  if (config.masks) steps.push({ stage: 'segment', models: ['segmenter'] })
  const models = [...new Set(steps.flatMap((step) => step.models ?? []))]
  const roles = CHAT_ROLES.filter((role) => models.includes(role))
  const detector = models.filter((model) => model === 'detector')
  const methods = [config.method, ...steps.flatMap((step) => step.of ?? [])]
  return {
    revisions: Object.fromEntries(methods.map((method) => [method, methodOf({ method }).revision])),
    stages: steps.map(({ stage }) => stage),
    models,
    roles,
    servedRoles: roles.filter((role) => config[role].baseUrl),
    sections: [
      ...new Set([...ALWAYS_DECISIVE, ...detector, ...roles, ...steps.flatMap((step) => step.settings ?? [])]),
    ],
    prompts: steps.flatMap((step) => step.prompts ?? []),
  }
}

/** For a form, whose models may not be named yet. */
export function planOfDraft(settings: PinnedSettings): Omit<Plan, 'servedRoles'> {
  return planOf(settings as Config)
}

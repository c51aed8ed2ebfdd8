import type { PinnedSettings } from '../config/settings.ts'
import { InputError } from '../errors.ts'
import type { Method } from '../pipeline/method.ts'
import { agent } from './agent/index.ts'
import { direct } from './direct/index.ts'
import { evidence } from './evidence/index.ts'
import { marks } from './marks/index.ts'
import { paper } from './paper/index.ts'

export const METHODS: readonly Method[] = [evidence, paper, marks, direct, agent]

export function methodNamed(name: string): Method {
  const method = METHODS.find((each) => each.name === name)
  if (method) return method
  const known = METHODS.map((each) => each.name).join(', ')
  throw new InputError(`The config is not valid. method: "${name}" is none of ${known}.`)
}

export function methodOf(settings: PinnedSettings): Method {
  return METHODS.find((method) => method.claims?.(settings)) ?? methodNamed(settings.method)
}

/** Otherwise it gives a box and no more, and no stage can be blamed. */
export function hasCandidates({ method }: { method: string | null }): boolean {
  return method !== null && methodNamed(method).stages.includes('filter')
}

/** Whether a model chose among candidates, with steps of reasoning to count and the chance to reject them all. */
export function hasReasoning({ method }: { method: string | null }): boolean {
  return method !== null && hasCandidates({ method }) && methodNamed(method).chooser === 'model'
}

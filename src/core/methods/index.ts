import type { PinnedSettings } from '../config/settings.ts'
import { InputError } from '../errors.ts'
import type { Method, Traits } from '../pipeline/method.ts'
import type { Stage, Trace } from '../pipeline/trace.ts'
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

/** Another system's predictions. They are a kind of run, and no method: nothing here can make them again. */
export const IMPORTED: Traits = {
  name: 'imported',
  title: 'Imported predictions',
  stages: ['answer'],
  chooser: 'model',
}

/** What readers need of a trace's method. One that this version lacks is told by the trace alone. */
export function traitsOf({ method, calls, threshold }: Trace): Traits {
  const known = [IMPORTED, ...METHODS].find(({ name }) => name === method)
  if (known) return known
  const proposing: Stage[] = threshold === null ? [] : ['concepts', 'detect', 'filter']
  const stages = [...new Set([...proposing, ...calls.map(({ stage }) => stage), 'select' as const])]
  return { name: method, title: method, stages, chooser: 'model' }
}

export function methodOf(settings: PinnedSettings): Method {
  return METHODS.find((method) => method.claims?.(settings)) ?? methodNamed(settings.method)
}

/** Otherwise it gives a box and no more, and no stage can be blamed. */
export function hasCandidates({ method }: { method: string | null }): boolean {
  return method !== null && method !== IMPORTED.name && methodNamed(method).stages.includes('filter')
}

/** Whether a model chose among candidates, with steps of reasoning to count and the chance to reject them all. */
export function hasReasoning({ method }: { method: string | null }): boolean {
  return method !== null && hasCandidates({ method }) && methodNamed(method).chooser === 'model'
}

import { InputError } from '../errors.ts'
import type { Method } from '../pipeline/method.ts'
import { agent } from './agent/index.ts'
import { direct } from './direct/index.ts'
import { evidence } from './evidence/index.ts'
import { marks } from './marks/index.ts'
import { paper } from './paper/index.ts'

export const METHODS: readonly Method[] = [evidence, paper, marks, direct, agent]

/** Undefined for one that only a stored run knows. */
export function findMethod(name: string): Method | undefined {
  return METHODS.find((method) => method.name === name)
}

export function methodOf({ method: name }: { method: string }): Method {
  const method = findMethod(name)
  if (method) return method
  const known = METHODS.map((each) => each.name).join(', ')
  throw new InputError(`The config is not valid. method: "${name}" is none of ${known}.`)
}

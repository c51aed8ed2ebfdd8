import { overlay, patchAt } from '../core/config/overlay.ts'
import { InputError } from '../core/errors.ts'

const TEXT_KEY = /^prompts\.|\.(model|identity|apiKeyEnv)$/

/** One patch from all of them, so that their order does not matter. */
export function patchFromAssignments(assignments: string[]): unknown {
  return assignments.map(patchFromAssignment).reduce(overlay, {})
}

/** `a.b=1` becomes `{a: {b: 1}}`. The value is JSON where it parses as such, else text. */
function patchFromAssignment(assignment: string): unknown {
  const [, path, text] = /^([\w.]+)=(.*)$/s.exec(assignment) ?? []
  if (path === undefined || text === undefined)
    throw new InputError('--set takes key.path=value, such as method=paper.')
  return patchAt(path, TEXT_KEY.test(path) ? text : jsonOr(text))
}

function jsonOr(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

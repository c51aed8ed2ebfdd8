import type { Fields } from '../../core/answers/fields.ts'
import { withoutFolders, withoutOwnFolders } from '../../core/local-paths.ts'
import type { Trace } from '../../core/pipeline/trace.ts'

// What an export leaves out unless it is asked for: the folders of this machine, and of its servers.

export function portableFields<Given extends Fields | null | undefined>(fields: Given): Given {
  if (!fields) return fields
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, withoutOwnFolders(value)])) as Given
}

/** Prompts and replies stay as they were said. */
export function portableTrace(trace: Trace): Trace {
  const { error, notes, calls, fields } = trace
  return {
    ...trace,
    error: error && { ...error, message: withoutFolders(error.message) },
    notes: notes.map((note) => ({ ...note, text: withoutFolders(note.text) })),
    fields: portableFields(fields),
    calls: calls.map((call) => ({
      ...call,
      model: withoutOwnFolders(call.model),
      weights: withoutOwnFolders(call.weights),
      notes: call.notes.map(withoutFolders),
    })),
  }
}

// The one place that knows earlier versions of the file. Like a migration, it calls no code that may change.
// It gets lines that nothing has checked, and passes on what it does not recognise for the schemas to refuse.

import { upgradeSettings } from '../../store/migrations/014-old-configs.ts'

type Json = Record<string, unknown>

const fieldsOf = (value: unknown): Json => (typeof value === 'object' && value !== null ? (value as Json) : {})

export interface Upgraded {
  header: unknown
  entry(line: unknown): unknown
}

function setupOf(settings: Json | null): object {
  try {
    return settings ? upgradeSettings(settings) : { settings, record: null }
  } catch {
    // No release wrote such settings. Without a record, the file is refused.
    return {}
  }
}

/** From before there were reviewers. */
function unsignedLayers({ tags, note, reviewed }: Json): Json[] | null {
  if (!Array.isArray(tags)) return null
  const layer = (scope: string, own: Json): Json[] => {
    const inScope = tags.filter((tag) => fieldsOf(tag).scope === scope)
    const isEmpty = inScope.length === 0 && !own.note && !own.reviewed
    return isEmpty ? [] : [{ reviewer: null, scope, tags: inScope, changedAt: Date.now(), ...own }]
  }
  return [...layer('result', { note, reviewed }), ...layer('sample', { note: '', reviewed: false })]
}

/** Version 1 grew by optional fields, from release 0.1.0 on. */
function fromVersion1(header: Json): Upgraded {
  const run = fieldsOf(header.run)
  const settings = run.settings == null ? null : fieldsOf(run.settings)
  const effort = run.effort && { unanswered: 0, ...fieldsOf(run.effort) }
  const select = fieldsOf(settings?.select)

  function call(old: unknown): unknown {
    const { stage, role } = fieldsOf(old)
    if (!settings) return { ...fieldsOf(old), stage: 'answer', role: 'imported' }
    // The embedded model's checks were traced as the captioner's, whose price they would then get.
    const isCheck = stage === 'check' && role === 'captioner' && select.evidence && fieldsOf(settings.captioner).baseUrl
    return isCheck ? { ...fieldsOf(old), role: 'checker' } : old
  }

  function result(old: Json): Json {
    // A prediction that was left out was called unreadable.
    if (old.trace == null) return old.outcome === 'unreadable' ? { ...old, outcome: 'no-answer' } : old
    const trace = fieldsOf(old.trace)
    const method = !settings ? 'imported' : select.form === 'marks' ? 'marks' : trace.method
    return { ...old, trace: { ...trace, method, calls: Array.isArray(trace.calls) ? trace.calls.map(call) : null } }
  }

  return {
    header: {
      sets: [],
      ...header,
      version: 2,
      run: { splits: [], rule: 'iou', ...run, effort, record: undefined, ...setupOf(settings) },
    },
    entry(line) {
      const old = fieldsOf(line)
      return { ...old, result: result(fieldsOf(old.result)), layers: old.layers ?? unsignedLayers(old) }
    },
  }
}

/** A file's first line in today's version, and the way there for each of its samples' lines. */
export function upgrade(header: unknown): Upgraded {
  return fieldsOf(header).version === 1 ? fromVersion1(fieldsOf(header)) : { header, entry: (line) => line }
}

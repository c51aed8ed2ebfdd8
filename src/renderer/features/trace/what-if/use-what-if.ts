import { useState } from 'react'
import type { Settings } from '../../../../core/agent/settings.ts'
import type { Trace } from '../../../../core/agent/trace.ts'
import { pinned } from '../../../../core/methods/resolve-config.ts'
import type { Reading } from '../reading.ts'
import { type Grounding, useGrounding } from '../use-grounding.ts'
import { changesOf, type Draft, draftOf, givenBy } from './edits.ts'

export interface Replay {
  trace: Trace
  changes: string[]
}

export interface WhatIf {
  original: Draft
  draft: Draft
  edit(change: Partial<Draft>): void
  grounding: Grounding
  /** The last one that finished. */
  replay: Replay | null
  run(): void
  reset(): void
}

/** `expression` may be a correction of the query that the trace answered; the form then starts with it. */
export function useWhatIf(reading: Reading, expression: string, settings: Settings | null): WhatIf {
  const trace = reading.result?.trace ?? null
  const original = draftOf(trace?.query ?? expression, trace, pinned(settings))
  const [edits, setEdits] = useState<Partial<WhatIf['draft']>>({})
  const [replay, setReplay] = useState<Replay | null>(null)
  const grounding = useGrounding()
  const draft = { ...original, query: expression, ...edits }
  return {
    original,
    draft,
    edit: (change) => setEdits((before) => ({ ...before, ...change })),
    grounding,
    replay,
    run() {
      const { query, settings } = draft
      grounding.mutate(
        { picture: reading.picture.id, query, settings, given: givenBy(original, draft), truth: reading.truth },
        { onSuccess: (trace) => setReplay({ trace, changes: changesOf(original, draft) }) },
      )
    },
    reset() {
      grounding.cancel()
      setEdits({})
      setReplay(null)
    },
  }
}

import { useState } from 'react'
import type { Settings } from '../../../../core/config/settings.ts'
import type { Box } from '../../../../core/geometry/box.ts'
import { wordsOf } from '../../../../core/language/words.ts'
import { pinned } from '../../../../core/methods/resolve-config.ts'
import { DEFAULT_SETTINGS } from '../../../../core/methods/schema.ts'
import type { Trace } from '../../../../core/pipeline/trace.ts'
import { useKept } from '../../../ui/index.ts'
import type { Inspection } from '../inspection.ts'
import { type Grounding, type Task, useGrounding } from '../use-grounding.ts'
import { changesOf, type Draft, draftOf, givenBy } from './edits.ts'

export interface WhatIfResult {
  trace: Trace
  changes: string[]
  /** Null where the label does not apply to it. */
  truth: Box[] | null
}

export interface WhatIf {
  original: Draft
  draft: Draft
  edit(change: Partial<Draft>): void
  /** Other words may mean another object, so they are scored only when the user says that they do not. */
  isReworded: boolean
  grounding: Grounding
  /** The last one that finished. */
  tried: WhatIfResult | null
  run(): void
  reset(): void
}

/** `expression` may be a correction of the expression that the trace answered; the form then starts with it. */
export function useWhatIf(
  inspection: Inspection,
  expression: string,
  settings: Settings | null,
  from: Task['from'],
): WhatIf {
  const trace = inspection.result?.trace ?? null
  const original = draftOf(trace?.query ?? expression, trace, pinned(settings ?? DEFAULT_SETTINGS))
  // Models and prompts follow the user through a run's samples. The rest waits with its own sample.
  const ofRun = JSON.stringify(original.settings)
  const [ownSettings, keepSettings] = useKept<Draft['settings']>(`what-if ${ofRun}`)
  const [edits, keepEdits] = useKept<Partial<Draft>>(`what-if ${inspection.image.id} ${original.query} ${ofRun}`)
  const [tried, setTried] = useState<WhatIfResult | null>(null)
  const grounding = useGrounding()
  const draft = { ...original, query: expression, ...edits, settings: ownSettings ?? original.settings }
  const isReworded = ![expression, original.query].some(
    (words) => String(wordsOf(words)) === String(wordsOf(draft.query)),
  )
  return {
    original,
    draft,
    edit({ settings, ...change }) {
      if (settings) keepSettings(settings)
      else keepEdits({ ...edits, ...change })
    },
    isReworded,
    grounding,
    tried,
    run() {
      const { query, settings } = draft
      const truth = isReworded && !draft.meansSameObject ? null : inspection.truth
      const { size } = inspection.image
      const fits = ({ image }: Trace): boolean =>
        !size || !image || (size.width === image.width && size.height === image.height)
      grounding.mutate(
        { image: inspection.image.id, query, settings, given: givenBy(original, draft), truth, from },
        {
          onSuccess: (trace) =>
            setTried({ trace, changes: changesOf(original, draft), truth: fits(trace) ? truth : null }),
        },
      )
    },
    reset() {
      grounding.cancel()
      keepEdits(null)
      keepSettings(null)
      setTried(null)
    },
  }
}

import type { ReactNode } from 'react'
import { underRule } from '../../../../core/geometry/benchmark-rule.ts'
import { stagesOf } from '../../../../core/methods/traits.ts'
import type { Trace } from '../../../../core/pipeline/trace.ts'
import { plural } from '../../../ui/index.ts'
import { type Inspection, resultOf, useInspection } from '../inspection.ts'
import { isSameAt, StageSection } from '../stages/Stages.tsx'
import { VerdictLine } from '../VerdictLine.tsx'
import type { WhatIfResult } from './use-what-if.ts'

interface Props {
  original: Inspection
  tried: WhatIfResult
  viewerOf(inspection: Inspection): ReactNode
}

/** The original and a what-if in two columns. Stages that came out the same are folded away. */
export function SideBySide({ original, tried: { trace, changes, truth }, viewerOf }: Props): ReactNode {
  const { benchmarkRule } = original
  const varied = useInspection(
    original.image,
    { ...resultOf(trace), prediction: underRule(trace.prediction, benchmarkRule), benchmarkRule },
    truth,
  )
  const before = original.result?.trace
  const sides: [Inspection, Trace | null | undefined][] = [
    [original, before],
    [varied, trace],
  ]
  const asked = trace.calls.filter(({ cached }) => !cached).length
  return (
    <div className="side-by-side">
      <div className="pair pair-images">
        <section aria-label="Original">
          {original.result ? (
            <VerdictLine inspection={original} title="Original" />
          ) : (
            <div className="verdict-line">
              <h2>Label</h2>
            </div>
          )}
          {viewerOf(original)}
        </section>
        <section aria-label="What-if">
          <VerdictLine inspection={varied} title="What if" />
          {viewerOf(varied)}
        </section>
      </div>
      <div className="pair-stages">
        <p className="muted small" role="status">
          {changes.length > 0 && `Changed: ${changes.join(', ')}. `}
          {plural(asked, 'new call')}, {trace.calls.length - asked} from the cache.
          {original.truth && !truth && ' Not scored: the label may not apply to it.'}
        </p>
        {stagesOf(trace, before ?? trace).map((stage) => {
          const row = (
            <div key={stage} className="pair">
              {sides.map(([inspection, side]) => (
                <div key={inspection.id}>
                  {side && <StageSection stage={stage} inspection={inspection} trace={side} />}
                </div>
              ))}
            </div>
          )
          if (!before || stage === 'select' || !isSameAt(stage, before, trace)) return row
          return (
            <details key={stage} className="disclosure pair-same">
              <summary className="muted">{stage}: same</summary>
              {row}
            </details>
          )
        })}
      </div>
    </div>
  )
}

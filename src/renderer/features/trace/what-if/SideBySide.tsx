import type { ReactNode } from 'react'
import { underRule } from '../../../../core/geometry/benchmark-rule.ts'
import { stagesOf } from '../../../../core/methods/traits.ts'
import type { Trace } from '../../../../core/pipeline/trace.ts'
import { plural } from '../../../ui/index.ts'
import { type Reading, resultOf, useReading } from '../reading.ts'
import { isSameAt, StageSection } from '../stages/Stages.tsx'
import { VerdictLine } from '../VerdictLine.tsx'
import type { Replay } from './use-what-if.ts'

interface Props {
  original: Reading
  replay: Replay
  viewerOf(reading: Reading): ReactNode
}

/** The original and a replay in two columns. Stages that came out the same are folded away. */
export function SideBySide({ original, replay: { trace, changes, truth }, viewerOf }: Props): ReactNode {
  const rule = original.result?.prediction.some(({ byCentre }) => byCentre) ? 'point' : 'iou'
  const replayed = useReading(
    original.picture,
    { ...resultOf(trace), prediction: underRule(trace.prediction, rule) },
    truth,
  )
  const before = original.result?.trace
  const sides: [Reading, Trace | null | undefined][] = [
    [original, before],
    [replayed, trace],
  ]
  const asked = trace.calls.filter(({ cached }) => !cached).length
  return (
    <div className="side-by-side">
      <div className="pair pair-pictures">
        <section aria-label="Original">
          {original.result ? (
            <VerdictLine reading={original} title="Original" />
          ) : (
            <div className="verdict-line">
              <h2>Label</h2>
            </div>
          )}
          {viewerOf(original)}
        </section>
        <section aria-label="Replay">
          <VerdictLine reading={replayed} title="What if" />
          {viewerOf(replayed)}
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
              {sides.map(([reading, side]) => (
                <div key={reading.id}>{side && <StageSection stage={stage} reading={reading} trace={side} />}</div>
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

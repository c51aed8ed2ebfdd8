import type { ReactNode } from 'react'
import { areaFraction } from '../../../../core/geometry/box.ts'
import type { RawBox } from '../../../../core/pipeline/trace.ts'
import { Badge, formatPercent, plural } from '../../../ui/index.ts'
import { rowOf, tiedTo } from '../inspection.ts'
import { dropReason, isDropped } from '../marks.ts'
import type { StageProps } from './CandidateRow.tsx'

export function ConceptsStage({ trace }: StageProps): ReactNode {
  if (!trace.concepts?.length) return <p className="muted">None.</p>
  const found = trace.detections.filter(({ fate }) => fate !== 'low-score')
  return (
    <div className="row wrap concepts">
      {[...new Set(trace.concepts)].map((concept) => {
        const count = found.filter((raw) => raw.concept === concept).length
        return (
          <Badge key={concept} tone={count > 0 ? 'accent' : 'neutral'} title={plural(count, 'box', 'boxes')}>
            {concept}
            {count > 0 && ` × ${count}`}
          </Badge>
        )
      })}
    </div>
  )
}

export function DetectStage(props: StageProps): ReactNode {
  const { detections, threshold } = props.trace
  const isWeak = ({ fate }: RawBox): boolean => fate === 'low-score'
  const weak = detections.filter(isWeak).length
  return (
    <Dropped {...props} among={isWeak}>
      {plural(detections.length - weak, 'box', 'boxes')} scored {threshold} or more
      {weak > 0 && <span className="muted">; {weak} scored less</span>}
    </Dropped>
  )
}

export function FilterStage(props: StageProps): ReactNode {
  const { detections, candidates } = props.trace
  const losses = (['too-small', 'suppressed'] as const).flatMap((fate) => {
    const count = detections.filter((raw) => raw.fate === fate).length
    return count > 0 ? `${count} ${fate.replace('-', ' ')}` : []
  })
  return (
    <Dropped {...props} among={isDropped}>
      {plural(candidates.length, 'candidate')} left
      {losses.length > 0 && <span className="muted">; {losses.join(', ')}</span>}
    </Dropped>
  )
}

export function SegmentStage({ trace }: StageProps): ReactNode {
  return <p>{plural(trace.masks?.length ?? 0, 'mask')}, hatched in the Mask layer.</p>
}

/** A line that opens to list the boxes which a stage dropped. */
function Dropped(props: StageProps & { among(raw: RawBox): boolean; children: ReactNode }): ReactNode {
  const { inspection, trace, among, children } = props
  const boxes = [...trace.detections.entries()].filter(([, raw]) => among(raw))
  if (boxes.length === 0) return <p>{children}</p>
  return (
    <details className="disclosure">
      <summary>{children}</summary>
      <ul className="plain-list">
        {boxes.map(([index, raw]) => (
          <li key={index} {...rowOf(inspection, index)}>
            <button type="button" className="dropped-row" {...tiedTo(inspection, index)}>
              <span className="grow truncate">
                {raw.concept} {index === inspection.verdict?.dropped && <span className="terms-target">best fit</span>}
              </span>
              <span className="muted number">
                score {raw.score.toFixed(2)}
                {trace.image && `, area ${formatPercent(areaFraction(raw.box, trace.image))}`}
              </span>
              <span>{dropReason(raw, trace)}</span>
            </button>
          </li>
        ))}
      </ul>
    </details>
  )
}

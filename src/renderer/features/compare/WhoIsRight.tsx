import { Check, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { Comparison } from '../../../contract/compare.ts'
import { patternInWords } from '../../../core/comparison/who-is-right.ts'
import { formatCount, Panel, runColour } from '../../ui/index.ts'
import { comparisonAt, type Focus } from './address.ts'
import { letterOf } from './RunName.tsx'

/** Each way in which three runs or more can be right and wrong together. One opens its samples below. */
export function WhoIsRight({
  comparison: { runs, whoIsRight },
  focus,
}: {
  comparison: Comparison
  focus: Focus
}): ReactNode {
  if (whoIsRight.length === 0) return null
  const runIds = runs.map(({ id }) => id)
  const letters = runs.map((_, place) => letterOf(place))
  return (
    <Panel title="Who is right on what">
      <div className="paired-cells patterns">
        {whoIsRight.map(({ pattern, samples }) => (
          <Link
            key={pattern}
            replace
            href={comparisonAt(runIds, { ...focus, list: pattern })}
            aria-current={focus.list === pattern}
          >
            <span className="small">{patternInWords(pattern, letters)}</span>{' '}
            <span className="row">
              <span className="stat-value number grow">{formatCount(samples)}</span>
              <span className="pattern-marks" aria-hidden>
                {runIds.map((id, place) =>
                  pattern[place] === '1' ? (
                    <Check key={id} style={{ background: runColour(id) }} data-right />
                  ) : (
                    <X key={id} />
                  ),
                )}
              </span>
            </span>
          </Link>
        ))}
      </div>
    </Panel>
  )
}
